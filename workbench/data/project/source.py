"""The data that a project labels, and which of its items an edit was made on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np

from workbench.data.dataset import Dataset, View, ViewSet
from workbench.data.options import ReadOptions
from workbench.data.project.header import Header, check_source, with_limits
from workbench.data.project.history import ItemKey
from workbench.data.project.photographs import read_photographs

Load = Callable[[str | Path, ReadOptions], Dataset]


class Source:
    """A project's source, as it is now."""

    def __init__(self, header: Header, folder: Path, limits: ReadOptions, load: Load) -> None:
        check_source(header, folder, limits)
        self.unlabelled, options = header.unlabelled, with_limits(header.options, limits)
        self.dataset: Dataset
        self.names: Sequence[str]
        if header.unlabelled:
            self.dataset, self.names = read_photographs(Path(header.source), options)
        else:
            self.dataset = load(header.source, options)
            self.names = self.dataset.item_names
        self._named = {name: item for item, name in enumerate(self.names)}

    def key_of(self, item: int) -> ItemKey:
        """What an edit of this item is filed under."""
        content = self._content(item)
        return ItemKey(self.names[item], content, len(self._by_content[content]) > 1)

    def find(self, key: ItemKey) -> int | None:
        """The item with that name and content, or else the only one with that content."""
        item = self._named.get(key.name)
        if item is not None and self._content(item) == key.content:
            return item
        alike = self._by_content.get(key.content, [])
        return alike[0] if len(alike) == 1 and not key.has_twin else None

    def why_not_found(self, key: ItemKey) -> str:
        """What has become of an item that `find` can't find."""
        if key.content in self._by_content:
            return "can't be told from an identical item"
        return "has changed" if key.name in self._named else "is missing"

    @cached_property
    def _by_content(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for item in range(len(self.dataset)):
            found[self._content(item)].append(item)
        return dict(found)

    def _content(self, item: int) -> str:
        if not isinstance(self.dataset, ViewSet):
            return self.dataset.photos[item].pixel_fingerprint[:32]
        views = sorted(self.dataset.views.items())
        parts = (part for _, view in views for part in _row(view, item))
        return sha256(b"|".join(parts)).hexdigest()[:32]


def _row(view: View, item: int) -> Iterator[bytes]:
    """An item's values, in a form that doesn't depend on the order of the items."""
    values = view.values
    if isinstance(values, np.ndarray):
        row = values[item].astype("<f8")
    else:
        own = slice(*values.indptr[item : item + 2])
        row = np.append(values.indices[own], values.data[own]).astype("<f8")
    for column, names in view.categories.items():
        yield b"" if np.isnan(row[column]) else ascii(names[int(row[column])]).encode()
        row[column] = 0
    yield (np.sort(row) if view.similarity == "precomputed" else row).tobytes()
