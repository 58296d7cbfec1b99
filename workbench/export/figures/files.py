"""A figure as the bytes of a file, and on disk."""

from numbers import Real
from pathlib import Path

import plotly.graph_objects as go

from workbench.base.errors import WorkbenchError
from workbench.base.output.files import write_whole
from workbench.export.figures.spec import read
from workbench.export.figures.table import figure_table
from workbench.export.tables import to_csv

WIDTHS = {"column": 89.0, "page": 183.0}
"""The widths of a journal's single column and of its whole page, in millimetres."""

_KINDS = ("svg", "pdf", "csv")
_LEAST, _MOST = 30, 2000  # millimetres
_POINTS = 72 / 25.4  # in a millimetre


def figure_file(
    figure: go.Figure | str, kind: str, width: str | float = "column", height: float | None = None
) -> bytes:
    """Make the file that `save_figure` would write. Several threads may call this at once.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure or str
        A figure, or its `to_json()`.
    kind : {"svg", "pdf", "csv"}
        The format.
    width : {"column", "page"} or float, default="column"
        89 mm, 183 mm or a number of millimetres.
    height : float, optional
        In millimetres. By default the figure is as tall as its contents need.

    Returns
    -------
    bytes
        The same for the same figure, whenever it is made.

    Raises
    ------
    WorkbenchError
        If the figure has something that can't be drawn, or its text doesn't fit in that size.

    Examples
    --------
    >>> import plotly.graph_objects as go
    >>> from workbench.export.figures import figure_file
    >>> bars = go.Figure(go.Bar(x=["sky", "cow"], y=[3, 1]))
    >>> b">cow</text>" in figure_file(bars, "svg")
    True
    """
    if kind not in _KINDS:
        raise WorkbenchError(f"kind must be one of {', '.join(_KINDS)}, not {kind!r}.")
    millimetres = WIDTHS.get(width, width) if isinstance(width, str) else width
    across = _points(millimetres, 'width must be "column", "page" or')
    down = None if height is None else _points(height, "height must be")
    if kind == "csv":
        return to_csv(figure_table(figure)).encode()
    # Matplotlib is slow to import, and most runs save no figure.
    from workbench.export.figures.drawing import printed

    return printed(read(figure), kind, across, down)


def save_figure(
    figure: go.Figure | str,
    path: str | Path,
    width: str | float = "column",
    height: float | None = None,
    overwrite: bool = False,
) -> None:
    """Save a figure for print as SVG or PDF, or save its data as CSV.

    The text stays text, at 6 to 8 points. Print has no hover, so the figure gets colour bars, a
    legend and every class's name.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure or str
        A figure, or its `to_json()`.
    path : str or Path
        Its suffix chooses the format: `.svg`, `.pdf` or `.csv`. Its folder is made if need be.
    width : {"column", "page"} or float, default="column"
        89 mm, 183 mm or a number of millimetres.
    height : float, optional
        In millimetres. By default the figure is as tall as its contents need.
    overwrite : bool, default=False
        Whether a file that is already there may be replaced.

    Raises
    ------
    WorkbenchError
        If the file exists or can't be written, the figure has something that can't be drawn, or
        its text doesn't fit in that size.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import Study
    >>> from workbench.export.figures import save_figure
    >>> from workbench.plots.confusion import confusion_figure
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "confusion.pdf")
    ...     save_figure(confusion_figure(Study("digits").run()), path)
    ...     path.read_bytes()[:4]
    b'%PDF'
    """
    target = Path(path).expanduser()
    kind = target.suffix.lower().removeprefix(".")
    if kind not in _KINDS:
        raise WorkbenchError(f"{path} must end in .svg, .pdf or .csv.")
    try:
        if target.exists() and not overwrite:
            raise WorkbenchError(f"{path} exists. Choose another name, or pass overwrite=True.")
        write_whole(target.resolve(), figure_file(figure, kind, width, height))
    except OSError as error:
        raise WorkbenchError(f"{path} can't be written: {error.strerror}.") from error


def _points(millimetres: object, demand: str) -> float:
    if not isinstance(millimetres, Real) or not _LEAST <= float(millimetres) <= _MOST:
        raise WorkbenchError(f"{demand} {_LEAST} to {_MOST:,} millimetres, not {millimetres!r}.")
    return float(millimetres) * _POINTS
