"""The figures of docs/results.md. `python -m benchmarks.accuracy [PART ...]` runs some of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.figures import row, run_parts
from benchmarks.skm import msrc_kernels
from workbench import MKLMNN, SKM, Study, compare
from workbench.study import Result
from workbench.study.settings import FOLDS
from workbench.vision import network

EVERYTHING = "app,pi,ri,oi"
_QUICK_FIT = {"n_automatic": 60, "n_dimensions": None}
NO_NETWORK = "pmk,spk,spk-rgb,spk-chi2,phog,ssim,fisher"


def _mean_row(work: str, changes: dict, results: list[Result]) -> dict:
    means = {name: np.mean([each.metrics[name] for each in results]) for name in results[0].metrics}
    primary_metric = results[0].primary_metric
    note = ", ".join(f"{name} {value:.3f}" for name, value in means.items())
    if len(results) > 1:
        note += "; each: " + " ".join(f"{each.metrics[primary_metric]:.3f}" for each in results)
    return row(work, str(changes or "defaults"), means[primary_metric], primary_metric, note=note)


def _test_split(name: str, *cases: dict) -> Iterator[dict]:
    study = Study(name)
    for changes in cases:
        yield _mean_row(name, changes, [study.run(**changes)])


def msrc() -> Iterator[dict]:
    subsets = [{"kernels": each} for each in ("app", "app,pi", "app,ri", "app,pi,ri")]
    models = [{"model": each} for each in ("skm", "svm", "cka", "easymkl", "average")]
    others = [{"structure": "diagonal"}, {"objects": "overlap"}]
    yield from _test_split("msrc", {}, *subsets, *models, *others)
    for segmenter in ("varied", "ncuts"):
        ceiling = Study("msrc").run(kernels="position", segmenter=segmenter).ceiling()
        for name, value in ceiling.items():
            yield row("msrc", f"true labels on {segmenter} segments", value, name)


def controls() -> Iterator[dict]:
    """The defaults' scores on folds of the training images, and each control's change in them."""
    study = Study("msrc")
    cases = [
        {},
        {"kernels": "app,pi,ri"},
        {"relations": 0},
        {"relations": 0, "crf": "label-cost"},
        *({"relations": 0, "crf": "segments", "crf_strength": each} for each in (0.01, 0.03, 1)),
        {"kernels": "app,pi,gist,surround,oi"},
        {"kernels": "app,pi,gist,position,oi"},
        {"refine": 0},
        {"balance": 0},
        {"smoothing": True},
        {"segmenter": "ncuts"},
    ]
    scores = pd.DataFrame(
        {"case": str(case), "fold": f"{fold}, {seed}"}
        | study.run(evaluate_on=fold, seed=seed, **_QUICK_FIT, **case).metrics
        for seed in range(3)
        for fold in FOLDS
        for case in cases
    ).set_index(["case", "fold"])
    for case in map(str, cases):
        shown = scores.loc[case] - (scores.loc["{}"] if case != "{}" else 0)
        note = ", ".join(
            f"{name} {each.mean():+.3f} ± {each.sem():.3f}" for name, each in shown.items()
        )
        primary_metric = shown["class_pixel_accuracy"].mean()
        yield row("msrc, nine folds", case, primary_metric, "class_pixel_accuracy", note=note)


def context() -> Iterator[dict]:
    """What PI, RI and OI add to hand-made appearance, and to a pretrained network's."""
    study = Study("msrc")
    for base in ("app", "deep-segment", "app,deep")[: 1 if network.unavailable() else None]:
        without = study.run(kernels=base, segmenter="varied")
        full = study.run(without.settings, kernels=f"{base},pi,ri,oi")
        yield _mean_row("msrc", {"kernels": base}, [without])
        yield _mean_row("msrc", {"kernels": f"{base},pi,ri,oi"}, [full])
        for name, each in compare(without, full).scores().iterrows():
            note = f"95% interval {each['low']:+.3f} to {each['high']:+.3f}"
            yield row("msrc", f"context's gain over {base}", each["change"], str(name), note=note)


def caltech() -> Iterator[dict]:
    study = Study("caltech101")
    for changes in ({}, {"model": "fixed", "kernels": "pmk"}, {"model": "fixed", "kernels": "spk"}):
        results = [study.run(seed=seed, **changes) for seed in range(3)]
        yield _mean_row("caltech101, three seeds", changes, results)
    cases = [{"model": "mklmnn"}, {"model": "svm"}, {"kernels": NO_NETWORK}]
    cases += [] if network.unavailable() else [{"kernels": "deep,spk"}]
    yield from _test_split("caltech101", *cases)


def others() -> Iterator[dict]:
    for name in ("inria-crops", "scenes", "digits"):
        yield from _test_split(name, {"model": "mklmnn"}, {"model": "skm"})


def descriptors() -> Iterator[dict]:
    """The estimators' defaults beside the average kernel's vote, at the k that is best in test."""
    train, y, test, y_test = msrc_kernels()
    near, far = ((1 - np.mean(each, axis=0)).clip(0) for each in (train, test))
    votes = (KNeighborsClassifier(k, metric="precomputed").fit(near, y) for k in range(1, 21))
    scores = {"average kernel": max(vote.score(far, y_test) for vote in votes)}
    scores |= {each.__name__: each().fit(train, y).score(test, y_test) for each in (MKLMNN, SKM)}
    for name, score in scores.items():
        yield row("msrc-descriptors.npz", name, score, "accuracy")


PARTS = {part.__name__: part for part in (msrc, controls, context, caltech, others, descriptors)}


def measure() -> list[dict]:
    return [each for part in PARTS.values() for each in part()]


if __name__ == "__main__":
    run_parts(PARTS)
