"""Where the traces lie in their axes' units: categories numbered, and bars and areas stacked."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.export.figures.spec import OTHER, Part, Spec, along, error_ends, has_words, is_array
from workbench.export.figures.vocabulary import unprintable

_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.+Z-]+)?")


def resolved(spec: Spec) -> Spec:
    """A figure of numbers alone. A trace's `spans` has the two ends of its marks along each axis.

    Those of a heatmap are its cells' edges.
    """
    spec = Spec([dict(trace) for trace in spec.traces], dict(spec.layout))
    for name in {trace[f"{letter}axis"] for trace in spec.traces for letter in "xy"}:
        _number(spec, name)
    groups = defaultdict(list)
    for trace in spec.traces:
        trace["spans"] = {letter: (trace[letter],) * 2 for letter in "xy"}
        panel = trace["xaxis"], trace["yaxis"]
        if trace["type"] == "heatmap":
            for letter, count in zip("yx", trace["z"].shape, strict=True):
                edges = _edges(trace[letter], count)
                trace["spans"][letter] = edges[:-1], edges[1:]
        elif trace["type"] == "bar":
            groups["bar", panel, along(trace)].append(trace)
        elif trace.get("stackgroup"):
            groups["area", panel, trace["stackgroup"]].append(trace)
    for (kind, _, _), traces in groups.items():
        if kind == "bar":
            _arrange(traces, spec.layout)
        else:
            _stack(traces)
    return spec


def extent(trace: Part, letter: str) -> Array:
    """Every value that a trace reaches along an axis."""
    values = np.concatenate([*trace["spans"][letter], *(error_ends(trace, letter) or ())])
    return values[np.isfinite(values)]


def turned(spec: Spec) -> Spec:
    """A figure of one panel with its axes exchanged, and what ran across running down."""

    def turn(part: Part) -> Part:
        swapped = {re.sub(r"^[xy](?=gap|$)|(?<=error_)[xy]", _other, k): v for k, v in part.items()}
        if "z" in part:
            swapped["z"] = part["z"].T
            if is_array(part.get("text")):
                swapped["text"] = np.array(part["text"], object).T
        elif part["type"] == "bar":
            swapped["orientation"] = "h" if along(part) == "y" else "v"
        if isinstance(meta := part.get("meta"), dict):
            swapped["meta"] = meta | {"rows": meta.get("columns"), "columns": meta.get("rows")}
        return swapped | {"spans": {OTHER[k]: v for k, v in part["spans"].items()}}

    across, down = dict(spec.axis("y")), dict(spec.axis("x"))
    across |= {"range": sorted(across["range"])} if "range" in across else {"autorange": True}
    down |= {"range": down["range"][::-1]} if "range" in down else {"autorange": "reversed"}
    return Spec([*map(turn, spec.traces)], spec.layout | {"xaxis": across, "yaxis": down})


def can_turn(spec: Spec) -> bool:
    """Whether the figure is one panel of bars, dots or cells, with nothing placed on it."""
    is_bare = not any(spec.layout[key] for key in ("annotations", "shapes", "images"))
    return is_bare and all(
        (trace["xaxis"], trace["yaxis"]) == ("x", "y")
        and (trace["type"] in ("bar", "heatmap") or trace.get("mode") == "markers")
        for trace in spec.traces
    )


def _other(letter: re.Match[str]) -> str:
    return OTHER[letter[0]]


def _number(spec: Spec, name: str) -> None:
    letter, axis, traces = name[0], spec.axis(name), spec.on(name)
    if axis.get("type") != "category" and not any(has_words(each[letter]) for each in traces):
        for trace in traces:
            trace[letter] = np.asarray(trace[letter], float)
        return
    values: list[Any] = [each for trace in traces for each in trace[letter] if each is not None]
    if any(isinstance(each, list) for each in values):
        raise unprintable("an axis with several levels of categories")
    if axis.get("type") != "category" and all(_DATE.fullmatch(str(each)) for each in values):
        raise unprintable("an axis of dates")
    order = dict.fromkeys([*axis.get("categoryarray", ()), *values])
    places = {category: place for place, category in enumerate(order)}
    for trace in traces:
        trace[letter] = np.array([places.get(each) for each in trace[letter]], float)
    ticks = axis.get("tickvals", list(places))
    spec.layout[f"{letter}axis{name[1:]}"] = axis | {
        "tickvals": [places.get(each, each) for each in ticks],
        "ticktext": axis.get("ticktext", ticks),
        "categories": places,
        "showgrid": False,
    }


def _edges(places: Array, count: int) -> Array:
    if len(places) > count:
        return places[: count + 1]
    if len(places) < count:
        raise unprintable("a heatmap with fewer coordinates than cells")
    steps = np.diff(places) if count > 1 else np.ones(1)
    return np.r_[places - np.r_[steps[0], steps][:count] / 2, places[-1:] + steps[-1] / 2]


def _arrange(traces: list[Part], layout: Part) -> None:
    value = along(traces[0])
    place, mode = OTHER[value], layout.get("barmode", "group")
    places = np.unique(np.concatenate([trace[place] for trace in traces]))
    steps = np.diff(places[np.isfinite(places)])
    room = (steps.min() if len(steps) else 1) * (1 - layout.get("bargap", 0.2))
    lanes = [trace.get("offsetgroup") or number for number, trace in enumerate(traces)]
    is_shared = mode == "group" and len(places) < sum(len(trace[place]) for trace in traces)
    order = list(dict.fromkeys(lanes))
    reached: dict[tuple[float, bool], float] = defaultdict(float)
    for trace, lane in zip(traces, lanes, strict=True):
        share = room / len(order) if is_shared else room
        width = np.asarray(trace.get("width", share), float)
        shift = (order.index(lane) - (len(order) - 1) / 2) * share if is_shared else 0
        start = trace[place] + trace.get("offset", shift - width / 2)
        lengths = trace[value]
        base = np.resize(np.asarray(trace.get("base", 0), float), len(lengths))
        if mode in ("stack", "relative") and "base" not in trace:
            for index, length in enumerate(np.nan_to_num(lengths)):
                pile = trace[place][index], mode == "relative" and length < 0
                base[index] = reached[pile]
                reached[pile] += length
        trace["spans"] = {place: (start, start + width), value: (base, base + lengths)}
        # Error bars stand on the bars' ends, while texts still tell their lengths.
        trace |= {place: start + width / 2, value: base + lengths, "lengths": lengths}


def _stack(traces: list[Part]) -> None:
    below = np.zeros(len(traces[0]["x"]))
    for trace in traces:
        if along(trace) == "x" or not np.array_equal(trace["x"], traces[0]["x"]):
            raise unprintable("stacked areas that don't share their x")
        trace["y"] = below + np.nan_to_num(trace["y"])
        trace["spans"]["y"], below = (below, trace["y"]), trace["y"]
