"""What surrounds the kernels: start-up, the idle run, many targets, one file, one long protein."""

import shutil
import statistics
import subprocess
import sys

import gemmi
import numpy as np
import polars as pl

from benchmarks.measuring import DATA, foldaudit, publish_again, ratio, timed
from dagster_project.assets import ASSETS
from foldaudit._base.cores import usable_cores
from foldaudit.lake.measurement_specs import load_specs
from foldaudit.lake.paths import DAGSTER_FOLDER
from foldaudit.lake.store import Lake
from foldaudit.lake.structure_index import load_structures
from foldaudit.lake.tables import LIKENESS_SPECS, MEASUREMENT_SPECS, MEASUREMENTS
from foldaudit.metrics.comparison import Comparison
from foldaudit.metrics.folds import tm_scores
from foldaudit.metrics.registry import TM_SCORES
from foldaudit.simulation.conformers import real_chain
from foldaudit.simulation.proteins import fold_switcher, pdb_text

IMPORTS = [sys.executable, "-c", "import dagster, duckdb, polars, gemmi, numba, altair"]
RFAH = f"""
references = ['{DATA}/af2_benchmark/data/clean_chains']
targets.RfaH = {{ region = "115-162", states = {{ beta = "6c6s_D", helical = "2oug_C" }} }}
predictions = [{{ path = '{DATA}/af2_benchmark/data/2oug_C', method = "AlphaFold2" }}]
"""
BIOEMU = f"""
benchmarks = ['{DATA}/bioemu_benchmarks/bioemu_benchmarks/assets/multiconf_benchmark_0.1/domainmotion']
predictions = [{{ path = '{DATA}/bioemu_benchmarks/tests/test_data/samples_example/multiconf_domainmotion', method = "BioEmu" }}]
"""
ENTRY = 'simulated = true\npredictions = [{ path = "runs", method = "m" }]\n'

_REPEATS = 3


def run(folder):
    foldaudit("demo", folder / "warm")
    if DATA.is_dir():
        yield from _real_studies(folder)
    protein = fold_switcher("sim", real_chain("2gtl", "M", 162))
    loose, packed, large = (
        foldaudit("run", _frames(folder / f"{n}_{is_one_file}", protein, n, is_one_file))
        for n, is_one_file in ((1_000, False), (1_000, True), (5_000, True))
    )
    yield "1,000 models in one file, over loose files", ratio(packed.seconds, loose.seconds, "s")
    yield (
        "5,000 in one file, near the size limit, over 1,000",
        ratio(large.seconds, packed.seconds, "s"),
    )
    study = _long_protein(folder / "long", 3_000)
    seconds = foldaudit("run", study).seconds
    checked = Lake(study / "data_lake").read(MEASUREMENTS, ["spot_check"])["spot_check"].count()
    yield "one model of 3,000 residues", f"{seconds:.1f} s; tmtools checked {checked} scores"


def _real_studies(folder):
    rfah, bioemu = _study(folder / "rfah", RFAH), _study(folder / "bioemu", BIOEMU)
    home = folder / "warm/data_lake" / DAGSTER_FOLDER
    empty_job = [sys.executable, "-m", "benchmarks.empty_job", home, str(len(ASSETS))]
    rounds = [
        (
            timed(subprocess.check_call, IMPORTS)[0],
            timed(subprocess.check_call, empty_job)[0],
            foldaudit("run", _study(rfah, RFAH)).seconds,
            foldaudit("run", rfah).seconds,
            publish_again(rfah).seconds,
            foldaudit("run", _study(bioemu, BIOEMU)).seconds,
        )
        for _ in range(_REPEATS)
    ]
    imports, empty, first, idle, published, many = map(statistics.median, zip(*rounds, strict=True))
    yield "10 real models, over importing the libraries", ratio(first, imports, "s")
    yield "  the least possible: a Dagster job that does nothing", ratio(empty, imports, "s")
    yield "  with no model to read or score, only the publishing", ratio(published, imports, "s")
    yield "nothing new, over the same", ratio(idle, imports, "s")
    yield "BioEmu's 110 frames of 22 targets, over the 10 models", ratio(many, first, "s")
    least = first + _tm_align_seconds(bioemu) / usable_cores()
    yield "  the least possible: that run, and this one's TM-align", ratio(least, first, "s")


def _tm_align_seconds(study):
    """Return one core's seconds to make a study's TM-scores again."""
    lake = Lake(study / "data_lake")
    rows = pl.concat([lake.read(MEASUREMENT_SPECS), lake.read(LIKENESS_SPECS)], how="diagonal")
    specs = load_specs(lake, rows.filter(metric_name=TM_SCORES.name))
    made = lake.read(MEASUREMENTS, MEASUREMENTS.key).filter(pl.col("spec_id").is_in(list(specs)))
    structures = {each.id: each for each in load_structures(lake, set(made["structure_id"]))}
    pairs = [
        Comparison([structures[structure].chains[chain]], specs[spec].reference)
        for structure, chain, spec in made.rows()
    ]
    tm_scores(pairs[0], "numba")
    return timed(lambda: [tm_scores(each, "numba") for each in pairs])[0]


def _study(folder, text):
    shutil.rmtree(folder / "data_lake", ignore_errors=True)
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    (folder / "study.toml").write_text(text)
    return folder


def _frames(folder, protein, count, is_one_file):
    study = _study(folder, ENTRY + protein.write_references(folder))
    random = np.random.default_rng(0)
    for number in range(count):
        xyz = protein.sample(protein.states[number % 2], random)
        xyz[0, 0] = 0  # a true zero, which the reader must tell from a damaged number
        text = pdb_text(protein.structure(xyz, random.uniform(70, 95, 162)))
        file = study / "runs" / f"{0 if is_one_file else number}.pdb"
        with file.open("a" if is_one_file and number else "w") as stream:
            stream.write(text)
    return study


def _long_protein(folder, length):
    """Write copies of a real backbone end to end, with a random sequence and a hinge."""
    chain, random = real_chain("2gtl", "M", 150), np.random.default_rng(0)
    piece = chain.structure.xyz[chain.backbone_atoms]
    step = piece[-1, 2] - piece[0, 0] + [1.3, 0, 0]
    straight = np.concatenate([piece + n * step for n in range(length // len(piece))])
    bent, hinge = straight.copy(), straight[length // 2, 1]
    bent[length // 2 :] = (bent[length // 2 :] - hinge) @ [[0, 1, 0], [-1, 0, 0], [0, 0, 1]] + hinge
    names = gemmi.expand_one_letter_sequence(
        "".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), length)), gemmi.ResidueKind.AA
    )
    study = _study(folder, ENTRY + 'targets.long.states = { a = "a.pdb", b = "b.pdb" }\n')
    model = straight + random.normal(0, 0.1, straight.shape)
    for path, xyz in {"a.pdb": straight, "b.pdb": bent, "runs/model.pdb": model}.items():
        lines = (
            f"ATOM      1  {atom:<3} {names[n]} A{n + 1:4d}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00 80.00\n"
            for n, residue in enumerate(xyz - straight.mean(axis=(0, 1)))
            for atom, (x, y, z) in zip(("N", "CA", "C", "O"), residue, strict=True)
        )
        (study / path).write_text("".join(lines))
    return study
