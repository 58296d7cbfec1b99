"""A call of every figure function, on runs that are as small as they can be."""

from functools import cached_property

import pandas as pd

import workbench as wb
from workbench.experiments.roc import roc_curves
from workbench.plots import (
    before_after,
    changes,
    confusion,
    context,
    cues,
    curves,
    effects,
    embedding,
    importance,
    kernel_matrices,
    overlay,
    playground,
    roc,
    sweep,
    validation,
    weights,
    why,
)

SWEEP = pd.DataFrame(
    {"model": ["svm", "skm"] * 4, "n_train": ["5"] * 4 + ["10"] * 4, "seed": [*"00110011"]}
    | {"accuracy": [0.5, 0.6, 0.55, 0.7, 0.65, 0.8, 0.7, 0.75]}
)


class Runs:
    """Each is made when it is first asked for."""

    def __init__(self, data="digits", scene_kernels="app,oi", **settings):
        self.study, self.scene_kernels = wb.Study(data), scene_kernels
        self.settings = self.study.settings(**settings)

    run = cached_property(lambda self: self.study.run(self.settings))
    voted = cached_property(lambda self: self.study.run(self.settings, model="mklmnn"))
    scene = cached_property(lambda self: wb.Study("scenes").run(kernels=self.scene_kernels))
    photo = cached_property(lambda self: int(self.scene.samples.split.test[0]))
    pixel = cached_property(lambda self: wb.explain_pixel(self.scene, self.photo, x=120, y=150))
    item = cached_property(lambda self: wb.explain(self.run, 0))
    comparison = cached_property(lambda self: wb.compare(self.run, self.voted))
    ablation = cached_property(lambda self: wb.ablate(self.study, self.settings))
    sizes = cached_property(lambda self: wb.learning_curves(self.study, self.settings, [3, 5]))
    path = cached_property(lambda self: wb.cost_path(self.study, self.settings, [0.1, 10]))
    det = cached_property(lambda self: wb.det_curves(self.study, self.settings))
    folds = cached_property(lambda self: wb.cross_validate(self.study, self.settings, cv=2))
    board = cached_property(
        lambda self: wb.leaderboard(self.study, self.settings, cv=2, models="svm")
    )
    columns = cached_property(lambda self: wb.feature_importance(self.run))
    solver = cached_property(lambda self: wb.trace_solver())
    noise = cached_property(lambda self: wb.noise_trial())
    lesson = cached_property(lambda self: wb.skm_path())
    patchwork = cached_property(lambda self: wb.local_weights())


GALLERY = {
    before_after.before_after_figure: lambda r: [r.voted],
    changes.embeddings_figure: lambda r: [r.comparison],
    confusion.confusion_figure: lambda r: [r.run, (1, 1)],
    context.counts_figure: lambda r: [r.scene],
    context.potentials_figure: lambda r: [r.scene, None, False],
    context.relations_figure: lambda r: [r.scene],
    cues.cue_map_figure: lambda r: [r.scene, r.photo],
    curves.accuracy_figure: lambda r: [r.sizes],
    curves.det_figure: lambda r: [r.det.curves(1)],
    curves.dots_figure: lambda r: [
        list(wb.score_intervals(r.run).index),
        {"SKM": wb.score_intervals(r.run), "MKLMNN": wb.score_intervals(r.voted)},
    ],
    curves.path_figure: lambda r: [r.path],
    curves.weights_figure: lambda r: [r.sizes.weights(r.sizes.learned[0])],
    effects.class_change_figure: lambda r: [r.comparison],
    effects.class_gain_figure: lambda r: [r.ablation, next(iter(r.ablation.players.kernels))],
    effects.class_score_figure: lambda r: [r.run],
    effects.gain_matrix_figure: lambda r: [r.ablation],
    effects.importance_figure: lambda r: [r.ablation],
    embedding.embedding_figure: lambda r: [r.run],
    importance.features_figure: lambda r: [r.columns, r.columns.index[0][0]],
    kernel_matrices.alignments_figure: lambda r: [r.run],
    kernel_matrices.kernel_matrices_figure: lambda r: [r.run],
    overlay.overlay_figure: lambda r: [r.scene, r.photo],
    playground.gap_figure: lambda r: [r.solver],
    playground.input_figure: lambda r: [r.solver, 0, 0],
    playground.learned_figure: lambda r: [r.solver, -1, 0],
    playground.mixes_figure: lambda r: [r.patchwork],
    playground.noise_space_figure: lambda r: [r.noise],
    playground.noise_weights_figure: lambda r: [r.noise],
    playground.patchwork_figure: lambda r: [r.patchwork],
    playground.path_accuracy_figure: lambda r: [r.lesson],
    playground.path_figure: lambda r: [r.lesson, 5],
    playground.point_weights_figure: lambda r: [r.patchwork],
    playground.skm_regions_figure: lambda r: [r.lesson],
    roc.precision_recall_figure: lambda r: [roc_curves(r.run)],
    roc.roc_figure: lambda r: [roc_curves(r.run)],
    sweep.sweep_figure: lambda r: [SWEEP, "accuracy"],
    validation.leaderboard_figure: lambda r: [r.board],
    validation.stability_figure: lambda r: [r.folds],
    weights.class_weights_figure: lambda r: [r.run],
    weights.kernel_totals_figure: lambda r: [r.run],
    weights.point_weights_figure: lambda r: [r.voted],
    why.decision_figure: lambda r: [r.item],
    why.evidence_figure: lambda r: [r.item],
    why.influences_figure: lambda r: [r.pixel],
    why.looks_figure: lambda r: [r.pixel],
    why.neighbours_figure: lambda r: [r.pixel],
    why.steps_figure: lambda r: [r.pixel],
    why.support_figure: lambda r: [r.item],
}
"""Each function's arguments."""


def name_of(function):
    return f"{function.__module__.removeprefix('workbench.plots.')}.{function.__name__}"
