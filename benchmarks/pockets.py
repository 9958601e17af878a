"""Pocket volumes against fpocket's dpocket on real structures, and a run of pocket targets."""

import shutil
import subprocess

import numpy as np
from msgspec.structs import replace
from scipy.stats import spearmanr

from benchmarks.inputs import write_study
from benchmarks.measuring import DATA, foldaudit, ratio, timed
from foldaudit.lake.measurement_specs import load_specs
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import ENSEMBLE_CHAINS, MEASUREMENT_SPECS
from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.segments import fit_outside_region
from foldaudit.metrics.sites import binding_site
from foldaudit.simulation.proteins import cryptic_pockets
from foldaudit.structures.model import Residue, Topology
from foldaudit.structures.writing import to_gemmi

_STUDY = f"""
[targets.Ras]
kind = "loop"
region = "30-38"
ligand = "GNP"
states = {{ a = "4q21_A", b = "5p21_A" }}
[targets.Hsp90]
kind = "loop"
region = "106-110"
ligand = "GDM"
states = {{ a = "1yet_A", b = "1uyd_A" }}
[targets.IL1b]
kind = "loop"
region = "47-54"
ligand = "T9C"
states = {{ a = "5r8q_A", b = '{DATA}/pdb/references/8c3u_system.cif:1.A' }}
[pdb]
folders = ['{DATA}/pdb']
"""


def run(folder):
    foldaudit("demo", folder / "warm")
    study = write_study(folder / "run", cryptic_pockets(), 8000)
    yield "a run of 8,000 models in 8 pocket targets", f"{foldaudit('run', study).seconds:.1f} s"
    if not (DATA.is_dir() and shutil.which("dpocket")):
        yield "volumes against dpocket", f"needs {DATA}, and dpocket on PATH"
        return
    (folder / "study.toml").write_text(_STUDY)
    foldaudit("run", folder)
    lake = Lake(folder / "data_lake")
    results = {}
    sites = lake.read(MEASUREMENT_SPECS).filter(scope="site")
    specs = load_specs(lake, sites)
    for target, spec_id in sites["target", "spec_id"].rows():
        spec = specs[spec_id]
        members = lake.read(ENSEMBLE_CHAINS).filter(target=target)["structure_id", "chain"].rows()
        structures = {each.id: each for each in load_structures(lake, {i for i, _ in members})}
        results[target] = [
            _by_both(folder, Comparison([structures[i].chains[c]], spec.reference), *spec.arguments)
            for i, c in members
        ]
    results["all"] = [row for rows in results.values() for row in rows]
    for target, rows in results.items():
        _, ours, _, theirs = np.array(rows).T
        yield (
            f"Spearman with dpocket's volume: {target}, {len(rows)} chains",
            f"{spearmanr(ours, theirs)[0]:.2f}",
        )
    ours, _, theirs, _ = np.array(results["all"]).mean(axis=0)
    yield "time for one structure", ratio(1e3 * theirs, 1e3 * ours)


def _by_both(folder, comparison, ligand):
    """Return our time and volume, then dpocket's, for a chain with the site's ligand put in it."""
    chain, holder = comparison.chain, comparison.reference.chain.structure
    binding_site(comparison, ligand)
    seconds, ours = timed(binding_site, comparison, ligand)
    index = int(ligand)
    topology, marker = chain.structure.topology, holder.topology.residues[index]
    residues = [
        topology.residues[i] for i in topology.proteins[chain.name].residues if i is not None
    ]
    residues = [replace(residue, chain="A") for residue in residues]
    residues.append(Residue("A", 999, "", "LIG", "ligand", marker.atom_names, marker.elements))
    fitted = fit_outside_region(comparison).apply(comparison.xyz(chain.protein_atoms))[0]
    xyz = np.concatenate([fitted, holder.xyz[holder.topology.atoms_of([index])]])
    to_gemmi(Topology(tuple(residues), {}), xyz, np.zeros(len(xyz))).write_pdb(
        str(folder / "x.pdb")
    )
    (folder / "list.txt").write_text("x.pdb\tLIG\n")
    line = ["dpocket", "-f", "list.txt"]
    their_seconds, _ = timed(
        lambda: subprocess.run(line, cwd=folder, capture_output=True, check=True)
    )
    names, *values = (
        row.split() for row in (folder / "dpout_explicitp.txt").read_text().splitlines()
    )
    return (
        seconds,
        ours["pocket_volume"][0],
        their_seconds,
        float(values[0][names.index("pock_vol")]) if values else 0,
    )
