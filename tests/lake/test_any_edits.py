"""Random sequences of edits, checked after each run against the rules in counting_rules.py.

Many sequences go on at once, each in a folder and an entry of its own, so that one run serves all.
"""

import json
import random
import shutil
from collections import Counter, defaultdict
from functools import cache, lru_cache

import numpy as np
import pytest

from foldaudit.lake import tables
from foldaudit.lake.store import locked_lake
from foldaudit.pipeline.publication import tidy
from foldaudit.structures.parsing import parse_structure_file
from harness import entry, model_text, relaxed, small_study
from lake.counting_rules import File, Rules

FOLDERS = [f"{method}/{name}" for method in "ab" for name in "xyz"]
EDITS = ["add", "copy", "move", "rename", "repack", "overwrite", "purge", "remove", "edit_study"]
SHAPES_PER_SEQUENCE = 100


@cache
def trace():
    return "".join(f"{line}\n" for line in model_text().splitlines() if line[12:16] == " CA ")


@lru_cache(maxsize=10_000)
def text_of(shape, is_relaxed):
    """A CA trace with coordinates and pLDDT of its own."""
    noise, lines = np.random.default_rng(shape), trace().splitlines()
    text = "".join(
        f"{line[:38]}{float(line[38:46]) + y:8.3f}{line[46:60]}{plddt:6.2f}{line[66:]}\n"
        for line, y, plddt in zip(
            lines, noise.normal(0, 1, 80), noise.uniform(70, 95, 80), strict=True
        )
    )
    return (relaxed(text) if is_relaxed else text) + "END\n"


@lru_cache(maxsize=10_000)
def structure_id(shape, is_relaxed):
    return parse_structure_file(text_of(shape, is_relaxed).encode(), "x.pdb").first.id


def file_name(file):
    kind = "relaxed" if file.is_relaxed else "unrelaxed"
    if not file.job:
        return f"{kind}_model_{file.network}.pdb"
    return f"{file.job}_{kind}_rank_00{file.rank}_alphafold2_ptm_model_{file.network}_seed_000.pdb"


class Sequence:
    """One user's folders. A folder's name ends with its MSA depth, which its config.json gives."""

    def __init__(self, project, seed):
        self.random, self.seed, self.root = random.Random(seed), seed, project / f"s{seed}"
        self.rules, self.files, self.log = Rules(), set(), []
        self.prefix, self.scope, self.is_by_method = f"s{seed}/", "", True
        for method in "ab":
            (self.root / method).mkdir(parents=True)

    @property
    def entry(self):
        if self.is_by_method:
            return f"\n[[predictions]]\npath = '{self.prefix}{{method}}'\n"
        return entry(self.prefix + self.scope, "m")

    def method_of(self, file):
        if file.folder.startswith(self.prefix + self.scope):
            return file.folder.removeprefix(self.prefix)[0] if self.is_by_method else "m"
        return None

    def edit(self):
        name = self.random.choice(EDITS) if self.files else "add"
        folder = self.random.choice(sorted({f.folder for f in self.files}) or [None])
        before = self.files
        getattr(self, name)(folder, {f for f in self.files if f.folder == folder})
        self.log.append((name, sorted(before - self.files), sorted(self.files - before)))
        for each in {f.folder for f in before ^ self.files}:
            self.write(each, before)

    def put(self, files):
        taken = {f.path for f in files}
        self.files = {f for f in self.files if f.path not in taken} | files

    def new_job(self, folder, job, depth):
        """Few draws, so that equal coordinates turn up under other names and settings."""
        draw = self.seed * SHAPES_PER_SEQUENCE + 10 * self.random.randrange(4) + 5 * bool(job)
        ranks = self.random.sample([1, 2], 2) if job else [0, 0]
        kinds = self.random.choice([[False], [False, True]])
        self.put(
            {
                File(folder, job, n, rank, kind, draw + n, depth)
                for n, rank in enumerate(ranks, 1)
                for kind in kinds
            }
        )

    def elsewhere(self, files, suffix=""):
        """Return the files as they would be in another folder."""
        place = self.random.choice(FOLDERS)
        return {f._replace(folder=f"{place}{f.depth or ''}{suffix}") for f in files}

    def add(self, *_):
        depth = self.random.choice([None, 16, 32])
        job = self.random.choice("jk") if depth else ""
        self.new_job(f"{self.random.choice(FOLDERS)}{depth or ''}", job, depth)

    def copy(self, _, files):
        self.put(self.elsewhere(files))

    def move(self, _, files):
        self.files = self.files - files
        self.put(self.elsewhere(files))

    def rename(self, _, files):
        job = self.random.choice("jkl")
        self.files = self.files - files
        self.put({f._replace(job=f.job and job) for f in files if f.job == min(files).job})

    def repack(self, _, files):
        self.files = self.files - self.random.choice([files, set()])
        self.put(self.elsewhere(files, self.random.choice([".zip", ".tar"])))

    def overwrite(self, folder, files):
        self.files = self.files - self.random.choice([files, set()])
        self.new_job(folder, min(files).job, min(files).depth)

    def purge(self, _, files):
        self.files = self.files - self.random.choice([files, {self.random.choice(sorted(files))}])

    def remove(self, *_):
        self.wants_removal = True

    def edit_study(self, *_):
        self.prefix = self.random.choice([f"s{self.seed}/", f"{self.root}/"])
        self.scope, self.is_by_method = self.random.choice([("", True), ("", False), ("a", False)])

    def write(self, folder, before):
        now = {f for f in self.files if f.folder == folder}
        name, _, kind = folder.partition(".")
        place = self.root / (f"{name}.unpacked" if kind else name)
        place.mkdir(exist_ok=True)
        old = set() if kind else {f for f in before if f.folder == folder}
        for file in old - now:
            (place / file_name(file)).unlink()
        for file in now - old:
            # Trailing lines change the size too, whatever the clock's resolution.
            text = text_of(file.shape, file.is_relaxed) + "\n" * (file.shape % SHAPES_PER_SEQUENCE)
            (place / file_name(file)).write_text(text)
            if file.depth:
                (place / "config.json").write_text(json.dumps({"max_seq": file.depth}))
        if kind:
            (self.root / folder).unlink(missing_ok=True)
            if now:
                shutil.make_archive(self.root / name, kind, place)
        if kind or not now:
            shutil.rmtree(place)

    def check(self, now, rows, stored):
        found = {f._replace(folder=self.prefix + f.folder) for f in self.files}
        self.rules.search(now, set(filter(self.method_of, found)))
        files = {structure_id(f.shape, f.is_relaxed): f for f in self.rules.seen}
        assert files.keys() <= stored, (self.seed, self.log)
        expected, got = self.rules.models(self.method_of), Counter()
        for row in rows:
            file, depth = files[row["structure_id"]], json.loads(row["params"]).get("max_seq")
            model = row["method"], file.shape, depth and int(depth)
            got[*model, None if (*model, None) in expected else row["is_relaxed"]] += 1
        assert got == expected, (self.seed, self.log)
        self.log.append("run")

    def choose_removal(self, rows):
        """Return the ids of one shape's models, if this sequence has asked to remove any."""
        if not vars(self).pop("wants_removal", False) or not rows:
            return []
        shapes = {structure_id(f.shape, f.is_relaxed): f.shape for f in self.rules.seen}
        shape = shapes[self.random.choice(rows)["structure_id"]]
        chosen = [row for row in rows if shapes[row["structure_id"]] == shape]
        self.rules.removed |= {
            f
            for f in self.rules.seen
            for row in chosen
            if (f"{f.folder}/{file_name(f)}", f.shape) == (row["path"], shape)
        }
        self.log.append(("removed", shape))
        return [row["model_id"] for row in chosen]


def run_sequences(folder, seeds, n_runs):
    project = small_study(folder, "\n")
    targets, sequences = project.text, [Sequence(project, seed) for seed in seeds]
    for now in range(n_runs):
        for sequence in sequences:
            for _ in range(sequence.random.randint(1, 2)):
                sequence.edit()
        project.write(targets + "".join(sequence.entry for sequence in sequences))
        project.run(until="models")
        with locked_lake(project.lake) as lake:
            tidy(lake)
        rows = defaultdict(list)
        for row in project.stored(tables.MODELS).to_dicts():
            rows[row["path"].removeprefix(f"{project.folder}/").split("/")[0]].append(row)
        stored, removed = set(project.stored(tables.STRUCTURES)["structure_id"]), []
        for sequence in sequences:
            sequence.check(now, rows[sequence.root.name], stored)
            removed += sequence.choose_removal(rows[sequence.root.name])
        project.remove(removed)


def test_thirty_sequences(tmp_path):
    run_sequences(tmp_path, range(30), n_runs=6)


@pytest.mark.long
@pytest.mark.parametrize("first", range(0, 2000, 200))
def test_two_thousand_sequences(tmp_path, first):
    run_sequences(tmp_path, range(first, first + 200), n_runs=8)
