"""For tests that work a table's run out by hand, and so need to know its kernels and its C."""

from dataclasses import replace

from workbench import Study


def plain_study(dataset):
    """As on `digits`: one kernel a view, nothing tuned and no class favoured."""
    return Study(replace(dataset, format="built-in", name=f"plain {dataset.name}"))
