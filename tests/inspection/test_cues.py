"""The cue map, against `explain_pixel` at single pixels."""

from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image
from sklearn.naive_bayes import GaussianNB

from workbench import Study, WorkbenchError, add_learner, explain, explain_pixel, remove_learner
from workbench.inspection.cues import NO_CUE, POOLING, SMOOTHING, cue_map
from workbench.inspection.explain.margins import decision_parts
from workbench.inspection.pictures import true_labels
from workbench.plots.cues import cue_map_figure, cue_note

WEAK = "color,boundary,position,oi"


def inner_pixel(result, cues, region):
    """A pixel that has the region's commonest truth. The scenes are at working size."""
    rows, columns = np.nonzero(cues.regions == region)
    truths = true_labels(result.samples, cues.photo)[rows, columns]
    at = np.argmax(truths == np.bincount(truths + 1).argmax() - 1)
    return int(columns[at]), int(rows[at])


def cue_by_why(result, photo, x, y):
    """The rule of the manual, from nothing but explanations."""
    why = explain_pixel(result, photo, x, y, level="groups")
    before_crf = "smoothing" if result.settings.smoothing else "vote"
    for cue, step in (("oi", before_crf), (SMOOTHING, "vote")):
        if explain_pixel(result, photo, x, y, step=step).called != why.called:
            return why, cue
    if why.voted != why.called:
        return why, POOLING
    return why, why.evidence.idxmax() if why.evidence.sum() > 0 else NO_CUE


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model": "average", "kernels": WEAK},
        {"model": "svm", "smoothing": True, "kernels": "color,oi"},
        {"model": "ridge", "kernels": WEAK, "compress": False},
    ],
)
def test_each_kind_of_region_agrees_with_its_explanation(settings):
    result, rng = Study("scenes").run(**settings), np.random.default_rng(0)
    maps = [cue_map(result, photo) for photo in result.samples.split.test]
    cues = max(maps, key=lambda each: each.table["cue"].nunique())
    table, evidence = cues.table, cues.evidence
    assert table["cue"].nunique() >= 3
    assert cues.shares.sum() == pytest.approx(1)
    for region, row in table.groupby("cue").sample(2, replace=True, random_state=rng).iterrows():
        why, cue = cue_by_why(result, cues.photo, *inner_pixel(result, cues, region))
        assert (row["cue"], row["label"], row["item"]) == (cue, why.called, why.item)
        assert (row["voted"], row["rival"]) == (why.voted, why.rival)
        scale = why.evidence.abs().sum()
        assert evidence.loc[region].to_dict() == pytest.approx(
            why.evidence.to_dict(), abs=2e-3 * scale
        )


def test_oi_has_exactly_the_pixels_that_switching_it_off_changes():
    study = Study("scenes")
    with_oi = study.run(model="average", kernels=WEAK)
    without = study.run(model="average", kernels=WEAK.removesuffix(",oi"))
    changes = 0
    for photo in with_oi.samples.split.test[:6]:
        cues = cue_map(with_oi, photo)
        after, before = (run.scene(photo).labelled()[0].labels for run in (with_oi, without))
        assert ((cues.table["cue"] == "oi") == (after != before)).all()
        assert cues.shares["oi"] == pytest.approx((after != before)[cues.regions].mean())
        assert "oi" not in cue_map(with_oi, photo, step="vote").titles
        changes += (after != before).sum()
    assert changes


def test_the_figure_gives_each_pixel_its_cues_colour_and_each_cue_its_share():
    result = Study("scenes").run()
    photo = int(result.samples.split.test[0])
    cues, drawn = cue_map(result, photo), cue_map_figure(result, photo, opacity=1)
    cue = cues.shares.idxmax()
    words = f"{cues.titles[cue]} {cues.shares[cue]:.0%}"
    key = drawn.layout.meta["legend"][words]
    assert f'<span style="color:{key}">■</span> {words}' in drawn.layout.annotations[0].text
    with urlopen(drawn.layout.images[0].source) as file:
        picture = np.asarray(Image.open(file), int)[::2, ::2]
    decided = (cues.table["cue"] == cue).to_numpy()[cues.regions]
    colour = list(bytes.fromhex(key[1:]))
    assert np.median(picture[decided], axis=0) == pytest.approx(colour, abs=4)
    assert drawn.layout.meta["table"]["label"] == cues.table["label"].tolist()
    region = cues.table.index[cues.table["cue"] == cue][0]
    note = cue_note(result, photo, *inner_pixel(result, cues, region))
    assert note.startswith(f"{cues.table['label'][region]}: {cues.titles[cue]}, against ")


def test_with_no_kernel_no_cue_decides():
    result = Study("scenes").run(kernels="", allow_no_kernel=True)
    shares = cue_map(result, result.samples.split.test[0]).shares
    assert shares[[POOLING, NO_CUE]].sum() == pytest.approx(1)


def test_what_has_no_cue_map_says_why():
    study = Study("scenes")
    with pytest.raises(WorkbenchError, match="not a test image"):
        cue_map(result := study.run(), result.samples.split.train[0])
    with pytest.raises(WorkbenchError, match="localize"):
        cue_map(Study("digits").run(), 0)
    add_learner("bayes", GaussianNB(), on="features")
    try:
        with pytest.raises(WorkbenchError, match="your own"):
            cue_map(study.run(model="bayes", kernels="color"), result.samples.split.test[0])
    finally:
        remove_learner("bayes")


def test_the_one_svm_of_two_classes_is_split_for_both(tmp_path):
    labels, rng = np.arange(40) % 2, np.random.default_rng(0)
    views = {name: rng.normal(size=(40, 3)) + labels[:, None] for name in ("left", "right")}
    np.savez(tmp_path / "two.npz", y=labels, **views)
    result = Study(tmp_path / "two.npz").run(model="svm", view_kernels="plain", C=1)
    (parts,) = decision_parts(result, result.model, np.array([35]))
    for label in (0, 1):
        expected = explain(result, 35, level="kernels").decision(label).by_kernel
        assert parts[label] == pytest.approx(expected.to_numpy(), abs=1e-4)
