"""A project's classes: the source's, with those added, renamed and removed since."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.data.dataset import BACKGROUND, VOID
from workbench.data.project.history import Edit

NO_CLASS = {VOID: "void", BACKGROUND: "background"}
"""The ids of the labels that aren't classes."""
SOURCE = "source:"
"""With its name there, the id of one of the source's classes."""


@dataclass(frozen=True)
class Classes:
    """The log knows a class by an id, which stays the same when its name or position changes."""

    names: tuple[str, ...]
    labels: dict[str, int]
    """By id. A removed class has VOID, and one that the source has lost is absent."""
    of_source: tuple[int, ...]
    """The label that each of the source's classes has now."""

    @classmethod
    def of(cls, source: Sequence[str], has_background: bool, edits: Iterable[Edit]) -> "Classes":
        """Classes that come to share a name, as when the source gains an added one, are one."""
        named = {SOURCE + name: name for name in source}
        removed: set[str] = set()
        for edit in edits:
            if edit.op == "remove":
                removed.update(edit.classes if edit.in_force else ())
            else:
                named |= {
                    key: edit.name for key in edit.classes if edit.op == "add" or key in named
                }
        places: dict[str, int] = {}
        labels = {
            key: VOID if key in removed else places.setdefault(name, len(places))
            for key, name in named.items()
        }
        labels[NO_CLASS[VOID]] = VOID
        if has_background:
            labels[NO_CLASS[BACKGROUND]] = BACKGROUND
        return cls(tuple(places), labels, tuple(labels[SOURCE + name] for name in source))

    @property
    def renumbers_source(self) -> bool:
        """Whether any of the source's labels has become another."""
        return self.of_source != tuple(range(len(self.of_source)))

    def given_by(self, edit: Edit) -> int | None:
        """The label that an edit of an item gives, unless the source has lost that class."""
        return BACKGROUND if edit.op == "remove_box" else self.labels.get(edit.classes[0])

    def ids(self, label: int) -> list[str]:
        """The ids that stand for a class."""
        return [key for key, each in self.labels.items() if each == label]
