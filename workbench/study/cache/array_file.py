"""Named arrays in one checksummed file that can be memory-mapped, as `.npz` can't.

The file holds the arrays' bytes, each aligned; a JSON table of their names, types, shapes and
offsets; the table's length; and a CRC-32 of all that.
"""

import json
import struct
import zlib
from math import prod
from pathlib import Path
from typing import BinaryIO

import numpy as np

from workbench.base.arrays import Arrays

_ALIGNMENT = 64


class DamagedFile(Exception):
    """The file is not what was written."""


def write_arrays(file: BinaryIO, arrays: Arrays) -> None:
    table, checksum = [], 0

    def put(data: bytes | memoryview) -> None:
        nonlocal checksum
        file.write(data)
        checksum = zlib.crc32(data, checksum)

    for name, array in arrays.items():
        put(bytes(-file.tell() % _ALIGNMENT))
        table.append((name, array.dtype.str, array.shape, file.tell()))
        put(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    listing = json.dumps(table).encode()
    put(listing + struct.pack("<Q", len(listing)))
    file.write(struct.pack("<I", checksum))


def map_arrays(path: Path) -> Arrays:
    """Read-only views of the file, which processes and visitors share through the system."""
    if path.stat().st_size < 12:
        raise DamagedFile(path)
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    length, checksum = struct.unpack("<QI", content[-12:].tobytes())
    if zlib.crc32(content[:-4].data) != checksum:
        raise DamagedFile(path)
    table = json.loads(content[-12 - length : -12].tobytes())
    return {
        name: content[offset:][: prod(shape) * np.dtype(kind).itemsize].view(kind).reshape(shape)
        for name, kind, shape, offset in table
    }
