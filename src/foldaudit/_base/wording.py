"""Counts, lists and names, as they are shown."""

import re
from collections.abc import Iterable

_LONGEST_NAME = 48


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """Return "1 model" or "1,200 models"."""
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def number(count: float) -> str:
    """Write a count, which is fractional where the chains of a complex disagree."""
    return f"{count:,.1f}".removesuffix(".0")


def listed(names: Iterable[str], most: int = 6) -> str:
    """Join the first few names, and count the rest."""
    every = list(names)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def safe_file_name(text: str) -> str:
    """Turn a name into one that every file system and shell takes as it is."""
    return re.sub(r"^[.-]|[^\w.-]", "_", text)[:_LONGEST_NAME]
