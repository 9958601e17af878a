"""The version of the lake's format. A change to it needs a migration and a frozen lake."""

from pathlib import Path

from foldaudit._base.errors import UserError

FORMAT_VERSION = 2


def refuse_newer_format(where: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise UserError(
            f"{where} has format {version}, from a newer foldaudit; this one reads up to format "
            f"{FORMAT_VERSION}. Upgrade foldaudit"
        )
