"""Label maps and objects on every set of scenes, beside the plain baselines, in one run.

`python -m benchmarks.scenes [PART ...]` runs some parts. A path in place of a part compares the
workbench with the baselines on that folder.
"""

import sys
import time
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.figures import row, show
from benchmarks.peers.pixel_classifiers import FOREST, PROBE, pixel_scores
from workbench import Study
from workbench.data.dataset import Scene, Truth
from workbench.data.truths import painted_truth
from workbench.study.learners import Training, fit_model
from workbench.vision import network

SETS = ("camvid", "pennfudan", "voc2007", "msrc")
_SHOWN = ("pixel_accuracy", "class_pixel_accuracy", "ap", "box_ap", "box_ap50", "mask_ap")
_TARGETS = {
    "camvid": ("miou ≥ 0.50", "miou ≥ 0.65"),
    "pennfudan": ("miou ≥ 0.78, ap ≥ 0.35", "miou ≥ 0.88, ap ≥ 0.60"),
    "voc2007": ("ap ≥ 0.10", "ap ≥ 0.50"),
    "msrc": ("pixels ≥ 0.88, class mean ≥ 0.83", "pixels ≥ 0.95, class mean ≥ 0.93"),
}


def _scores_row(data: str, what: str, scores: dict, target: str = "") -> dict:
    note = ", ".join(f"{name} {scores[name]:.3f}" for name in _SHOWN if name in scores)
    return row(data, what, scores["miou"], "miou", target, note)


def peers(names: tuple[str, ...] = SETS) -> Iterator[dict]:
    for name in names:
        study, targets = Study(name), _TARGETS.get(name, ("", ""))
        cases = [("app,pi,ri,oi", "forest", FOREST), ("app,pi,ri,oi,deep", "probe", PROBE)]
        cases = cases[: 1 if network.unavailable() else None]
        for (kernels, title, peer), target in zip(cases, targets, strict=False):
            for model in ("mklmnn", "skm"):
                result = study.run(kernels=kernels, model=model)
                what = f"{model} on {kernels}, {result.settings.segmenter}"
                yield _scores_row(name, what, result.metrics, target * (model == "mklmnn"))
            yield _scores_row(name, title, pixel_scores(peer, study.dataset, result.samples.split))


def cues() -> Iterator[dict]:
    """What each cue adds on fine regions."""
    for name in ("camvid", "pennfudan"):
        study = Study(name)
        for kernels in ("app", "app,pi", "app,pi,ri", "app,pi,ri,oi"):
            yield _scores_row(name, kernels, study.run(kernels=kernels).metrics)


def objects() -> Iterator[dict]:
    """Instances beside connected regions, and training from boxes beside training from masks."""

    def boxed(scene: Scene) -> Scene:
        def truth() -> Truth:
            whole = scene.truth()
            return painted_truth(whole.labels.shape, [replace(o, mask=None) for o in whole.objects])

        changed = replace(scene, truth=truth, fingerprint=f"boxes of {scene.fingerprint}")
        return changed.with_pixel_fingerprint(scene.pixel_fingerprint)

    study = Study("pennfudan")
    for way in ("instances", "vote"):
        yield _scores_row("pennfudan", f"objects={way}", study.run(objects=way).metrics)
    dataset = study.dataset
    photos = [
        scene if number in dataset.given_split.test else boxed(scene)
        for number, scene in enumerate(dataset.photos)
    ]
    result = Study(replace(dataset, photos=tuple(photos))).run()
    yield _scores_row("pennfudan", "trained on boxes alone", result.metrics)


def items() -> Iterator[dict]:
    """Each learner's time and memory on CamVid's regions, at two sizes."""
    study, sizes = Study("camvid"), (12_000, 120_000)
    for model in ("mklmnn", "skm"):
        most = study.run(model=model, n_fitted=sizes[-1])
        samples, costs = most.samples, []
        for size in sizes:
            fitted = samples.items.fitted[:: sizes[-1] // size]
            problem = most.kernels, study.catalog.specs, replace(samples.items, fitted=fitted)
            training = Training(*problem, len(samples.classes), most.settings)
            tracemalloc.start()
            began = time.perf_counter()
            convergence = fit_model(training).convergence
            costs.append((time.perf_counter() - began, tracemalloc.get_traced_memory()[1] / 1e9))
            tracemalloc.stop()
            note = (
                f"{costs[-1][1]:.2f} GB, gap {convergence.gap:.3f}, {len(convergence.gaps)} steps"
            )
            yield row("camvid", f"{model} on {len(fitted):,} items", costs[-1][0], "s", note=note)
        yield row(
            "camvid", f"{model}, ten times the items", costs[1][0] / costs[0][0], "× the time"
        )
        yield _scores_row("camvid", f"{model} on {sizes[-1]:,} items", most.metrics)


PARTS = {part.__name__: part for part in (peers, cues, objects, items)}


def measure() -> Iterator[dict]:
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    for asked in sys.argv[1:] or PARTS:
        show(PARTS[asked]() if asked in PARTS else peers((asked,)))
