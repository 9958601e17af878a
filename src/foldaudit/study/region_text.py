"""A region as users write it: ranges of residue numbers, or a one-letter sequence."""

import re
from typing import NamedTuple

_LABEL = r"-?\d+[A-Za-z]?"
_RANGE = re.compile(rf"({_LABEL})(?:-({_LABEL}))?")
_DASH_BETWEEN_NUMBERS = re.compile(r"(?<=\w)\s*(?:[-‐-―−:]|\.\.|\bto\b)\s*")

WHOLE_CHAIN = "whole chain"


def is_whole_chain(text: str) -> bool:
    return " ".join(text.lower().replace("_", " ").split()) == WHOLE_CHAIN


class Range(NamedTuple):
    """Author numbers with their insertion codes, both ends included."""

    first: str
    last: str


def parse_region(text: str) -> str | list[Range]:
    """Return the sequence, or the ranges of "115-162", "67,71" or "60A-60I"."""
    letters = "".join(text.split())
    if letters.isascii() and letters.isalpha():
        return re.sub("[BJOUZ]", "X", letters.upper())
    parts = re.split(r"[,;+\s]+", _DASH_BETWEEN_NUMBERS.sub("-", text.strip()).strip(",; "))
    matches = [_RANGE.fullmatch(part) for part in parts]
    if not all(matches):
        raise ValueError(
            f"can't read the region '{text}'. Write residue numbers, as in \"115-162\" or "
            '"67,71", or the region\'s one-letter sequence'
        )
    return [Range(m[1].upper(), (m[2] or m[1]).upper()) for m in matches if m]


def parse_atom(text: str) -> tuple[str, str]:
    """Return the residue number and atom name in "144:CZ"; CA, given "144" alone."""
    if match := re.fullmatch(rf"({_LABEL})(?:[: ]+(\w+))?", text.strip().upper()):
        return match[1], match[2] or "CA"
    raise ValueError(
        f"can't read '{text}'. Write a residue number, or one with an atom: \"144:CZ\""
    )
