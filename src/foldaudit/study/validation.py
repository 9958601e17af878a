"""Validating what users wrote, with messages that name the key."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from foldaudit._base.errors import UserError

Model = TypeVar("Model", bound=BaseModel)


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
