"""A place to drop a file. It stays in this visitor's memory, and the server enforces its limit."""

from base64 import b64decode
from collections.abc import Callable
from typing import Any, ClassVar

import param

from workbench.ui.component import Component, script
from workbench.ui.style import ASSETS, CSS


class DropZone(Component):
    """`on_file` receives a file's name and content, and `on_refusal` a message.

    With `multiple`, the files of one drop share the limit, and `on_file` receives one dict of all.
    """

    prompt = param.String("")
    accept = param.String("")
    multiple = param.Boolean(False)

    _esm = script("drop.js")
    _stylesheets: ClassVar = [CSS, (ASSETS / "drop.css").read_text("utf-8")]

    def __init__(
        self,
        on_file: Callable[..., object],
        on_refusal: Callable[[str], object],
        most_bytes: int,
        **params: Any,
    ) -> None:
        super().__init__(**{"margin": 0, "sizing_mode": "stretch_width", "height": 56} | params)
        self._on_file, self._on_refusal, self._most_bytes = on_file, on_refusal, most_bytes
        self._name, self._size, self._received = "", 0, bytearray()
        self._files: dict[str, bytes] = {}
        self._is_last = True

    def _answer(self, data: dict[str, Any]) -> None:
        if "name" in data:
            self._files = self._files if data.get("follows") else {}
            self._is_last = not (self.multiple and data.get("left"))
            self._begin(str(data["name"]), int(data["size"]))
        elif self._size and data["from"] == len(self._received):  # else an abandoned file's piece
            self._continue(b64decode(data["piece"]))

    def _begin(self, name: str, size: int) -> None:
        self._name, self._size, self._received = name, size, bytearray()
        if size <= 0:
            self._refuse("is empty.")
        elif size + sum(map(len, self._files.values())) > self._most_bytes:
            self._refuse(
                f"is over the limit of {self._most_bytes / 1e6:,.4g} MB, which the server's "
                "WORKBENCH_UPLOAD_MB sets."
            )
        else:
            self._send_msg({"from": 0})

    def _continue(self, piece: bytes) -> None:
        self._received += piece
        if not piece or len(self._received) > self._size:
            self._refuse("could not be read.")
        elif len(self._received) < self._size:
            self._send_msg({"from": len(self._received)})
        elif not self.multiple:
            self._on_file(self._name, self._end())
        else:
            self._files[self._name] = self._end(goes_on=not self._is_last)
            if self._is_last:
                files, self._files = self._files, {}
                self._on_file(files)

    def _refuse(self, cause: str) -> None:
        self._end()
        self._files = {}
        self._on_refusal(f"{self._name} {cause}")

    def _end(self, goes_on: bool = False) -> bytes:
        content, self._size, self._received = bytes(self._received), 0, bytearray()
        self._send_msg({"from": None, "next": goes_on})
        return content
