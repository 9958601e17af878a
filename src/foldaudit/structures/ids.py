"""PDB ids, short and extended, as people and archives spell them."""

import re

_ID = r"(?:pdb_(?P<extended>[0-9a-z]{8})|(?P<short>[0-9][0-9a-z]{3}))"
_ID_AND_CHAIN = re.compile(rf"{_ID}(?:[_.: -]?(?P<chain>[0-9a-z]{{1,4}}))?", re.IGNORECASE)
_ENTRY_STEM = re.compile(rf"(?:pdb(?=[0-9]))?{_ID}", re.IGNORECASE)
_LEADING_ID = re.compile(rf"{_ENTRY_STEM.pattern}(?![0-9a-z])", re.IGNORECASE)
_SHORT_PREFIX = "0000"


def split_chain_id(text: str) -> tuple[str, str | None] | None:
    """Split "1H38_D", "1h38D" or "pdb_00001h38" into id and chain; None if it is no id.

    The id comes back in lower case, and short where a short form exists. Chains keep their case.
    """
    match = _ID_AND_CHAIN.fullmatch(text.strip())
    return (_display_id(match), match["chain"]) if match else None


def entry_id(stem: str) -> str | None:
    """Return the id of a whole entry's file, such as 1abc, pdb1abc or pdb_00001abc."""
    match = _ENTRY_STEM.fullmatch(stem)
    return _display_id(match) if match else None


def leading_id(stem: str) -> str | None:
    """Return the id that starts a file's name, as in 1HTZ_TEM-52 or 2qkeE."""
    match = _LEADING_ID.match(stem) or _ID_AND_CHAIN.fullmatch(stem)
    # A name that starts with four digits is more often a counter or a year than an entry.
    return _display_id(match) if match and not _display_id(match).isdigit() else entry_id(stem)


def archive_id(pdb_id: str) -> str:
    """Spell an id as RCSB's services do: short ones in upper case."""
    return pdb_id if pdb_id.startswith("pdb_") else pdb_id.upper()


def _display_id(match: re.Match[str]) -> str:
    digits = (match["extended"] or _SHORT_PREFIX + match["short"]).lower()
    return digits[4:] if digits.startswith(_SHORT_PREFIX) else f"pdb_{digits}"
