"""The built-in scenes must teach what they claim to."""

import numpy as np
import pytest

from workbench import Study
from workbench.data.scenes import generate_scenes
from workbench.study.localize.evaluation import evaluator_for
from workbench.study.localize.superpixel_batch import SuperpixelBatch


def accuracy(kernels, *classes):
    scores = Study("scenes").run(kernels=kernels).class_scores()
    return scores.loc[list(classes), "class_pixel_accuracy"].mean()


@pytest.mark.parametrize(
    ("without", "cue", "pair"),
    [
        ("app", "pi", ("duck", "hen")),
        ("app,pi", "ri", ("sun", "balloon")),
        ("app,pi,ri", "oi", ("horse", "deer")),
    ],
)
def test_each_cue_repairs_its_own_look_alikes(without, cue, pair):
    assert accuracy(without, *pair) < 0.75
    assert accuracy(f"{without},{cue}", *pair) > 0.85


def test_a_label_cost_cannot_do_what_co_occurrence_does():
    scores = Study("scenes").run(crf="label-cost", relations=0).class_scores()
    assert scores.loc[["horse", "deer"], "class_pixel_accuracy"].mean() < 0.75


def test_everything_on_labels_nearly_every_pixel():
    assert Study("scenes").run().metrics["pixel_accuracy"] > 0.95


def test_scenes_come_from_their_seed():
    first, again, other = (generate_scenes(seed=seed).photos[7].read() for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_changing_what_was_read_leaves_the_scene_as_it_was():
    scene = generate_scenes(1, 1).photos[0]
    truth = scene.truth()
    for array in (scene.read(), truth.labels, truth.objects[0].mask):
        array[:] = 0
    again = scene.truth()
    assert all(each.any() for each in (scene.read(), again.labels, again.objects[0].mask))


def test_a_split_painted_in_blocks_is_labelled_as_each_photograph_is_alone():
    result = Study("scenes").run()
    batch = evaluator_for(result.samples).batch
    alone = [
        result.postprocessor.label(SuperpixelBatch.of([each]), result.probabilities[span])[0]
        for each, span in zip(batch.segmentations, batch.segment_spans, strict=True)
    ]
    assert len(batch.blocks()) > 1
    assert np.array_equal(result.label_map.labels, np.concatenate([each.labels for each in alone]))
