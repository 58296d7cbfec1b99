"""The choices that a folder's files cannot make for themselves."""

from dataclasses import dataclass

from workbench.base.arrays import plain_value
from workbench.base.errors import WorkbenchError


@dataclass(frozen=True)
class ReadOptions:
    """Plain values only, so `ReadOptions(**json.loads(json.dumps(asdict(options))))` is equal."""

    ignore_values: tuple[int | str, ...] | None = None
    """Mask values or "#rrggbb" colours that mean unlabelled.

    By default 0 and 255, or 255 alone where `classes.txt` names the values.
    """
    background_values: tuple[int | str, ...] = ()
    """Mask values or colours that are known to show none of the classes."""
    values_as_instances: bool = False
    """Read each mask value as one object of the single class "object", on a background of 0."""
    label_column: str | None = None
    """The column of a table, or the array of an .npz file, that holds the labels."""
    decimal: str | None = None
    """A table's decimal mark, "." or ",", for when its numbers don't settle that."""
    encoding: str = "utf-8-sig"
    """Of tables, class lists and split lists."""
    max_pixels: int | None = None
    max_classes: int | None = None
    max_items: int | None = None
    """Each limit defaults to its environment variable, such as `$WORKBENCH_MAX_ITEMS`."""
    confine_to: tuple[str, ...] = ()
    """Folders outside which no file is opened, by any link or name. Empty means anywhere."""

    def __post_init__(self) -> None:
        # JSON and YAML give lists, which would be unhashable; NumPy's values can't be saved.
        for name, value in vars(self).items():
            is_list = name.endswith("_values") and value is not None
            plain = tuple(map(plain_value, value)) if is_list else plain_value(value)
            object.__setattr__(self, name, plain)
        if isinstance(self.confine_to, str):
            raise WorkbenchError("confine_to takes a list of folders, not one string.")
        object.__setattr__(self, "confine_to", tuple(map(str, self.confine_to)))
        if self.decimal not in (None, ".", ","):
            raise WorkbenchError(f'The decimal mark must be "." or ",", not {self.decimal!r}.')
        try:
            "text".encode(self.encoding)
        except LookupError:
            raise WorkbenchError(f"{self.encoding!r} is not a text encoding.") from None


DEFAULT_OPTIONS = ReadOptions()
