import asyncio
import gc

import pytest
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
