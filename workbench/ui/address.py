"""The data set and the settings in the page's address, so that a link opens the same run."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import panel as pn

from workbench.study import Settings, Study
from workbench.study.comparison import changes_from_preset
from workbench.study.settings import OPTIONS
from workbench.ui.state import State


def query_of(study: Study, settings: Settings) -> str:
    """The data set, and only those settings that differ from its preset."""
    changes = changes_from_preset(study, settings)
    if "kernels" in changes:
        changes["kernels"] = study.shorten(settings)
        # A name may hold a comma, and then each kernel gets an entry of its own.
        if not any("," in name for name in study.catalog.specs):
            changes["kernels"] = ",".join(changes["kernels"])
    return "?" + urlencode({"data": study.origin} | changes, doseq=True, safe=",/")


def asked_for(query: Mapping[str, list[str]]) -> dict[str, Any]:
    """The arguments of `Workbench` in a parsed query. Other parameters are someone else's."""
    known = {name: values for name, values in query.items() if name in (*OPTIONS, "data", "preset")}
    several = len(known.get("kernels", ())) > 1
    return {
        name: each if name == "kernels" and several else each[-1] for name, each in known.items()
    }


def visitor_asks_for() -> dict[str, Any]:
    arguments = pn.state.session_args.items()
    return asked_for(
        {name: [each.decode(errors="replace") for each in all] for name, all in arguments}
    )


def keep_address(state: State) -> None:
    """Rewrite the address whenever a run settles."""
    location = pn.state.location

    def write() -> None:
        result = state.settled
        if location is not None and result is not None and result.study.origin is not None:
            location.search = query_of(result.study, result.settings)

    state.follow(write, "settled")
