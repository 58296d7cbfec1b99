"""Class colours stay apart with each kind of colour vision. docs/colours.md has these figures."""

from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from skimage.color import deltaE_ciede2000, lab2lch, rgb2lab

from workbench import ReadOptions, load_dataset
from workbench.base.colour_vision import VISIONS, as_seen, ciede2000
from workbench.base.output.record import contents_of
from workbench.base.palette import are_class_colours, class_colours
from workbench.data.readers.msrc import CLASSES as MSRC
from workbench.data.scenes.composition import CLASSES as SCENES
from workbench.persistence.outputs import write_classes, write_json, write_label_map
from workbench.plots.cues import CUE_COLOURS
from workbench.plots.style import BAD, COLORWAY, GOOD

CAMVID = (
    *("sky", "building", "pole", "road", "pavement", "tree", "sign", "fence", "car"),
    *("pedestrian", "bicyclist"),
)
# What the first release gave sky, grass and 22 other classes.
RELEASED = (
    "93c9f5 4caf50 3b82c4 e8743b 9b59b6 d6b21f d93f4c 1f7a5c f08bc0 8c5a3c 22b8cf 2d3f9e a6ce39 "
    "b0217b f5b971 6b7f99 7fd6b4 8a8a1c b7a3f0 8f1d1d 4a3b52 953123 30cf73 bf73de"
)


def numbered(count):
    return [f"class {number}" for number in range(count)]


def rgb(*codes):
    return np.array([list(bytes.fromhex(code.removeprefix("#"))) for code in codes], np.uint8)


def linear(colours):
    shares = np.asarray(colours) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def simulated(colours):
    """(n, 4, 3) CIELAB, by scikit-image, of what a screen would show for each vision."""
    light = np.stack([linear(colours) @ np.transpose(each) for each in VISIONS.values()], axis=1)
    light = light.clip(0, 1)
    return rgb2lab(np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055))


def least_differences(colours):
    seen, (first, second) = simulated(colours), np.triu_indices(len(colours), 1)
    return deltaE_ciede2000(seen[first], seen[second]).min(axis=0)


@pytest.mark.parametrize("k_lightness", [1, 2])
def test_differences_are_scikit_images(k_lightness):
    colours = np.random.default_rng(0).integers(0, 256, (2000, 3), np.uint8)
    seen = simulated(colours)
    np.testing.assert_allclose(as_seen(colours), seen, atol=1e-3)
    expected = deltaE_ciede2000(seen[1:], seen[:-1], kL=k_lightness)
    np.testing.assert_allclose(ciede2000(seen[1:], seen[:-1], k_lightness), expected, atol=1e-6)


@pytest.mark.parametrize("vision", [1, 2, 3])
def test_each_simulation_keeps_greys_and_loses_its_own_cone(vision):
    greys = as_seen(rgb("202020", "808080", "ffffff"))
    np.testing.assert_allclose(greys[:, vision], greys[:, 0], atol=0.01)
    # Smith and Pokorny's cone responses to linear RGB. Each pair differs for one cone alone.
    cones = [[17.88, 43.52, 4.12], [3.456, 27.16, 3.867], [0.03, 0.184, 1.467]]
    line = np.linalg.inv(cones)[:, vision - 1]
    pair = (0.25 + np.outer([-0.2, 0.2], line / abs(line).max())) ** (1 / 2.2) * 255
    apart = ciede2000(*as_seen(pair))
    assert apart.argmin() == vision
    assert apart[vision] < apart[0] / 3


@pytest.mark.parametrize(
    ("classes", "by_vision", "as_tints"),
    [
        (numbered(2), [51.4, 57.3, 61.8, 71.4], 37.6),
        (numbered(5), [25.3, 21.4, 18.2, 18.3], 11.4),
        (numbered(8), [20.7, 14.4, 16.5, 15.9], 8.6),
        (numbered(12), [16.0, 12.3, 11.9, 13.1], 7.8),
        (numbered(21), [10.8, 9.0, 7.6, 9.6], 4.1),
        (numbered(101), [3.5, 2.8, 2.8, 2.8], 0.4),
        (CAMVID, [18.4, 14.0, 13.6, 14.9], 7.8),
        (SCENES, [18.4, 9.4, 9.6, 10.6], 5.2),
        (MSRC, [10.8, 9.0, 7.6, 9.6], 4.1),
    ],
)
def test_the_closest_two_classes_are_as_far_apart_as_documented(classes, by_vision, as_tints):
    colours = class_colours(classes)
    assert least_differences(colours) == pytest.approx(by_vision, abs=0.06)
    tints = np.rint(0.45 * colours + 0.55 * 128)
    assert least_differences(tints).min() == pytest.approx(as_tints, abs=0.06)


@pytest.mark.parametrize(("count", "from_white"), [(21, 17), (2000, 13)])
def test_every_colour_shows_on_white_and_beside_black(count, from_white):
    seen = simulated(class_colours(numbered(count)))
    for ground, least in (("ffffff", from_white), ("000000", 15)):
        other = np.broadcast_to(simulated(rgb(ground)), seen.shape)
        assert deltaE_ciede2000(seen, other).min() > least


def test_scenery_has_its_natural_hue():
    hues = {"sky": 240, "water": 270, "grass": 135, "tree": 155, "sand": 75, "sun": 90, "barn": 30}
    colours = class_colours(["cow", *map(str.title, hues)])[1:]
    found = np.degrees(lab2lch(rgb2lab(colours))[:, 2])
    assert found == pytest.approx(list(hues.values()), abs=15)


@pytest.mark.parametrize("first", [[], ["cat", "sea", "sky", "water", "Sky"]])
def test_colours_all_differ_and_an_added_class_changes_none(first):
    classes = [*first, *numbered(65_535)]
    colours = class_colours(classes)
    assert len(np.unique(colours, axis=0)) == len(classes)
    for count in (0, 5, 20, 21, 22, 127, 128, 129, 255, 600):
        np.testing.assert_array_equal(class_colours(classes[:count]), colours[:count])
        assert are_class_colours(colours[:count])


@pytest.mark.parametrize(
    ("colours", "is_ours"),
    [
        (rgb(*RELEASED.split()), True),
        (class_colours(["sky", "grass", *numbered(22)]), True),
        (np.vstack([rgb(*RELEASED.split()[1:]), rgb("800000")]), False),
    ],
)
def test_label_maps_without_a_record_are_known_by_any_releases_colours(tmp_path, colours, is_ours):
    (tmp_path / "labels").mkdir()
    image = Image.fromarray(np.zeros((4, 4), np.uint8))
    image.putpalette(colours.tobytes().ljust(768, b"\0"))
    image.save(tmp_path / "labels" / "a.png")
    write_classes(tmp_path, ["sky", "grass", *numbered(22)])
    write_json(tmp_path / "images.json", {"a": "a.jpg"})
    assert ("labels/a.png" in contents_of(tmp_path).ours) == is_ours


@pytest.mark.parametrize("count", [21, 255, 300])
def test_written_masks_are_read_back_by_their_indices(tmp_path, count):
    classes, labels = numbered(count), np.arange(400).reshape(20, 20) % count
    write_label_map(tmp_path / "masks" / "a.png", labels, classes)
    (tmp_path / "images").mkdir()
    Image.new("RGB", (20, 20)).save(tmp_path / "images" / "a.png")
    dataset = load_dataset(tmp_path, ReadOptions(classes=dict(enumerate(classes))))
    np.testing.assert_array_equal(dataset.photos[0].truth().labels, labels)


def test_no_shade_of_a_photograph_turns_one_cues_tint_into_anothers():
    greys = np.linspace(0, 255, 9)[:, None]
    colours = rgb(*(CUE_COLOURS[cue] for cue in ("app", "pi", "ri", "oi", "deep")))
    tints = [simulated((0.55 * greys + 0.45 * each).round()) for each in colours]
    differences = [deltaE_ciede2000(a[:, None], b[None]) for a, b in combinations(tints, 2)]
    normal, *others = np.min(differences, axis=(0, 1, 2))
    assert (normal, min(others)) == pytest.approx((17, 3.8), abs=0.1)


def test_series_and_verdicts_are_told_apart_and_verdicts_can_be_read():
    assert least_differences(rgb(*COLORWAY)).min() > 13.4
    assert least_differences(rgb(GOOD, BAD)).min() > 22
    luminances = linear(rgb(GOOD, BAD)) @ [0.2126, 0.7152, 0.0722]
    assert 1.05 / (luminances + 0.05) == pytest.approx([4.9, 6.6], abs=0.05)
