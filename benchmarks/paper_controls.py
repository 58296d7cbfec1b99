"""The controls of docs/reproduce.md: is a claim that fails the paper's fault, or ours?

`python -m benchmarks.paper_controls [PART ...]` runs some of them.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.figures import row, run_parts
from workbench import Study, compare
from workbench.base.progress import silent
from workbench.learn.crf.maximise import likeliest_labels
from workbench.study import LocalizeResult, Result
from workbench.study.kernel_features import features_of
from workbench.study.learners import predict
from workbench.study.localize import smoothing as merging
from workbench.study.pipeline import scored
from workbench.study.stages import Stages

LOCAL, EVERYTHING = "app,pi,ri", "app,pi,ri,oi"

_MOST_LABELLINGS = 50_000


def _gain(work: str, figure: str, before: Result, after: Result, metric: str = "recall") -> dict:
    found = compare(before, after).scores().loc[metric]
    note = "{a:.3f} to {b:.3f}; 95% interval {low:+.3f} to {high:+.3f}".format(**found)
    return row(work, figure, found["change"], metric, note=note)


def _unsmoothed(study: Study, kernels: str, **changes: object) -> Result:
    return study.run(preset="paper", kernels=kernels, smoothing=False, **changes)


def unsmoothed() -> Iterator[dict]:
    """The gains of Tables V and VI, with the one step left out that hurts every cell."""
    for name in ("msrc", "voc2007"):
        study = Study(name)
        app, local = _unsmoothed(study, "app"), _unsmoothed(study, LOCAL)
        for kernels in ("app,pi", "app,ri", LOCAL):
            yield _gain(name, f"{kernels} over app", app, _unsmoothed(study, kernels))
        yield _gain(name, "oi over the rest", local, _unsmoothed(study, EVERYTHING))
        for model in ("average", "klmnn", "best-kernel"):
            rival = _unsmoothed(study, LOCAL, model=model)
            yield _gain(name, f"mklmnn over {model}", rival, local)


def chance() -> Iterator[dict]:
    """The paper's score for labels drawn at random."""
    for name, preset in product(("msrc", "voc2007"), ("paper", "default")):
        changes = {"segmenter": "varied"} if preset == "default" else {}
        changes |= {"kernels": LOCAL, "smoothing": False, "objects": "overlap"}
        result = Study(name).run(preset=preset, **changes)
        votes = np.random.default_rng(0).random(result.probabilities.shape, np.float32)
        votes[:, len(result.dataset.classes) :] = 0
        random = scored(result, votes / votes.sum(axis=1, keepdims=True), Stages(silent))
        yield _gain(name, f"{preset} mklmnn over random labels", random, result)


def kernels() -> Iterator[dict]:
    """What the paper's fixed bandwidth and its diagonal W cost, and where our grid ends."""
    study = Study("msrc")
    literal = _unsmoothed(study, LOCAL)
    beta, gamma = literal.settings.beta, literal.settings.gamma
    beyond = {"beta": 10 * beta, "gamma": gamma and 10 * gamma}  # an automatic γ follows β
    for changes in ({"sigma": None}, {"structure": "full"}, beyond):
        yield _gain("msrc", str(changes), literal, _unsmoothed(study, LOCAL, **changes))


def smoothing() -> Iterator[dict]:
    """The pair SVM's accuracy, what it merges, and equation 18 on the true objects instead."""
    study = Study("msrc")
    plain = _unsmoothed(study, LOCAL)
    result = study.run(plain.settings, smoothing=True)
    samples, merged = result.samples, result.merged
    photos = samples.split.test.tolist()
    yield row("msrc", "pairs judged rightly, mean of both kinds", _pair_accuracy(result), "share")
    groups = [merged.owners[samples.test_rows(photo)] for photo in photos]
    whole = [np.bincount(each - each.min()).max() > 0.9 * len(each) for each in groups]
    yield row("msrc", "images with over 90% of their segments merged", np.mean(whole), "share")

    owners = np.full(len(merged.owners), -1)
    for photo in photos:
        objects = samples.truths[photo].segment_objects
        numbers = np.unique(objects[objects >= 0], return_inverse=True)[1]
        owners[samples.test_rows(photo)][objects >= 0] = owners.max() + 1 + numbers
    describers = samples.describers(result.settings.base_kernels, result.settings)
    vectors = merging._describe(samples, owners, describers, silent)
    votes = predict(result.model, features_of(result.kernels, samples.items.test))
    ideal = scored(
        replace(result, merged=replace(merged, owners=owners, vectors=vectors)),
        votes,
        Stages(silent),
    )
    for metric in ("recall", "class_pixel_accuracy"):
        yield _gain("msrc", "smoothing as printed", plain, result, metric)
        yield _gain("msrc", "smoothing over the true objects", plain, ideal, metric)


def _pair_accuracy(result: LocalizeResult) -> float:
    """Among the test segments that lie in an object."""
    samples, merger = result.samples, result.merged.merger
    everything = np.arange(len(samples.items))
    vectors = [samples.vectors_of(everything, name, result.settings) for name in merger.kernels]
    same, judged = [], []
    for photo in samples.split.test.tolist():
        objects = samples.truths[photo].segment_objects
        if len(within := np.flatnonzero(objects >= 0)) > 1:
            rows = [each[samples.span(photo)][within] for each in vectors]
            pairs = merging._pairs(samples.segmentations[photo], within, rows)
            same.append(objects[within][pairs.first] == objects[within][pairs.second])
            judged.append(merger.svm.decisions(pairs) > 0)
    same, judged = np.concatenate(same), np.concatenate(judged)
    return (judged[same].mean() + 1 - judged[~same].mean()) / 2


def crf() -> Iterator[dict]:
    """The search against enumeration, on as many of each test image's segments as that allows."""
    result = _unsmoothed(Study("msrc"), LOCAL)
    pair, rng = result.postprocessor.context.potentials.pair, np.random.default_rng(0)
    for strength in (0.1, 1.0):
        reached = []
        for photo in result.samples.split.test.tolist():
            votes = rng.permutation(result.probabilities[result.samples.test_rows(photo)])
            votes = votes[np.log((votes > 0).sum(axis=1)).cumsum() < np.log(_MOST_LABELLINGS)]
            with np.errstate(divide="ignore"):
                log_votes = np.log(votes, dtype=float)
            found = likeliest_labels(log_votes, strength * pair)
            labellings = np.array([found, *product(*map(np.flatnonzero, votes))])
            counts = np.eye(len(pair))[labellings].sum(axis=1)
            scores = log_votes[np.arange(len(votes)), labellings].sum(axis=1)
            scores += strength * np.vecdot(counts @ pair, counts)
            reached.append(scores[0] > scores.max() - 1e-9)
        yield row("msrc", f"maxima found at strength {strength:g}", np.mean(reached), "share")


def strengths() -> Iterator[dict]:
    """Whether cross-validation missed a strength at which OI would have helped."""
    study = Study("msrc")
    local = _unsmoothed(study, LOCAL)
    for strength in local.settings.grid("crf_strength")[1:]:
        full = _unsmoothed(study, EVERYTHING, crf_strength=strength)
        yield _gain("msrc", f"oi at strength {strength:g}", local, full)


def probabilities() -> Iterator[dict]:
    """Comparing each SVM's own probability, beside comparing their decision values."""
    study = Study("caltech101")
    for changes in ({}, {"model": "fixed", "kernels": "pmk"}, {"model": "fixed", "kernels": "spk"}):
        platt = study.run(preset="paper", solver="newton", **changes)
        softmax = study.run(platt.settings, svm_probabilities="softmax")
        yield _gain("caltech101", f"platt over softmax, {changes}", softmax, platt, "accuracy")


PARTS = {
    each.__name__: each
    for each in (unsmoothed, chance, kernels, smoothing, crf, strengths, probabilities)
}


def measure() -> list[dict]:
    return [each for part in PARTS.values() for each in part()]


if __name__ == "__main__":
    run_parts(PARTS)
