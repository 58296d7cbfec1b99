"""Decoding photographs. Pillow does all of it, so rotations and palettes are treated one way."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.limits import enforce, limit, refusal
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions

ImageSource = str | Path | bytes | IO[bytes]

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".pnm", ".ppm"}
    | {".tif", ".tiff", ".webp"}
)
JPEG_SUFFIXES = (".jpg", ".jpeg", ".jfif")
# Named, because some of Pillow's other formats hand the file to an outside program.
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")


def without_image_suffix(name: str) -> str:
    """`a.jpg` as `a`. Any other suffix stays, since it may be part of a stem."""
    stem, dot, suffix = name.rpartition(".")
    return stem if dot + suffix.lower() in IMAGE_SUFFIXES else name


@contextmanager
def opened_image(source: ImageSource, options: ReadOptions) -> Iterator[Image.Image]:
    """Open an image, so that a failure to decode it in the block names the file.

    Parameters
    ----------
    source : str, Path, bytes or binary file
        The image's file, or its content.
    options : ReadOptions
        Gives the limit on pixels.

    Yields
    ------
    PIL.Image.Image
        With its header read and its pixels not yet decoded.

    Raises
    ------
    WorkbenchError
        If the file is absent, damaged, of another format or over the limit.
    """
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    name = file if isinstance(file, str | Path) else getattr(file, "name", "The image")
    if Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit must not undercut ours
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, limit("pixels", options))
    try:
        with Image.open(file, formats=_FORMATS) as image:
            enforce("pixels", image.width * image.height, name, options)
            if image.format == "PNG" and image.fp:
                _verify_png(image.fp)
            yield image
    except WorkbenchError:
        raise
    except Image.DecompressionBombError:
        raise refusal("pixels", name, options) from None
    except UnidentifiedImageError:
        raise WorkbenchError(
            f"{name}: not an image in a known format ({', '.join(_FORMATS)}), or a damaged one."
        ) from None
    except Exception as error:  # Pillow's decoders share no kind of error
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise WorkbenchError(f"{name}: the image cannot be read ({cause}).") from error


def _verify_png(file: IO[bytes]) -> None:
    """Decoding skips the checksums, so a flipped bit could change a mask's labels unnoticed."""
    try:
        Image.open(file, formats=["PNG"]).verify()
    except (OSError, SyntaxError) as error:
        raise OSError("it is truncated, or fails its checksums") from error


def read_image(source: ImageSource, options: ReadOptions = DEFAULT_OPTIONS) -> Array:
    """Decode a photograph as the workbench sees it.

    It is turned upright by its EXIF tag, and transparent parts are shown on white.

    Parameters
    ----------
    source : str, Path, bytes or binary file
        A JPEG, PNG, BMP, GIF, PNM, TIFF, WebP or AVIF file, or its content.
    options : ReadOptions, optional
        Gives the limit on pixels.

    Returns
    -------
    ndarray of shape (height, width, 3)
        Red, green and blue as uint8.

    Raises
    ------
    WorkbenchError
        If the file is absent, damaged, of another format or over the limit.

    Examples
    --------
    >>> import io
    >>> from PIL import Image
    >>> from workbench.data import read_image
    >>> file = io.BytesIO()
    >>> Image.new("RGBA", (6, 4), (0, 0, 0, 0)).save(file, "PNG")
    >>> pixels = read_image(file.getvalue())
    >>> pixels.shape, pixels[0, 0].tolist()
    ((4, 6, 3), [255, 255, 255])
    """
    with opened_image(source, options) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            return np.repeat(_eight_bits(np.asarray(image))[..., None], 3, axis=2)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            return np.array(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))
        return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _eight_bits(grey: Array) -> Array:
    """Scale by the smallest usual range that holds the values: sensors often fill only 12 bits."""
    values = np.nan_to_num(grey.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    peak = float(values.max())
    white = next((top for top in (1, 255, 4095, 65535) if peak <= top), peak)
    return np.rint(values * (255 / white)).astype(np.uint8)


def upright_shape(path: Path, options: ReadOptions) -> tuple[tuple[int, int], int]:
    """The (height, width) that `read_image` gives, and the EXIF orientation, from 1 to 8."""
    with opened_image(path, options) as image:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        width, height = image.size
        # Pillow reports a TIFF's size as already turned.
        if orientation in (5, 6, 7, 8) and image.format != "TIFF":
            width, height = height, width
        return (height, width), orientation
