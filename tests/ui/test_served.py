import asyncio
import gc
import sys

import panel as pn
import pytest
from panel.io import reload
from tornado.websocket import WebSocketClosedError

from workbench.ui import served


@pytest.mark.parametrize(("error", "logged"), [(WebSocketClosedError, False), (KeyError, True)])
def test_a_tab_closed_in_mid_message_is_no_fault(caplog, error, logged):
    served.hush_closed_tabs()

    async def drop_a_message():
        asyncio.get_running_loop().create_future().set_exception(error())
        gc.collect()

    asyncio.run(drop_a_message())
    assert ("never retrieved" in caplog.text) == logged


def _make_a_page_while_imports_fail(monkeypatch):
    """Whichever module Panel looks at first, the other is gone when its turn comes."""

    class Leaving:
        @property
        def __spec__(self):
            for name in ("first_plugin", "second_plugin"):
                sys.modules.pop(name, None)

    with monkeypatch.context() as patch, reload.record_modules():
        patch.setattr(sys, "modules", dict(sys.modules))
        sys.modules.update(first_plugin=Leaving(), second_plugin=Leaving())


def test_an_import_that_fails_in_a_job_does_not_fail_the_request(monkeypatch):
    monkeypatch.setattr(reload, "IGNORED_MODULES", [])
    with pytest.raises(KeyError, match="_plugin"):
        _make_a_page_while_imports_fail(monkeypatch)
    served.allow_imports_in_threads()
    _make_a_page_while_imports_fail(monkeypatch)


def test_changed_code_is_still_reloaded_for_developers(monkeypatch):
    monkeypatch.setattr(reload, "IGNORED_MODULES", ["panel."])
    with pn.config.set(autoreload=True):
        served.allow_imports_in_threads()
    assert reload.IGNORED_MODULES == ["panel."]
