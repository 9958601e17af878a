"""What force fields call residues and their atoms."""

from functools import lru_cache

import gemmi

_STANDARD_LETTERS = frozenset("ACDEFGHIKLMNPQRSTVWY")
# Protonation states, as Amber and CHARMM name them.
_FORCE_FIELD_PARENTS = {
    name: parent
    for parent, names in {
        "ARG": "ARN",
        "ASP": "ASH AS4",
        "CYS": "CYX CYM CYD",
        "GLU": "GLH GL4",
        "HIS": "HID HIE HIP HSC HSD HSE HSP",
        "LYS": "LYN LYP LSN",
        "TYR": "TYM",
    }.items()
    for name in names.split()
}
SIMULATED_WATER = frozenset({"SOL", "SPC", "TIP", "TIP3", "TIP4", "T3P", "T4P"})
# The two oxygens of a chain's last residue, in GROMACS and CHARMM.
TERMINAL_OXYGENS = {
    **dict.fromkeys(("OC1", "OT1", "O1"), "O"),
    **dict.fromkeys(("OC2", "OT2", "O2"), "OXT"),
}


@lru_cache(maxsize=1024)
def letter_of(name: str) -> str | None:
    """Return the letter of an amino acid, or of the one that it is a form of."""
    known = gemmi.find_tabulated_residue(_FORCE_FIELD_PARENTS.get(name) or short_name(name) or name)
    letter = known.one_letter_code.upper()
    return letter if known.is_amino_acid() and letter in _STANDARD_LETTERS else None


@lru_cache(maxsize=1024)
def is_amino_acid(name: str) -> bool:
    return letter_of(name) is not None or gemmi.find_tabulated_residue(name).is_amino_acid()


@lru_cache(maxsize=1024)
def short_name(name: str) -> str | None:
    """Return the amino acid behind a four-letter name: HISB, LYSH, or Amber's terminal NMET."""
    if len(name) != 4:
        return None
    for part in (name[:3], name[1:]) if name[0] in "NC" else (name[:3],):
        parent = _FORCE_FIELD_PARENTS.get(part, part)
        known = gemmi.find_tabulated_residue(parent)
        if known.is_amino_acid() and known.is_standard():
            return parent
    return None
