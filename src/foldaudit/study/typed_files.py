"""Reading and validating the files that users write by hand."""

import io
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from foldaudit.errors import UserError
from foldaudit.limits import MAX_TYPED_FILE_BYTES, MEBIBYTE

Model = TypeVar("Model", bound=BaseModel)


def read_typed_file(file: Path, limit: int = MAX_TYPED_FILE_BYTES) -> bytes:
    try:
        if file.stat().st_size > limit:
            raise UserError(
                f"{file}: over the limit of {limit // MEBIBYTE} MB. Is it the right file?"
            )
        return file.read_bytes()
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}. Check the path in the study") from error


def read_typed_text(file: Path, limit: int = MAX_TYPED_FILE_BYTES) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_typed_file(file, limit)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise UserError(f"{file}: not UTF-8 text. Save it as UTF-8") from error


def validated(model: type[Model], document: dict[str, Any], where: str) -> Model:
    """Validate a section, turning each complaint into a line that names its key."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        lines = (f"{where}: {_explain(details)}" for details in error.errors())
        raise UserError("\n".join(lines)) from None


def _explain(details: ErrorDetails) -> str:
    key = "".join(
        f" entry {part + 1}" if isinstance(part, int) else f".{part}" for part in details["loc"]
    ).lstrip(".")
    cause = details["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if details["type"] == "missing":
        cause = "this key is missing"
    elif details["type"] in ("model_type", "dict_type"):
        cause = "should be a section, or { key = value, ... }"
    return f"{key}: {cause}" if key else cause
