"""What a run costs after one mask was mended: `python -m benchmarks.cache`."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.figures import row, show
from tests.experiments.planting import thinned
from workbench import Study, load_dataset
from workbench.cache import MEMORY
from workbench.data import SceneSet, split_dataset
from workbench.data.dataset import VOID, Truth
from workbench.data.truths import connected_objects


def _mended(dataset: SceneSet, photo: int) -> SceneSet:
    """The top quarter of one mask loses its labels."""
    scene = dataset.photos[photo]
    labels = scene.truth().labels.copy()
    labels[: len(labels) // 4] = VOID
    truth = Truth(labels, tuple(connected_objects(labels)))
    changed = replace(scene, truth=lambda: truth, fingerprint=f"mended {scene.fingerprint}")
    photos = list(dataset.photos)
    photos[photo] = changed.with_pixel_fingerprint(scene.pixel_fingerprint)
    return replace(dataset, photos=tuple(photos))


def measure(name: str = "msrc", step: int = 4) -> Iterator[dict]:
    dataset = thinned(load_dataset(name), step)
    split = split_dataset(dataset)
    cases = {
        "from an empty cache": dataset,
        "a training mask mended": _mended(dataset, split.train[0]),
        "a test mask mended": _mended(dataset, split.test[0]),
    }
    with TemporaryDirectory() as cache, patch.dict(os.environ, WORKBENCH_CACHE=cache):
        for figure, each in cases.items():
            MEMORY.clear()
            began = time.process_time()
            Study(each).run()
            seconds = time.process_time() - began
            yield row(f"{name}, {len(each)} photographs", figure, seconds, "s", note="CPU time")


if __name__ == "__main__":
    show(measure())
