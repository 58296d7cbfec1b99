"""At a first start, a second process compiles the loops that the first run is about to need.

Numba compiles one function at a time and holds the GIL meanwhile, which leaves the other cores
idle. The processes meet only in Numba's cache: whatever the server finds there, it loads, and
anything else it compiles itself.
"""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np

from workbench.base.threads import thread_count
from workbench.vision import self_similarity


def compile_ahead() -> None:
    """Start that process, if the loops aren't compiled yet and there is a core for it."""
    if thread_count() > 1 and _awaits_compiling():
        # -P keeps the working folder off its import path. Ctrl+C is for the server alone.
        process = subprocess.Popen([sys.executable, "-P", "-m", __name__], start_new_session=True)
        threading.Thread(target=process.wait, name="workbench-precompile", daemon=True).start()


def _awaits_compiling() -> bool:
    """One loop stands for them all. Where Numba has no folder, nothing could be handed over."""
    folder, source = (
        self_similarity._compare_patches.stats.cache_path,
        Path(self_similarity.__file__),
    )
    indexes = Path(folder).glob(f"{source.stem}.*.nbi") if folder else ()
    return bool(folder) and all(each.stat().st_mtime < source.stat().st_mtime for each in indexes)


def compile_first_run() -> None:
    """Call each loop on a toy input, in the order in which a run on scenes reaches them.

    The superpixels' loops come first in a run, so the server compiles those itself.
    """
    _compile_vision()
    _compile_learning()


def _compile_vision() -> None:
    from workbench.vision.descriptor import FeatureOptions
    from workbench.vision.regional import phog
    from workbench.vision.regions import Regions
    from workbench.vision.segments.graph import build_graph
    from workbench.vision.segments.merging import merged_partitions
    from workbench.vision.segments.ncuts import rotating_cuts
    from workbench.vision.sift import dense_sift

    image = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
    squares = np.arange(16).reshape(4, 4).repeat(8, axis=0).repeat(8, axis=1)
    regions = Regions(image, squares, np.eye(16, dtype=bool))
    graph = build_graph(regions.lab, regions.cells)
    rotating_cuts(graph)
    merged_partitions(graph)
    dense_sift(regions.lab[..., 0], patch=12, step=4)
    self_similarity.dense_self_similarity(regions.lab, step=4)
    phog.describe(regions, {}, FeatureOptions())


def _compile_learning() -> None:
    from workbench.learn.bin_sums import DenseBins
    from workbench.learn.mklmnn import find_neighbours, solve_full
    from workbench.scoring.coco import coco_average_precisions, coco_outcomes
    from workbench.scoring.detection import Boxes

    points, labels = np.eye(4, dtype=np.float32), np.array([0, 0, 1, 1])
    DenseBins(points, harmonic=True).sums(points, len(points))
    solve_full([points], *find_neighbours(points, labels, None, 1, 2), max_iter=1)
    boxes = Boxes(labels, labels, np.ones((4, 4)))
    outcomes = coco_outcomes(boxes, np.ones(4), boxes, np.zeros(4, bool))
    coco_average_precisions(outcomes, labels, np.ones((2, 1)), np.ones(1))


if __name__ == "__main__":
    compile_first_run()
