"""File names of structures, and their bytes."""

import gzip
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO

from foldaudit._base.errors import BadFileError, UnreadableFileError
from foldaudit._base.limits import MAX_FILE_BYTES, MEBIBYTE

STRUCTURE_SUFFIX = r"\.(?:pdb\d*|ent|cif|mmcif)(?:\.gz)?"
TRAJECTORY_SUFFIX = ".xtc"
_READ_AHEAD_BYTES = 16 * MEBIBYTE
_STRUCTURE_NAME = re.compile(rf"(.*){STRUCTURE_SUFFIX}", re.IGNORECASE | re.DOTALL)


def structure_stem(name: str) -> str | None:
    """Return a PDB or mmCIF file's name without its suffixes; None for any other file."""
    match = _STRUCTURE_NAME.fullmatch(name)
    return match[1] if match else None


def bare_name(path: str) -> str:
    """Return a file's name up to its first dot; text that is no path, such as 2oug_C, as it is."""
    return Path(path).name.split(".")[0]


def is_trajectory(name: str) -> bool:
    return name.lower().endswith(TRAJECTORY_SUFFIX)


def is_model_file(name: str) -> bool:
    return structure_stem(name) is not None or is_trajectory(name)


def is_mmcif(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith("cif")


def _is_gzipped(name: str) -> bool:
    return name.lower().endswith(".gz")


def open_file(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise UnreadableFileError(error) from error


def read_ahead(path: Path) -> bool:
    """Ask the system to fetch a file while others are parsed. Tell whether it is there."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    except OSError:
        return False
    with suppress(OSError, AttributeError):  # only a hint, and not every system takes it
        os.posix_fadvise(descriptor, 0, _READ_AHEAD_BYTES, os.POSIX_FADV_WILLNEED)
    os.close(descriptor)
    return True


def read_file(path: Path) -> bytes:
    """Read a whole file from disk, as `read_unpacked` does."""
    try:
        with open_file(path) as stream:
            refuse_oversize(os.fstat(stream.fileno()).st_size)
            return read_unpacked(stream, path.name) if _is_gzipped(path.name) else stream.read()
    except OSError as error:
        raise UnreadableFileError(error) from error


def read_unpacked(stream: IO[bytes], name: str) -> bytes:
    """Read a whole file, gunzipped if its name says so, refusing one past the size limit."""
    chunks = []
    try:
        source = gzip.GzipFile(fileobj=stream) if _is_gzipped(name) else stream
        while chunk := source.read(MEBIBYTE):
            chunks.append(chunk)
            refuse_oversize((len(chunks) - 1) * MEBIBYTE + len(chunk))
    except EOFError as error:
        raise BadFileError("cut off: the compressed data ends early") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadFileError("not valid gzip data: damaged, or not compressed at all") from error
    return b"".join(chunks)


def refuse_oversize(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFileError(f"too large: over the limit of {MAX_FILE_BYTES // MEBIBYTE} MB unpacked")
