"""Reading the files that users write by hand, within a limit of size."""

import io
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit._base.limits import MAX_USER_FILE_BYTES, MEBIBYTE


def read_user_file(file: Path, limit: int = MAX_USER_FILE_BYTES) -> bytes:
    try:
        if file.stat().st_size > limit:
            raise UserError(
                f"{file}: over the limit of {limit // MEBIBYTE} MB. Is it the right file?"
            )
        return file.read_bytes()
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}. Check the path in the study") from error


def read_user_text(file: Path, limit: int = MAX_USER_FILE_BYTES) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_user_file(file, limit)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise UserError(f"{file}: not UTF-8 text. Save it as UTF-8") from error
