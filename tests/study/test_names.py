"""Every view and kernel can be chosen by its name, or the message says why not."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from workbench import (
    Settings,
    Study,
    WorkbenchError,
    ablate,
    add_kernel,
    as_python,
    dataset_from_arrays,
    load_run,
    save_run,
)
from workbench.inspection.weights import kernel_totals
from workbench.study.catalog import own_kernels

LABELS = np.arange(60) % 2


def views_named(*names):
    """Only the first tells the classes apart."""
    rng = np.random.default_rng(0)
    views = {name: rng.normal(size=(60, 2)) for name in names}
    views[names[0]] += 6 * LABELS[:, None]
    return views


def study_of(*names):
    return Study(dataset_from_arrays(views_named(*names), LABELS))


@pytest.mark.parametrize("name", ["oi", "OI", "Oi", " oi", "view:oi", "app", "a,b", " ", ""])
def test_a_view_works_whatever_its_name(name, tmp_path):
    study, control = study_of(name, "noise"), study_of("plain", "noise")
    result = study.run()
    assert list(kernel_totals(result).index) == [name, "noise"]
    assert result.kernels[name] is next(iter(result.kernels.values()))
    assert not result.settings.oi
    assert np.array_equal(result.probabilities, control.run().probabilities)
    assert list(kernel_totals(study.run(kernels=[name])).index) == [name]
    assert Settings(**json.loads(json.dumps(asdict(result.settings)))) == result.settings
    for players, changes in (("groups", {}), ("kernels", {"view_kernels": "plain"})):
        found = ablate(study, players=players, **changes).importance()
        assert list(found.index) == [name, "noise"]
        assert np.array_equal(found, ablate(control, **changes).importance())
    save_run(result, tmp_path / "run")
    run = load_run(tmp_path / "run")
    assert np.array_equal(run.reopen(study).probabilities, result.probabilities)
    assert list(run.predict(views_named(name, "noise"))["predicted"]) == list(map(str, LABELS))


def test_a_view_called_oi_is_typed_and_shown_as_oi():
    study = study_of("oi", "view:oi")
    result, names = study.run(kernels=" OI"), {"dataset": study.dataset}
    assert list(kernel_totals(result).index) == ["oi"]
    assert "[oi]" in repr(result)
    exec(as_python(result), names)
    assert names["result"].settings == result.settings
    assert list(study.run(view_kernels="plain").kernels) == ["oi", "view:oi"]


def test_names_that_differ_in_case_are_told_apart_or_refused():
    catalog = study_of("Ab", "aB", " c").catalog
    assert catalog.select("aB, Ab,C") == ("Ab", "aB", " c")
    with pytest.raises(WorkbenchError, match="'Ab' or 'aB', which differ only in case"):
        catalog.select("ab")


def test_a_name_that_is_also_a_list_needs_a_list():
    catalog = study_of("a", "b", "a,b", "b,c").catalog
    assert catalog.select("b,c") == ("b,c",)
    assert catalog.select(["a,b"]) == ("a,b",)
    with pytest.raises(WorkbenchError, match="one view's name, and also a list"):
        catalog.select("a,b")


def test_two_views_of_one_name_are_refused():
    with pytest.raises(WorkbenchError, match="views share a name: 1"):
        study_of(1, "1")


@pytest.mark.parametrize(
    ("name", "group", "cause"),
    [
        ("other", "mine", "already a kernel 'mine', so no group"),
        ("other", "color", "already a kernel 'color', so no group"),
        ("other", "MINE", "already a group 'mine'. Case"),
        ("other", "App", "already a group 'app'. Case"),
        ("other", "oi", "already a group 'oi'"),
        ("Oi", None, "already a group 'oi'. Case"),
        ("ours", "app", "already a group 'ours'"),
        ("other", "Other", "differ only in case"),
        ("other", "a,b", "comma"),
        ("other ", None, "space"),
    ],
)
def test_a_kernel_cannot_clash_with_a_group(monkeypatch, name, group, cause):
    monkeypatch.setattr(own_kernels, "_added", {})
    add_kernel(np.mean, name="mine")
    add_kernel(np.mean, name="first", group="ours")
    add_kernel(np.mean, name="second", group="ours")
    with pytest.raises(WorkbenchError, match=cause):
        add_kernel(np.mean, name=name, group=group)


def test_a_kernel_does_not_take_the_title_of_another_tasks_group(monkeypatch):
    monkeypatch.setattr(own_kernels, "_added", {})
    add_kernel(np.mean, name="pmk")
    assert Study("scenes").catalog.groups["pmk"].title == "pmk"
