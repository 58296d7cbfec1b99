"""The networks whose tokens are known to be the class token first and the patches last, by rows.

Nothing in a model's files says so, and a wrong guess gives vectors that look right. So a type is
listed only with its case in `tests/vision/test_architectures.py`.
"""

from workbench.base.errors import WorkbenchError

# By `model_type` in config.json. Of these two, the image tower is read.
TWO_TOWERS = frozenset({"clip", "chinese_clip"})
VERIFIED = TWO_TOWERS | {
    "beit",
    "chinese_clip_vision_model",
    "clip_vision_model",
    "data2vec-vision",
    "deit",
    "dinov2",
    "dinov2_with_registers",
    "dinov3_vit",
    "dpt",
    "mlcd",
    "mlcd_vision_model",
    "pixio",
    "sapiens2",
    "tipsv2_vision_model",
    "vit",
    "vit_mae",
    "vit_msn",
}


def require_verified(model: str, model_type: str) -> None:
    """Refuse a network whose tokens might be misread.

    Parameters
    ----------
    model : str
        The name or folder, for the message.
    model_type : str
        Its type, as its config.json gives it.

    Raises
    ------
    WorkbenchError
        If the type is not in `VERIFIED`.
    """
    if model_type not in VERIFIED:
        raise WorkbenchError(
            f"The model {model!r} is of the type {model_type!r}, which is not a vision transformer "
            "that the workbench can read. Use one like facebook/dinov2-small. The types are "
            f"{', '.join(sorted(VERIFIED))}."
        )
