"""A box for a folder on the server, with its button and a line that says how it went."""

from collections.abc import Callable

from workbench.ui.markup import button, tag
from workbench.ui.panes import HtmlPane


class FolderBox:
    def __init__(self, verb: str, hint: str, act: Callable[[str], object], usable: bool) -> None:
        self._verb, self._hint, self._usable, self._typed = verb, hint, usable, ""
        self.pane = HtmlPane({"type": self._type, "enter": act, "go": lambda _: act(self._typed)})
        self.say("")

    def say(self, words: str, tone: str = "muted") -> None:
        """`tone` is muted, good or bad."""
        box = tag(
            "input",
            type="text",
            value=self._typed,
            placeholder=self._hint,
            aria_label=self._hint,
            data_change="type",
            data_enter="enter",
            style="flex:1",
        )
        line = self._usable and tag("div.line", box, button(self._verb, "go"))
        note = bool(words) and tag(f"p.{tone}", words, role="status", style="margin-top:6px")
        self.pane.show(line, note, view=self._verb.lower(), tone=tone)

    def complain(self, words: str) -> None:
        self.say(words, "bad")

    def _type(self, typed: str) -> None:
        self._typed = typed
