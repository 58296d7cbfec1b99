"""Mean IoU from a few dabs, beside the plain baselines, and the order in which to paint.

`python -m benchmarks.strokes [PART ...] [FOLDER ...]` runs some parts, on other sets if given.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from benchmarks.figures import row, show
from benchmarks.peers.pixel_classifiers import FOREST, PROBE, pixel_scores
from workbench import LiveStudy, Study, load_dataset
from workbench.base.progress import silent
from workbench.data import SceneSet, split_dataset
from workbench.data.dataset import VOID, GivenSplit, Scene, Truth
from workbench.data.truths import connected_objects
from workbench.study.live.features import FolderFeatures
from workbench.study.live.fitting import fit_strokes
from workbench.study.samples.segments import classes_of
from workbench.study.samples.strokes import evenly_spaced
from workbench.vision import network

SETS = ("camvid", "pennfudan")
_TARGETS = {"camvid": ("≥ 0.35", "≥ 0.52"), "pennfudan": ("≥ 0.62", "≥ 0.81")}
_PEERS = {"forest": FOREST, "probe": PROBE}
_RADIUS = 0.015  # of the longer side
_CUES = "app,pi,ri,oi"


def dabbed(scene: Scene, seed: int, n_dabs: int = 3) -> Scene:
    """The scene with only a few discs of each class's labels, at random places."""

    @cache
    def truth() -> Truth:
        whole = scene.truth().labels
        rng = np.random.default_rng([seed, *scene.name.encode()])
        kept, (rows, columns) = np.full_like(whole, VOID), np.ogrid[tuple(map(slice, whole.shape))]
        for label in np.setdiff1d(whole, VOID):
            inside = whole == label
            for y, x in rng.choice(np.argwhere(inside), n_dabs):
                disc = np.hypot(rows - y, columns - x) <= _RADIUS * max(whole.shape)
                kept[inside & disc] = label
        return Truth(kept, tuple(connected_objects(kept)))

    changed = replace(scene, truth=truth, fingerprint=f"dabs {n_dabs} {seed} {scene.fingerprint}")
    return changed.with_pixel_fingerprint(scene.pixel_fingerprint)


def with_dabs(dataset: SceneSet, train: np.ndarray, test: np.ndarray, seed: int) -> SceneSet:
    """Dabs on the photographs to train on, and whole masks on those to test on."""
    photos = *(dabbed(dataset.photos[p], seed) for p in train), *(dataset.photos[p] for p in test)
    sides = np.split(np.arange(len(photos)), [len(train), len(train)])
    return replace(dataset, photos=photos, given_split=GivenSplit(*sides))


def dabs(names: tuple[str, ...] = SETS, n_draws: int = 10) -> Iterator[dict]:
    """The default beside the plain baselines. Where the dabs fall moves a score by some points."""
    for name in names:
        studies = _dabbed_studies(name, n_draws)
        for kernels, (title, peer), target in zip(
            _kernel_sets(), _PEERS.items(), _TARGETS.get(name, ("", "")), strict=False
        ):
            ours = [each.run(kernels=kernels).metrics["miou"] for each in studies]
            yield row(name, f"default on {kernels}", np.mean(ours), "miou", target, _each(ours))
            peer = replace(peer, features=_remembered(peer.features))
            sets = [each.dataset for each in studies]
            scores = [pixel_scores(peer, each, split_dataset(each))["miou"] for each in sets]
            yield row(name, title, np.mean(scores), "miou", note=_each(scores))


def learners(names: tuple[str, ...] = SETS, n_draws: int = 3) -> Iterator[dict]:
    """The papers' learners beside ridge regression, on the same dabs."""
    for name in names:
        studies = _dabbed_studies(name, n_draws)
        for kernels, model in product(_kernel_sets(), ("ridge", "mklmnn", "skm")):
            scores = [each.run(kernels=kernels, model=model).metrics["miou"] for each in studies]
            yield row(name, f"{model} on {kernels}", np.mean(scores), "miou", note=_each(scores))


def _dabbed_studies(name: str, n_draws: int) -> list[Study]:
    """Ten training photographs with three dabs a class, scored on the whole test masks."""
    dataset = load_dataset(name)
    split, given = split_dataset(dataset), dataset.given_split
    train = evenly_spaced(given.train if given else split.train, 10)
    return [Study(with_dabs(dataset, train, split.test, seed)) for seed in range(n_draws)]


def _kernel_sets() -> tuple[str, ...]:
    return (_CUES,) if network.unavailable() else (_CUES, f"{_CUES},deep")


def order(names: tuple[str, ...] = SETS, n_starts: int = 24) -> Iterator[dict]:
    """From two photographs to eight of forty, as suggested or at random. The mean of all sizes."""
    for name in names:
        dataset = load_dataset(name)
        split = split_dataset(dataset)
        pool, test = evenly_spaced(split.train, 40), evenly_spaced(split.test, 20)
        for kernels in _kernel_sets():
            suggested, random = (
                np.array([_painting(dataset, pool, test, kernels, s, way) for s in range(n_starts)])
                for way in (True, False)
            )
            gains = 100 * (suggested - random)
            note = f"± {gains.std(ddof=1) / n_starts**0.5:.1f}; at random {random.mean():.3f}"
            yield row(name, f"suggested order, {kernels}", gains.mean(), "points", "> 0", note)


def _painting(
    dataset: SceneSet, pool: np.ndarray, test: np.ndarray, kernels: str, seed: int, is_led: bool
) -> float:
    scenes = [dabbed(dataset.photos[photo], seed) for photo in pool]
    shuffled = np.random.default_rng(seed).permutation(len(pool)).tolist()
    painted, scores = shuffled[:2], []
    for _ in range(6):
        photos = [each if n in painted else _bare(each) for n, each in enumerate(scenes)]
        live = LiveStudy(replace(dataset, photos=tuple(photos), given_split=None))
        settings = live.settings(kernels=kernels)
        live.describe(settings, range(len(pool)))
        painted.append(live.next_photos(settings)[0] if is_led else shuffled[len(painted)])
        if len(painted) % 2 == 0:
            scores.append(
                _test_iou(live, settings, scenes, painted, [dataset.photos[p] for p in test])
            )
    return float(np.mean(scores))


def _test_iou(live: LiveStudy, settings, scenes: list, painted: list, test: list) -> float:
    """The test photographs join the folder only after its words and axes have been made."""
    features = FolderFeatures(replace(live.dataset, photos=(*scenes, *test)), settings)
    features.references = FolderFeatures(live.dataset, settings).references
    fitted = fit_strokes(features, sorted(painted), silent)
    count = len(classes_of(live.dataset))
    counts = np.zeros((count, count))
    for photo in range(len(scenes), len(scenes) + len(test)):
        np.add.at(
            counts, fitted.scene(photo).labelled()[0].labels, features.strokes(photo)[0].counts
        )
    right, true = counts.diagonal(), counts.sum(axis=0)
    return float(np.mean(right[true > 0] / (true + counts.sum(axis=1) - right)[true > 0]))


def _bare(scene: Scene) -> Scene:
    def truth() -> Truth:
        return Truth(np.full_like(scene.truth().labels, VOID), ())

    bare = replace(scene, truth=truth, present=(), fingerprint=f"bare {scene.pixel_fingerprint}")
    return bare.with_pixel_fingerprint(scene.pixel_fingerprint)


def _remembered(features):
    """The test photographs are the same for every seed."""
    known = {}

    def recall(image: np.ndarray) -> np.ndarray:
        if (key := hash(image.tobytes())) not in known:
            known[key] = features(image).astype(np.float16)
        return known[key].astype(np.float32)

    return recall


def _each(scores: list[float]) -> str:
    return " ".join(f"{each:.3f}" for each in scores)


PARTS = {part.__name__: part for part in (dabs, learners, order)}


def measure() -> Iterator[dict]:
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    folders = tuple(each for each in sys.argv[1:] if each not in PARTS)
    for asked in [each for each in sys.argv[1:] if each in PARTS] or PARTS:
        show(PARTS[asked](folders or SETS))
