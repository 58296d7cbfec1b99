import asyncio
import importlib
import pkgutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from tornado.ioloop import IOLoop

import workbench.ui
from workbench.ui.jobs import Job


def test_background_work_touches_a_page_only_from_its_own_thread(monkeypatch):
    """Bokeh loses a callback that another thread adds while a hold on the document ends."""
    threads, heard = set(), []

    async def serve():
        application = SimpleNamespace(io_loop=IOLoop.current())
        session = SimpleNamespace(server_context=SimpleNamespace(application_context=application))
        document, done = Document(), asyncio.Event()

        def next_tick(callback):
            threads.add(threading.current_thread())
            application.io_loop.add_callback(callback)

        document._session_context, document.add_next_tick_callback = lambda: session, next_tick
        monkeypatch.setitem(pn.state._loaded, document, True)
        with set_curdoc(document):
            job = Job()
        job.submit(lambda ticket: ticket.partial(1), lambda _: done.set(), on_partial=heard.append)
        await asyncio.wait_for(done.wait(), 60)

    asyncio.run(serve())
    assert (threads, heard) == ({threading.current_thread()}, [1])


def test_every_component_exists_before_any_page_is_loaded():
    for module in pkgutil.walk_packages(workbench.ui.__path__, "workbench.ui."):
        if module.name != "workbench.ui.notebook":  # it restyles Plotly
            importlib.import_module(module.name)
    script = (
        "import workbench.ui.workbench, param, panel.custom as custom;"
        "print(*(each.__name__ for each in param.descendents(custom.JSComponent, concrete=False)))"
    )
    early = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    known = param.descendents(JSComponent, concrete=False)
    ours = {each.__name__ for each in known if each.__module__.startswith("workbench.")}
    assert "DropZone" in ours
    assert ours <= set(early.split())
