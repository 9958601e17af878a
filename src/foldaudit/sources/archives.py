"""The members of zip and tar archives, as streams: nothing is unpacked to disk."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from foldaudit._base.errors import BadFileError
from foldaudit._base.limits import MAX_FILE_BYTES, MAX_PACKING_RATIO
from foldaudit.structures.formats import read_unpacked, refuse_oversize

ARCHIVE_SUFFIX = r"\.(?:zip|tar|tgz|txz|tbz2?|tar\.(?:gz|bz2|xz))"
_ARCHIVE_NAME = re.compile(rf".*{ARCHIVE_SUFFIX}", re.IGNORECASE | re.DOTALL)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)
_UNSUPPORTED = (NotImplementedError, RuntimeError)  # another compression method, or a password


@dataclass(frozen=True)
class Member:
    """A file in an archive. It must be read before the next member is asked for."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None]
    is_link: bool

    def read(self, is_unpacked: bool = True) -> bytes:
        refuse_oversize(self.size)
        try:
            with self.open() or io.BytesIO() as stream:
                return read_unpacked(stream, self.name if is_unpacked else "")
        except _DAMAGE as error:
            raise BadFileError(f"damaged inside its archive ({error})") from error
        except _UNSUPPORTED as error:
            raise BadFileError("encrypted, or packed in a way that can't be read here") from error


def is_archive(name: str) -> bool:
    return _ARCHIVE_NAME.fullmatch(name) is not None


def archive_members(stream: IO[bytes], name: str) -> Iterator[Member]:
    """Yield an archive's files in stored order. Raises BadFileError where it breaks off."""
    allowance = max(MAX_PACKING_RATIO * stream.seek(0, io.SEEK_END), MAX_FILE_BYTES)
    stream.seek(0)
    is_zip = name.lower().endswith(".zip")
    try:
        for member in _zip_members(stream) if is_zip else _tar_members(stream):
            yield member
            # A zip's oversize member was refused unread; a tar's must be unpacked to get past it.
            allowance -= 0 if is_zip and member.size > MAX_FILE_BYTES else member.size
            if allowance < 0:
                raise BadFileError(f"too large: unpacks to over {MAX_PACKING_RATIO} times its size")
    except (*_DAMAGE, *_UNSUPPORTED, UnicodeError) as error:
        detail = str(error).splitlines()[0] if str(error) else "it ends early"
        raise BadFileError(
            f"a broken archive: cut off, damaged or still being written ({detail})"
        ) from error


def _zip_members(stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                name = _inside(info.filename.replace("\\", "/"))
                yield Member(name, info.file_size, partial(archive.open, info), is_link)


class _WholeHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the archive's end, and drops the rest unsaid."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_WholeHeader":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise tarfile.ReadError(str(error)) from error


def _tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:*", tarinfo=_WholeHeader) as archive:
        for info in archive:
            if info.isfile() or info.issym() or info.islnk():
                opener = partial(archive.extractfile, info)
                yield Member(_inside(info.name), info.size, opener, not info.isfile())
        # Only at the end of the stream does gzip compare its checksum.
        archive.fileobj.read(MAX_FILE_BYTES)


def _inside(name: str) -> str:
    """Keep a member's shown path below its archive's, whatever its name says."""
    parts = ("__" if part == ".." else part for part in name.split("/") if part not in ("", "."))
    return "/".join(parts).encode(errors="backslashreplace").decode()
