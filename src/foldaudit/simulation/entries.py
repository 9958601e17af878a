"""Simulated PDB entries, with dates."""

from datetime import date, timedelta

import numpy as np

from foldaudit.simulation.proteins import SimulatedProtein, pdb_text

_HELD_FOR = timedelta(days=180)


def entry_text(protein: SimulatedProtein, state: str, released: date, seed: int) -> str:
    """Return an entry in PDB format. One in a pocket's second state holds its ligand."""
    random = np.random.default_rng(seed)
    xyz = protein.sample(state, random, is_bound=state == protein.states[1])
    b_factors = random.gamma(9, 2.5, len(protein.chain.sequence))
    b_factors[protein.span] *= 1.6
    deposited, first = (
        day.strftime("%d-%b-%y").upper() for day in (released - _HELD_FOR, released)
    )
    header = (
        f"HEADER    {'SIMULATED':40}{deposited}{'':21}\nEXPDTA    SIMULATED\nREVDAT   1   {first}\n"
    )
    return header + pdb_text(protein.structure(xyz, b_factors))
