"""The table of scores. A new score is a file in this folder and a line here.

The order is that of `Result.metrics`, the output files and the app's tiles.
"""

from workbench.base.declarations import declared
from workbench.scoring.score import Score

SCORES: dict[str, Score] = {
    score.name: score
    for score in declared(
        __name__,
        "accuracy:ACCURACY",
        "accuracy:OVERALL_ACCURACY",
        "agreement:F1",
        "agreement:MCC",
        "areas:ROC_AUC",
        "areas:AVERAGE_PRECISION",
        "accuracy:PIXEL_ACCURACY",
        "accuracy:CLASS_PIXEL_ACCURACY",
        "boxes:AP",
        "boxes:RECALL",
        "boxes:PRECISION",
        "accuracy:SEGMENT_ACCURACY",
        "overlap:MIOU",
        "overlap:DICE",
        "coco:BOX_AP",
        "coco:BOX_AP50",
        "coco:MASK_AP",
        "coco:MASK_AP50",
    )
}
