"""The heavy atoms of the twenty amino acids."""

from foldaudit.structures.model import BACKBONE

_SIDE_CHAINS = {
    "A": "CB",
    "C": "CB SG",
    "D": "CB CG OD1 OD2",
    "E": "CB CG CD OE1 OE2",
    "F": "CB CG CD1 CD2 CE1 CE2 CZ",
    "G": "",
    "H": "CB CG ND1 CD2 CE1 NE2",
    "I": "CB CG1 CG2 CD1",
    "K": "CB CG CD CE NZ",
    "L": "CB CG CD1 CD2",
    "M": "CB CG SD CE",
    "N": "CB CG OD1 ND2",
    "P": "CB CG CD",
    "Q": "CB CG CD OE1 NE2",
    "R": "CB CG CD NE CZ NH1 NH2",
    "S": "CB OG",
    "T": "CB OG1 CG2",
    "V": "CB CG1 CG2",
    "W": "CB CG CD1 CD2 NE1 CE2 CE3 CZ2 CZ3 CH2",
    "Y": "CB CG CD1 CD2 CE1 CE2 CZ OH",
}
HEAVY_ATOMS = {letter: (*BACKBONE, *names.split()) for letter, names in _SIDE_CHAINS.items()}

# Names that a half turn of the side chain's end exchanges, all together or not at all.
_RING = (("CD1", "CD2"), ("CE1", "CE2"))
_EXCHANGED = {
    "D": (("OD1", "OD2"),),
    "E": (("OE1", "OE2"),),
    "R": (("NH1", "NH2"),),
    "F": _RING,
    "Y": _RING,
}

# Selenomethionine's selenium, and CHARMM's name for the end of isoleucine.
OTHER_NAMES = {"SD": "SE", "CD1": "CD"}


def flipped_atoms(letter: str) -> tuple[str, ...]:
    """Return HEAVY_ATOMS[letter] under the other naming of its symmetric atoms, if it has any."""
    swaps = {a: b for pair in _EXCHANGED.get(letter, ()) for a, b in (pair, pair[::-1])}
    return tuple(swaps.get(name, name) for name in HEAVY_ATOMS[letter])
