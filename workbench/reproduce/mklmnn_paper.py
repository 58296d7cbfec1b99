"""McFee, Galleguillos and Lanckriet (2011): Tables II to VIII, and the effect of smoothing."""

from collections.abc import Sequence
from typing import Any

from workbench.data.readers import msrc, voc
from workbench.reproduce.plan import Benchmark, Cell, Claim, Experiment, Part, cell

GRAZ = Benchmark(
    "Graz-02",
    ("graz02",),
    900,
    "The paper trains on each class's first 150 odd-numbered images and tests on 150 even ones.",
)
MSRC = Benchmark(
    "MSRC",
    ("msrc",),
    591,
    "The paper has a different split, with 315 training images, which is not available.",
)
VOC = Benchmark(
    "VOC 2007",
    ("voc2007",),
    9963,
    "The paper trains on 30 images a class and tests on the official test set.",
)

_APP, _LOCAL, _ALL = "App", "App+PI+RI", "App+PI+RI+OI"
_GRAZ_CLASSES = ("bikes", "cars", "people")
_MODELS = {
    "mklmnn": "MKLMNN",
    "klmnn": "KLMNN on the average kernel",
    "average": "the average kernel",
    "best-kernel": "the best single kernel",
}
_RECALL = (
    "The paper's localization accuracy is read as the class-mean recall at a box IoU above 0.5, "
    "with objects made by overlap in both of our columns. That leaves dozens of detections an "
    "image, so read it with the precision beside it: even random labels recall many objects."
)
_PURE = "Accuracy is over the automatic test segments that lie more than 90% in one object class."


def _cell(row: str, published: float | None, cues: str, of: str | None = None, **more: Any) -> Cell:
    kernels = cues.lower().replace("+", ",")
    return cell(row, published, of, kernels=kernels, objects="overlap", **more)


def _by_cues(published: dict[str, float]) -> dict[str, Cell]:
    return {cues: _cell(cues, value, cues) for cues, value in published.items()}


def _by_class(
    row: str, classes: Sequence[str], published: Sequence[float | None], cues: str, **more: Any
) -> tuple[Cell, ...]:
    """`published` ends with the mean."""
    return tuple(
        _cell(", ".join(filter(None, (row, name or "mean"))), value, cues, name, **more)
        for name, value in zip((*classes, None), published, strict=True)
    )


def _context_helps(cells: dict[str, Cell]) -> tuple[Claim, ...]:
    steps = (
        ("PI adds to App", "App+PI", _APP),
        ("RI adds to App", "App+RI", _APP),
        ("PI and RI add to App", _LOCAL, _APP),
        ("OI adds to App+PI+RI", _ALL, _LOCAL),
        ("All context adds to App", _ALL, _APP),
    )
    claims = (Claim(text, cells[a], cells[b]) for text, a, b in steps if a in cells)
    return tuple(claim for claim in claims if claim.gain > 0)


def _mklmnn_wins(cells: dict[str, Cell]) -> tuple[Claim, ...]:
    rivals = [model for model in cells if model != "mklmnn"]
    return tuple(Claim(f"MKLMNN beats {_MODELS[m]}", cells["mklmnn"], cells[m]) for m in rivals)


def _model_row(model: str) -> str:
    title = _MODELS[model].removeprefix("the ")
    return title[0].upper() + title[1:]


def _graz_models(title: str, metric: Any, published: dict[str, Sequence[float]]) -> Part:
    rows = {
        model: _by_class(_model_row(model), _GRAZ_CLASSES, values, _LOCAL, model=model)
        for model, values in published.items()
    }
    means = {model: cells[-1] for model, cells in rows.items()}
    return Part(title, GRAZ, metric, sum(rows.values(), ()), _mklmnn_wins(means))


def _table_2() -> tuple[Part, ...]:
    models = {"average": (0.52, 0.74, 0.73, 0.66), "mklmnn": (0.98, 0.99, 0.96, 0.98)}
    cues = _by_cues({"PI+RI": 0.76, _APP: 0.92, "App+PI": 0.93, "App+RI": 0.96, _LOCAL: 0.98})
    return (
        _graz_models("(a) By model", "pure_segments", dict(models)),
        Part("(b) By cues", GRAZ, "pure_segments", tuple(cues.values()), _context_helps(cues)),
    )


def _table_3() -> tuple[Part, ...]:
    cells, claims = [], []
    for cues, values in {"PHOG": (0.673, 0.641), "SIFT+SSIM+PHOG": (0.853, 0.840)}.items():
        full, diagonal = (
            _cell(f"{cues}, {structure} W", value, cues, structure=structure)
            for structure, value in zip(("full", "diagonal"), values, strict=True)
        )
        cells += [full, diagonal]
        claims.append(Claim(f"A full W beats a diagonal one on {cues}", full, diagonal))
    return (Part("", GRAZ, "pure_segments", tuple(cells), tuple(claims)),)


def _table_4() -> tuple[Part, ...]:
    cues = {
        "PI+RI": (0.56, 0.78, 0.42, 0.59),
        _APP: (0.72, 0.81, 0.50, 0.68),
        "App+PI": (0.73, 0.81, 0.51, 0.68),
        "App+RI": (0.72, 0.82, 0.54, 0.69),
        _LOCAL: (0.74, 0.82, 0.56, 0.71),
    }
    models: dict[str, Sequence[float]] = {
        "mklmnn": cues[_LOCAL],
        "klmnn": (0.71, 0.78, 0.53, 0.67),
        "average": (0.57, 0.63, 0.46, 0.56),
        "best-kernel": (0.65, 0.82, 0.40, 0.58),  # as printed, though the three average 0.62
    }
    rows = {name: _by_class(name, _GRAZ_CLASSES, values, name) for name, values in cues.items()}
    claims = _context_helps({name: cells[-1] for name, cells in rows.items()})
    return (
        Part("(a) By cues", GRAZ, "recall", sum(rows.values(), ()), claims),
        _graz_models("(b) By model", "recall", models),
    )


def _table_5(benchmark: Benchmark, *published: float) -> Part:
    rows = ("PI+RI", "PI+RI+OI", _APP, "App+PI", "App+RI", "App+OI", _LOCAL, _ALL)
    cells = _by_cues(dict(zip(rows, published, strict=True)))
    return Part("", benchmark, "recall", tuple(cells.values()), _context_helps(cells))


def _table_6(benchmark: Benchmark, *published: float) -> Part:
    cells = {
        model: _cell(_model_row(model), value, _LOCAL, model=model)
        for model, value in zip(_MODELS, published, strict=True)
    }
    return Part("", benchmark, "recall", tuple(cells.values()), _mklmnn_wins(cells))


def _table_7() -> tuple[Part, ...]:
    classes = sorted(msrc.CLASSES)
    per_cent = {
        _APP: "49 95 0 31 35 38 65 51 9 66 45 13 40 33 93 62 55 63 53 91 54 50",
        _LOCAL: "96 100 10 63 66 74 65 86 18 69 76 27 60 72 94 71 95 70 47 70 50 66",
        _ALL: "100 98 11 63 55 78 73 88 11 80 74 43 72 72 96 76 90 92 50 76 61 70",
    }
    rows = {cues: [int(each) / 100 for each in row.split()] for cues, row in per_cent.items()}
    return tuple(
        Part(cues, MSRC, "recall", _by_class("", classes, row, cues)) for cues, row in rows.items()
    )


def _table_8() -> tuple[Part, ...]:
    published = [*({"diningtable": 0.74}.get(name) for name in voc.CLASSES), 0.39]
    return (Part(_ALL, VOC, "recall", _by_class("", voc.CLASSES, published, _ALL)),)


def _smoothing(benchmark: Benchmark, published: float) -> Part:
    on = _cell("With smoothing", published, _ALL, smoothing=True)
    off = _cell("Without", None, _ALL, smoothing=False)
    return Part("", benchmark, "recall", (on, off), (Claim("Smoothing helps", on, off, 0.01),))


EXPERIMENTS = (
    Experiment("II", "Table II: segment classification", _PURE, _table_2()),
    Experiment("III", "Table III: full and diagonal W", _PURE, _table_3()),
    Experiment("IV", "Table IV: localizing single objects", _RECALL, _table_4()),
    Experiment(
        "V",
        "Table V: levels of context",
        _RECALL,
        (
            _table_5(MSRC, 0.42, 0.49, 0.50, 0.54, 0.61, 0.52, 0.66, 0.70),
            _table_5(VOC, 0.23, 0.24, 0.26, 0.33, 0.29, 0.27, 0.37, 0.39),
        ),
    ),
    Experiment(
        "VI",
        "Table VI: ways to combine the kernels",
        f"On App+PI+RI. Our best single kernel is chosen on the training images. {_RECALL}",
        (_table_6(MSRC, 0.66, 0.54, 0.51, 0.36), _table_6(VOC, 0.37, 0.25, 0.25, 0.20)),
    ),
    Experiment(
        "VII",
        "Table VII: MSRC by class",
        "The published rows for App and for all cues are those of the authors' CVPR 2010 version. "
        f"The rival system that the paper quotes, with a mean of 0.68, is not rerun. {_RECALL}",
        _table_7(),
    ),
    Experiment(
        "VIII",
        "Table VIII: VOC 2007 by class",
        "Most of this row was illegible in the copy of the paper that the figures come from. "
        f"The rival systems that the paper quotes are not rerun. {_RECALL}",
        _table_8(),
    ),
    Experiment(
        "smoothing",
        "Section IV-B: smoothing",
        f"With all cues. The paper says only that omitting it costs about a point. {_RECALL}",
        (_smoothing(MSRC, 0.70), _smoothing(VOC, 0.39)),
    ),
)
