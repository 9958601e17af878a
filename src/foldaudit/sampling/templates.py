"""Templates for AF2Rank (Roney and Ovchinnikov, Phys. Rev. Lett. 2022, 129:238101)."""

import gemmi
import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit.structures.model import BACKBONE, MISSING, Chain, Residue, Topology
from foldaudit.structures.writing import to_gemmi

# An ideal CB, from the bonds N-CA and CA-C and their cross product (Yang et al., PNAS 2020).
_ALONG_NORMAL, _ALONG_N_CA, _ALONG_CA_C = -0.58273431, 0.56802827, -0.54067466


def template_text(chain: Chain) -> str:
    """Return the chain in PDB format with side chains cut at CB, and a CB on each glycine."""
    residues, points = [], []
    for position in np.flatnonzero((chain.backbone_atoms != MISSING).all(axis=1)).tolist():
        backbone = chain.structure.xyz[chain.backbone_atoms[position]]
        own = chain.find_atom(position, "CB")
        points += [*backbone, _ideal_cb(backbone) if own == MISSING else chain.structure.xyz[own]]
        name = gemmi.expand_one_letter(chain.sequence[position], gemmi.ResidueKind.AA)
        # ColabFold takes no insertion codes, so residues are numbered by position.
        residues.append(
            Residue("A", position + 1, "", name, "protein", (*BACKBONE, "CB"), tuple("NCCOC"))
        )
    structure = to_gemmi(Topology(tuple(residues), {}), np.array(points), np.zeros(len(points)))
    return structure.make_pdb_string()


def _ideal_cb(backbone: Floats) -> Floats:
    n, ca, c, _ = backbone
    return (
        ca
        + _ALONG_NORMAL * np.cross(ca - n, c - ca)
        + _ALONG_N_CA * (ca - n)
        + _ALONG_CA_C * (c - ca)
    )
