"""Editing the atom lines of simulated models, as other programs would have written them."""

from foldaudit.structures.parsing import parse_structure_file
from harness import model_text, small_protein


def atoms(seed=0, protein="A"):
    """The 80 residues of a model with pLDDT, numbered from 1 in chain A."""
    text = model_text(seed=seed, protein=small_protein(protein))
    return [line.ljust(80) for line in text.splitlines() if line.startswith("ATOM")]


def number(line):
    return int(line[22:26])


def put(lines, column, text):
    """Overwrite each line from a column on, counted from 0. `text` may be a function of the line."""
    texts = [text(line) if callable(text) else text for line in lines]
    return [a[:column] + b + a[column + len(b) :] for a, b in zip(lines, texts, strict=True)]


def renumbered(lines, by):
    return put(lines, 22, lambda line: f"{number(line) + by:4d}")


def moved(lines, by=90):
    return put(lines, 30, lambda line: f"{float(line[30:38]) + by:8.3f}")


def with_b(lines, change):
    return put(lines, 60, lambda line: f"{change(float(line[60:66])):6.2f}")


def residues(lines, first, last):
    return [line for line in lines if first <= number(line) <= last]


def opened(*lines):
    return parse_structure_file("\n".join([*lines, ""]).encode(), "x.pdb")


def read(*lines):
    return opened(*lines, "END").first


def summary(structure):
    """Each chain's sequence, CA coordinates and their B-factors."""
    return [
        (chain.sequence, chain.trace_id, structure.b_factors[chain.observed_ca_atoms].tolist())
        for chain in structure.chains.values()
    ]
