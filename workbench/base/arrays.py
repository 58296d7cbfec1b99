"""Names for arrays in annotations. Docstrings give the shapes."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]
"""Named arrays: the form in which anything fitted is cached and saved, with no pickle."""
