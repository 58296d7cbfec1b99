import asyncio
from types import SimpleNamespace

import pytest
from bokeh.document import Document
from panel.io.document import extra_socket_handlers, schedule_write_events

from workbench.ui.outbox import send_every_update


class Connection:
    _socket = SimpleNamespace()
    protocol = SimpleNamespace(create=lambda _, events: events)


@pytest.mark.parametrize("turns", range(8))
def test_an_update_is_sent_whenever_it_follows_another(turns, monkeypatch):
    """Panel alone leaves the second unsent when it comes three turns of the loop later."""
    sent, document, connections = [], Document(), [Connection()]

    def write(_, msg):
        sent.append(msg)
        return [asyncio.ensure_future(asyncio.sleep(0))]

    async def serve():
        schedule_write_events(document, connections, "progress")
        for _ in range(turns):
            await asyncio.sleep(0)
        schedule_write_events(document, connections, "scores")
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.gather(*others)

    monkeypatch.setitem(extra_socket_handlers, SimpleNamespace, write)
    send_every_update()
    asyncio.run(serve())
    assert sent == ["progress", "scores"]
