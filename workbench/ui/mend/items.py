"""Classified images and a table's rows, each with its label, its suggestion and the choices."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import ImageSet, SceneSet, ViewSet
from workbench.data.names import plain
from workbench.experiments.doubts import ItemDoubts
from workbench.experiments.doubts.telling import Telling, telling_values
from workbench.persistence.projects import Project
from workbench.ui.markup import button, segmented, select, tag
from workbench.ui.mend.listing import Details, Listing, by_name, keep_button, place_in
from workbench.ui.mend.pictures import item_picture

_FIND = "Find by name"
_TELLING = "Telling values, and the classes' means"
_TELLING_HELP = (
    "The row's values that speak most against its label, each with its mean in the two classes. "
    "For a category, it is the share of rows that have it."
)


class ItemList(Listing):
    """Before there are doubts, it lists every item, so that any can be found and relabelled."""

    page_size = 10

    def __init__(self, project: Project, author: str) -> None:
        super().__init__(project, author)
        self.doubts: ItemDoubts | None = None
        self.only, self.sought = "all", ""
        self._names = [plain(name) for name in self._now().item_names]

    def take(self, doubts: ItemDoubts | None) -> None:
        """Start on a new list."""
        self.doubts, self.details = doubts, {}
        if doubts is None:
            self.narrow(only="all", side=None, label=None)
        else:
            self.narrow(only="doubted")

    def actions(self) -> dict[str, Callable[..., object]]:
        return super().actions() | {
            "only": lambda only: self.narrow(only=only, sought=""),
            "find": lambda sought: self.narrow(sought=str(sought).strip()),
            "keep": self._keep,
        }

    def edits(self) -> dict[str, Callable[..., object]]:
        """The actions that change a label."""
        project, author = self.project, self.author
        return {
            "accept": self._accept,
            "relabel": lambda item, label: project.relabel(int(item), label, author=author),
            "revert": lambda item: project.revert(item, author=author),
            "undo": lambda _: self._turn_to(project.undo(author)),
            "redo": lambda _: self._turn_to(project.redo(author)),
        }

    def draw(self) -> tuple[Any, Details]:
        """The tools and this page, and the details that belong on it."""
        project, now = self.project, self._now()
        edited = set(project.edited)
        shown, pager = self.paged(self._entries(now, edited))
        doubts, wanted = self.doubts, {}
        choices = {"edited": f"Edited ({len(edited):,})", "all": "All"}
        find = {"placeholder": _FIND, "aria_label": _FIND, "data_change": "find"}
        tools = tag(
            "header",
            segmented(
                "only",
                choices if doubts is None else {"doubted": "Doubted"} | choices,
                None if self.sought else self.only,
            ),
            self.filters(() if doubts is None else doubts.sides, now.classes),
            tag("input", type="text", value=self.sought, **find),
            button("Undo", "undo", disabled=not project.can_undo(self.author)),
            button("Redo", "redo", disabled=not project.can_redo(self.author)),
            pager,
        )
        entries = []
        for item in shown:
            key, wanted[key] = self._detail(now, item)
            draw = self._card if now.photos else self._row
            entries.append(draw(item, int(now.labels[item]), item in edited, self.details.get(key)))
        if not entries:
            body = tag("p.empty", self._why_empty())
        elif now.photos:
            body = tag("div.cards", entries)
        else:
            body = tag("div.rows", self._titles(), entries)
        return (tools, body), wanted

    def _now(self) -> ImageSet | ViewSet:
        dataset = self.project.dataset()
        assert not isinstance(dataset, SceneSet)
        return dataset

    def _entries(self, now: ImageSet | ViewSet, edited: set[int]) -> Array:
        doubts = self.doubts
        order = np.arange(len(now)) if doubts is None else doubts.order
        if sought := plain(self.sought).casefold():
            found = [item for item in order.tolist() if sought in self._names[item].casefold()]
            return np.array(sorted(found, key=lambda n: self._names[n].casefold() != sought), int)
        # The labels as they were judged, so that mending one doesn't take it off the page.
        labels = now.labels if doubts is None else doubts.dataset.labels
        passes = self.matching(None if doubts is None else doubts.sides, labels)
        if self.only == "edited":
            passes &= np.isin(np.arange(len(now)), list(edited))
        elif self.only == "doubted" and doubts is not None:
            passes &= doubts.suggested != labels
        return order[passes[order]]

    def _why_empty(self) -> str:
        if self.sought:
            return f"No name has “{self.sought}” in it."
        if self.side is not None or self.label is not None:
            return "Nothing matches."
        return "No label has been edited." if self.only == "edited" else "No label is doubted."

    def _accept(self, item: int) -> None:
        if self.doubts is None:
            raise WorkbenchError("There is no suggestion yet.")
        suggested = self.doubts.suggested[place_in(item, len(self._names))]
        self.project.relabel(item, int(suggested), author=self.author)

    def _keep(self, item: int) -> None:
        label = int(self._now().labels[place_in(item, len(self._names))])
        self.project.keep(item, label, is_right=not self._is_kept(item, label))

    def _is_kept(self, item: int, label: int) -> bool:
        return (item, label, None) in self.project.kept

    def _turn_to(self, item: int | None) -> None:
        """An edit that is undone may lie on another page."""
        entries = self._entries(self._now(), set(self.project.edited))
        if len(places := np.flatnonzero(entries == item)):
            self.page = int(places[0]) // self.page_size

    def _detail(self, now: ImageSet | ViewSet, item: int) -> tuple[Hashable, Callable[[], Any]]:
        if now.photos:
            return item, partial(item_picture, now.photos[item])
        if (classes := self._rivals(item)) is None:
            return item, list
        assert self.doubts is not None
        assert isinstance(self.doubts.dataset, ViewSet)
        return item, partial(telling_values, self.doubts.dataset, item, *classes)

    def _rivals(self, item: int) -> tuple[int, int] | None:
        """The label that was judged, and the most probable of the other classes."""
        if self.doubts is None or np.isnan(self.doubts.doubt[item]):
            return None
        label = int(self.doubts.dataset.labels[item])
        best = np.argsort(-self.doubts.probabilities[item], kind="stable")[:2].tolist()
        return label, next(each for each in best if each != label)

    def _card(self, item: int, label: int, is_edited: bool, picture: str | None) -> Markup:
        return tag(
            f"article.entry.{self._status(item, label, is_edited)}",
            tag("div.picture", picture and tag("img", src=picture, alt="")),
            self._name(item),
            tag("div.line", tag("span.key", "Label"), self._label(item, label)),
            tag("div.line", tag("span.key", "Model"), self._verdict(item)),
            self._choices(item, label, is_edited),
            data_item=item,
        )

    def _titles(self) -> Markup:
        telling = tag("h3", self.doubts is not None and _TELLING, title=_TELLING_HELP)
        model = tag("h3", self.doubts is not None and "Model")
        return tag("div.titled", tag("h3", "Row"), telling, tag("h3", "Label"), model, tag("i"))

    def _row(self, item: int, label: int, is_edited: bool, values: list[Telling] | None) -> Markup:
        return tag(
            f"article.entry.{self._status(item, label, is_edited)}",
            self._name(item),
            tag("div.telling", [self._telling(item, each) for each in values or ()]),
            self._label(item, label),
            self._verdict(item),
            self._choices(item, label, is_edited),
            data_item=item,
        )

    def _telling(self, item: int, value: Telling) -> Markup:
        label, rival = (self.project.classes[each] for each in self._rivals(item) or ())
        usual = f"{value.in_label} in “{label}”", f"{value.in_rival} in “{rival}”"
        return tag(
            "div",
            tag("div.line", tag("span.clipped", value.name), tag("b.clipped", value.value)),
            tag("div.muted.clipped", ", ".join(usual)),
            title="\n".join([f"{value.name} {value.value}", *usual]),
        )

    def _status(self, item: int, label: int, is_edited: bool) -> str:
        return "mended" if is_edited else "kept" if self._is_kept(item, label) else ""

    def _name(self, item: int) -> Markup:
        name, side = self._names[item], self.doubts and self.doubts.sides[item]
        brief = name.rpartition("/")[2] if self.project.source.photos else name
        shown = tag("span.clipped", brief, title=name)
        return tag("div.line.name", shown, side and tag(f"span.side.{side}", side))

    def _label(self, item: int, label: int) -> Markup:
        title = f"Label of {self._names[item]}"
        return select("relabel", by_name(self.project.classes), label, name=item, aria_label=title)

    def _verdict(self, item: int) -> Markup:
        if self.doubts is None or np.isnan(self.doubts.doubt[item]):
            return tag("div.verdict.muted", "not judged")
        suggested = int(self.doubts.suggested[item])
        share = f"{self.doubts.probabilities[item, suggested]:.0%}"
        title = f"It gives the label that it judged {1 - self.doubts.doubt[item]:.1%}."
        return tag("div.verdict.line", self.class_name(suggested), tag("b", share, title=title))

    def _choices(self, item: int, label: int, is_edited: bool) -> Markup:
        if is_edited:
            source = self.project.source
            assert not isinstance(source, SceneSet)
            was = f"✓ was {source.classes[source.labels[item]]}"
            said = tag("span.good.clipped", was, title=was)
            return tag("div.line.choices", said, button("Revert", "revert", item, "quiet"))
        if self.doubts is None or self.doubts.suggested[item] == label:
            return tag("div.line.choices")
        return tag(
            "div.line.choices",
            button("Accept", "accept", item, "accept", title="Take the model's class"),
            keep_button(item, self._is_kept(item, label)),
        )
