"""Plotly's markup: a few tags and entities. Whatever else is in a text is literal."""

import html
import re
from dataclasses import dataclass, replace

from workbench.base.errors import WorkbenchError

_TAG = re.compile(r"<(/?)(br|b|strong|i|em|sub|sup|span|a|s|u)(\s[^<>]*|/)?>", re.IGNORECASE)
_COLOUR = re.compile(r"""\s*style=["']\s*color:\s*([^;"']+);?\s*["']\s*""")
# XML can't hold most of these, and no font draws them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\ufffe\uffff]")
_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Run:
    """Letters in one style. `rise` is 1 for a superscript and −1 for a subscript."""

    text: str
    bold: bool = False
    italic: bool = False
    rise: int = 0
    colour: str | None = None


Line = tuple[Run, ...]


def parsed(markup: object) -> tuple[Line, ...]:
    """The lines of a text."""
    text, lines, styles, done = str(markup), [list[Run]()], [Run("")], 0
    for tag in [*_TAG.finditer(text), None]:
        if words := text[done : tag.start() if tag else None]:
            lines[-1].append(replace(styles[-1], text=_CONTROLS.sub(" ", _unescaped(words))))
        if tag is None:
            break
        done = tag.end()
        if tag[2].lower() == "br":
            lines.append([])
        elif not tag[1]:
            styles.append(_styled(styles[-1], tag))
        elif len(styles) > 1:
            styles.pop()
    return tuple(map(tuple, lines))


def literal(text: str) -> tuple[Line, ...]:
    """A name as it is, on one line."""
    return ((Run(_CONTROLS.sub(" ", text)),),)


def plain(markup: object) -> str:
    """A text without its tags and escapes, on one line."""
    return _unescaped(_TAG.sub(lambda tag: " " * (tag[2].lower() == "br"), str(markup)))


def _unescaped(text: str) -> str:
    """Only entities with their semicolon: HTML would read the end of "R&not" as a sign."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _styled(style: Run, tag: re.Match[str]) -> Run:
    name = tag[2].lower()
    if name in ("b", "strong"):
        return replace(style, bold=True)
    if name in ("i", "em"):
        return replace(style, italic=True)
    if name in ("sub", "sup"):
        return replace(style, rise=1 if name == "sup" else -1)
    if name == "span" and (colour := _COLOUR.fullmatch(tag[3] or "")):
        return replace(style, colour=colour[1].strip())
    raise WorkbenchError(f"The figure's text has the tag {tag[0]}, which can't be printed.")
