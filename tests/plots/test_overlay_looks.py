"""The opacity of an overlay, and the view of its errors."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from workbench import Study, WorkbenchError
from workbench.base.palette import class_colours
from workbench.inspection.pictures import true_labels
from workbench.plots.overlay import overlay_figure, overlay_note


@pytest.fixture(scope="module")
def result():
    return Study("scenes").run(kernels="color")


def picture(drawn, size):
    image = Image.open(BytesIO(b64decode(drawn.layout.images[0].source.partition(",")[2])))
    return np.array(image.resize(size[::-1], Image.Resampling.NEAREST), int)


def labels_of(result, photo):
    scene = result.scene(photo)
    called = scene.labelled(None)[0].labels[scene.segmentation.working.superpixels]
    return true_labels(result.samples, photo), called


@pytest.mark.parametrize("sharp", [False, True])
def test_the_opacity_goes_from_the_photograph_to_flat_colours(result, sharp):
    photo = int(result.samples.split.test[0])
    image, (true, _) = result.dataset.photos[photo].read(), labels_of(result, photo)
    bare, flat = (overlay_figure(result, photo, "truth", opacity=o, sharp=sharp) for o in (0, 1))
    assert np.abs(picture(bare, image.shape[:2]) - image).mean() < 4
    off = np.abs(picture(flat, true.shape) - class_colours(result.classes)[true])
    assert np.median(off[true >= 0]) <= 2
    with pytest.raises(WorkbenchError, match="opacity must be from 0 to 1"):
        overlay_figure(result, photo, opacity=45)


def test_only_the_wrong_pixels_have_colour(result):
    def wrong_in(photo):
        true, called = labels_of(result, photo)
        return (true != called) & (true >= 0)

    photo = int(max(result.samples.split.test, key=lambda each: wrong_in(each).sum()))
    (true, called), wrong = labels_of(result, photo), wrong_in(photo)
    drawn = overlay_figure(result, photo, "errors", opacity=1)
    shown = picture(drawn, true.shape)
    assert np.median(np.abs(shown - class_colours(result.classes)[called])[wrong]) <= 2
    assert np.percentile(np.ptp(shown, axis=2)[~wrong], 90) <= 4
    table = drawn.layout.meta["table"]
    shares = zip(table["label"], table["share of pixels"], strict=True)
    assert sum(share for words, share in shares if "called" in words) == pytest.approx(wrong.mean())
    row, column = np.argwhere(wrong)[wrong.sum() // 2]
    scale = result.samples.segmentations[photo].size[0] / len(true)
    note = overlay_note(result, photo, (column + 0.5) * scale, (row + 0.5) * scale, "errors")
    names = [result.classes[each[row, column]] for each in (true, called)]
    assert note == "{}, called {}".format(*names)
