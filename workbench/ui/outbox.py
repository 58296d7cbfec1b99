"""Makes sure that the last update to a served page is sent.

Panel queues an update while the socket is busy, and marks the document for a task to send it. An
earlier task that ends just then takes the mark off, and the update waits for one that may never
follow. The names used here are Panel's private ones, so each may be missing.
"""

from typing import Any

from panel.io import document as panel_document

_send_if_marked: Any = getattr(panel_document, "_dispatch_msgs", None)


async def _send_if_queued(document: Any) -> None:
    if document in panel_document._WRITE_MSGS:
        panel_document._WRITE_BLOCK[document] = True
    await _send_if_marked(document)


def send_every_update() -> None:
    """Have Panel send whatever is queued, in every session of this process."""
    if _send_if_marked and {"_WRITE_MSGS", "_WRITE_BLOCK"} <= vars(panel_document).keys():
        vars(panel_document)["_dispatch_msgs"] = _send_if_queued
