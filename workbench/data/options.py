"""The choices that a folder's files cannot make for themselves."""

from dataclasses import dataclass

from workbench.base.arrays import plain_value
from workbench.base.errors import WorkbenchError


@dataclass(frozen=True)
class ReadOptions:
    """The choices that a data set's files cannot make for themselves.

    Most sets need none. They are plain values, so they can be saved as JSON with a run.

    Parameters
    ----------
    ignore_values : tuple of int or str, optional
        Mask values or "#rrggbb" colours that mean unlabelled. By default these are 0, 255 and
        65,535. With a `classes.txt`, they are those of the three that it doesn't name.
    background_values : tuple of int or str, default=()
        Mask values or colours that are known to show none of the classes.
    values_as_instances : bool, default=False
        Read each mask value as one object of the single class "object", on a background of 0.
    label_column : str, optional
        The column of a table, or the array of an .npz file, that holds the labels. By default it
        is the one with a usual name, such as "label" or "class".
    decimal : {".", ","}, optional
        A table's decimal mark, for when its numbers don't settle that.
    encoding : str, default="utf-8-sig"
        Of tables, class lists and split lists. The default is UTF-8, with or without a BOM.
    max_pixels : int, optional
        The most pixels in one image. By default `$WORKBENCH_MAX_PIXELS`, or 150,000,000.
    max_classes : int, optional
        The most classes. By default `$WORKBENCH_MAX_CLASSES`, or 2,000.
    max_items : int, optional
        The most photographs or rows. By default `$WORKBENCH_MAX_ITEMS`, or 200,000.
    confine_to : tuple of str, default=()
        Folders outside which no file is opened, by any link or name. Empty means anywhere.
    ignore_instances : bool, default=False
        Leave a folder `instances/` beside the masks unread. An object is then a connected region
        of one class, as it is without that folder.

    Raises
    ------
    WorkbenchError
        If `decimal` or `encoding` is unknown, or `confine_to` is one string.

    Examples
    --------
    In this table 1.250 could be one and a quarter, or over a thousand.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.data import ReadOptions, load_dataset
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "size.csv").write_text("mass;species\\n1.250;oak\\n900;elm")
    ...     trees = load_dataset(folder, ReadOptions(label_column="species", decimal=","))
    >>> trees.views["size"].values.tolist()
    [[1250.0], [900.0]]
    """

    ignore_values: tuple[int | str, ...] | None = None
    background_values: tuple[int | str, ...] = ()
    values_as_instances: bool = False
    label_column: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    max_pixels: int | None = None
    max_classes: int | None = None
    max_items: int | None = None
    confine_to: tuple[str, ...] = ()
    ignore_instances: bool = False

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
