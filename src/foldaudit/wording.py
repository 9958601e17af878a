"""Counts and lists as they read in a sentence."""

from collections.abc import Iterable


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
