"""How high planted mistakes come in the list of doubts, beside what a user would write.

Arguments are the names of data sets. `$BENCH_SPLITS` sets the number of plantings.
"""

import os
import sys
from collections.abc import Hashable, Iterable
from pathlib import Path

import numpy as np
from scipy.sparse import issparse
from sklearn.model_selection import cross_val_predict

from benchmarks.figures import row, show
from tests.experiments.planting import mistake_of, thinned, with_flipped_labels, with_wrong_objects
from workbench import load_dataset
from workbench.data import ImageSet, SceneSet
from workbench.experiments.doubts import doubted_labels
from workbench.experiments.plain_baselines import logistic_regression, rows_of
from workbench.study.samples.segmentation import class_map, resize_labels
from workbench.vision.resize import resize

SEEDS = range(int(os.environ.get("BENCH_SPLITS", 2)))
TABLES = ("rosmap", "MSRC-v5.mat", "Prokaryotic.mat", "3Sources.mat", "BBCSport.mat")
TABLES += ("ProteinFold.mat",)
PLACES = {"digits": None} | {name: f"tables/{name}" for name in TABLES}
PLACES |= {"inria-crops": "inria-crops", "scenes": None}
PLACES |= {"msrc": "msrc", "pennfudan": "pennfudan", "camvid": "camvid"}
STEPS = {"msrc": 2, "pennfudan": 2, "camvid": 14}
"""Only every so many photographs are used."""


def _scores(listed: Iterable[Hashable | None], count: int) -> tuple[float, float]:
    """Average precision, and precision among the first `count`, which is the number of mistakes.

    Each entry is the mistake that it shows, or None. One that is shown again is passed over, and
    one that is never shown counts as missed.
    """
    seen, hits = set(), []
    for mistake in listed:
        if mistake is None or mistake not in seen:
            hits.append(mistake is not None)
        seen.add(mistake)
    precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return precisions[hits].sum() / count, sum(hits[:count]) / count


def _on_items(dataset, seed: int) -> tuple[dict, int]:
    dataset, wrong = with_flipped_labels(dataset, seed=seed)
    doubts = doubted_labels(dataset)
    items = np.arange(len(dataset))
    if isinstance(dataset, ImageSet):
        X = np.array([resize(photo.read(), 32, 32).ravel() for photo in dataset.photos], float)
    else:
        X = rows_of(dataset, train=items)
    y = dataset.labels
    peer = cross_val_predict(logistic_regression(issparse(X)), X, y, method="predict_proba")
    ours = np.nan_to_num(doubts.probabilities)
    orders = {
        "doubts": doubts.order,
        "by the suggestion's lead": np.argsort(ours[items, y] - ours.max(axis=1), kind="stable"),
        "logistic regression": np.argsort(peer[items, y], kind="stable"),
    }
    scores = {
        name: _scores((item if item in wrong else None for item in order), len(wrong))
        for name, order in orders.items()
    }
    return scores, len(wrong)


def _on_scenes(dataset, seed: int) -> tuple[dict, int]:
    dataset, wrong = with_wrong_objects(dataset, seed=seed)
    doubts = doubted_labels(dataset)
    regions = doubts.regions
    mistakes = [mistake_of(each, wrong) for each in regions]
    keys = {
        "doubts": doubts.doubt,
        "by the suggestion's lead": [each.probability - each.belief for each in regions],
        "by area": [each.pixels for each in regions],
    }
    scores = {
        name: _scores((mistakes[place] for place in np.argsort(-np.array(key))), len(wrong))
        for name, key in keys.items()
    }

    def error(photo: int) -> float:
        truth = class_map(dataset.photos[photo].truth(), len(doubts.classes))
        is_wrong = resize_labels(doubts.predicted(photo), truth.shape) != truth
        return np.count_nonzero(is_wrong & (truth >= 0)) / max(np.count_nonzero(truth >= 0), 1)

    spoiled = {photo for photo, _ in wrong}
    orders = {
        "photographs by their first doubt": dict.fromkeys(each.photo for each in regions),
        "photographs by pixel error": sorted(range(len(dataset)), key=error, reverse=True),
    }
    for name, order in orders.items():
        scores[name] = _scores((each if each in spoiled else None for each in order), len(spoiled))
    return scores, len(wrong)


def _rows(name: str) -> list[dict]:
    real = os.environ.get("WORKBENCH_DATA")
    if PLACES[name] and not (real and (Path(real) / PLACES[name]).exists()):
        return []
    dataset = load_dataset(Path(real) / PLACES[name] if PLACES[name] else name)
    dataset = thinned(dataset, STEPS[name]) if name in STEPS else dataset
    judge = _on_scenes if isinstance(dataset, SceneSet) else _on_items
    scores, counts = zip(*(judge(dataset, seed) for seed in SEEDS), strict=True)
    work = f"{name}, {len(dataset):,} items, {np.mean(counts):.0f} mistakes"
    found = []
    for ranking in scores[0]:
        average, at_count = np.mean([each[ranking] for each in scores], axis=0)
        note = f"precision among the first k {at_count:.2f}"
        found.append(row(work, f"{ranking}: average precision", average, "", note=note))
    return found


def measure() -> list[dict]:
    return [each for name in PLACES for each in _rows(name)]


if __name__ == "__main__":
    for name in sys.argv[1:] or PLACES:
        show(_rows(name))
