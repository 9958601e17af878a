"""A bad file is a row in `files` with its reason: never a score, a hang or the end of a run."""

import gzip
import io
import os
import pickle
import re
import tarfile
import zipfile
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldaudit._base.errors import BadFileError
from foldaudit._base.limits import MAX_FILE_BYTES, MEBIBYTE
from foldaudit.lake import tables
from foldaudit.pipeline.models import ingestion
from foldaudit.sources.predictors.reading import ReadTask, read_batch
from foldaudit.structures.parsing import parse_structure_file
from foldaudit.workers.dispatch import Workers
from foldaudit.workers.local import LocalPool
from harness import job, model, model_text, small_protein, small_study

GOOD = model_text().encode()
GOOD_CIF = model().make_mmcif_document().as_string().encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def lines_of(data, count):
    return b"".join(data.splitlines(keepends=True)[:count])


BARE = b"".join(line for line in GOOD.splitlines(keepends=True) if line.startswith(b"ATOM"))
BAD = {
    "empty.pdb": (b"", "empty"),
    "page.cif": (b"<!DOCTYPE html><html>404</html>", "web page"),
    "binary.pdb": (bytes(range(256)) * 9, "binary"),
    "words.pdb": (b"Job failed: out of memory\n", "no atoms"),
    "cut in a line.pdb": (GOOD[:20_000], "cut off"),
    "cut at a line.pdb": (lines_of(GOOD, 400), "cut off"),
    "cut in a residue.pdb": (lines_of(BARE, 402), "cut off"),
    "cut.cif": (GOOD_CIF[:20_003], "cut off"),
    "cut.pdb.gz": (gzip.compress(GOOD)[:4000], "cut off"),
    "plain.pdb.gz": (GOOD, "not valid gzip"),
    "bomb.pdb.gz": (
        gzip.compress(bytes(8 * MEBIBYTE)) * (MAX_FILE_BYTES // 8 // MEBIBYTE + 1),
        "too large",
    ),
    "cut.zip": (zipped({"x.pdb": GOOD})[:3000], "broken archive"),
    "cut.tar.gz": (gzip.compress(tarred({"x.txt": GOOD}))[:3000], "broken archive"),
    "cut at a header.tar": (tarred({"a.txt": b"a", "x.pdb": GOOD})[:1100], "broken archive"),
    "x.bcif.gz": (gzip.compress(b"\0"), "BinaryCIF"),
    "x.fcz": (b"FCMP", "Foldcomp"),
    "conf.GRO": (b"Protein\n", "GRO"),
    "x.pdb.Z": (b"\x1f\x9d", "packed as .pdb.Z"),
    "runs.txz": (b"\x28", "a broken archive"),
    "run.ncdf": (b"CDF", "NetCDF"),
    "runs.tar.zst": (b"\x28", "packed as .tar.zst"),
    "empty.dcd": (b"", "no DCD trajectory"),
    "alone.xtc": ((1995).to_bytes(4) + bytes(90), "topology"),
}


@pytest.fixture(scope="module")
def mess(tmp_path_factory):
    project = small_study(tmp_path_factory.mktemp("mess"))
    job(project / "runs/good")
    for name, (content, _) in BAD.items():
        project.put(f"runs/{name}", content)
    project.put("runs/another.pdb", model_text(protein=small_protein("B")))
    project.put("runs/._good.pdb", b"\0\5")
    project.put("runs/deep.zip", zipped({"a.zip": zipped({"b.zip": zipped({"x.pdb": GOOD})})}))
    project.put(
        "runs/sly.tar", tarred({"../../out.pdb": model_text(seed=7).encode(), "bad.pdb": b""})
    )
    project.put(os.fsdecode(b"runs/caf\xe9.pdb"), GOOD)
    (project / "runs/loop").symlink_to(project / "runs")
    (project / "runs/self.pdb").symlink_to("self.pdb")
    (project / "runs/dangling.pdb").symlink_to("nowhere.pdb")
    (project / "runs/best.pdb").symlink_to(min((project / "runs/good").glob("*.pdb")))
    os.mkfifo(project / "runs/pipe.pdb")
    return project.run()


@pytest.mark.parametrize("name", BAD)
def test_a_damaged_file_is_rejected_with_its_reason(mess, name):
    status, reason = mess.outcome(f"runs/{name}")
    assert status == "rejected" and BAD[name][1] in reason


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("another.pdb", "skipped", "another protein"),
        ("._good.pdb", "skipped", "macOS"),
        ("deep.zip/a.zip/b.zip", "rejected", "nested"),
        ("sly.tar/bad.pdb", "rejected", "empty"),
        ("caf\\udce9.pdb", "rejected", "UTF-8"),
        ("loop", "skipped", "loops back"),
        ("self.pdb", "rejected", "symbolic links"),
        ("dangling.pdb", "rejected", "isn't there"),
        ("best.pdb", "copy", "a link to"),
        ("pipe.pdb", "rejected", "not a regular file"),
    ],
)
def test_other_oddities_are_listed(mess, name, status, reason):
    found = mess.outcome(f"runs/{name}")
    assert found[0] == status and reason in found[1]


def test_only_the_good_files_are_scored_and_no_member_reaches_the_disk(mess):
    assert mess.n_models() == 4
    assert mess.outcome("runs/sly.tar/__/__/out.pdb") == ("ingested", None)
    assert list(mess.folder.parent.rglob("out.pdb")) == []


def test_bad_files_are_not_read_again(mess):
    assert (mess.run().n_read, mess.is_published) == (0, False)


def test_a_file_that_was_still_being_written_is_picked_up_next_time(project):
    project.put("runs/x.pdb", GOOD[:9000])
    assert project.run().statuses() == {"rejected": 1}
    project.put("runs/x.pdb", GOOD)
    assert (project.run().statuses(), project.states()) == ({"ingested": 1}, {"native": 1})


def test_a_file_that_the_system_refuses_is_not_written_off(tmp_path):
    result = read_batch(ReadTask(tmp_path, tmp_path, {"gone.pdb": "", "gone.zip": ""}))
    assert result.files == [] and len(result.unreadable) == 2
    assert all("can't be read" in outcome.reason for outcome in result.unreadable.values())


def crash_on_poison(task):
    if "runs/poison.pdb" in task.stamps:
        os._exit(1)
    return read_batch(task)


def test_a_file_that_kills_its_worker_costs_only_itself(project, monkeypatch):
    job(project / "runs", ["native"])
    project.put("runs/poison.pdb", GOOD)
    monkeypatch.setattr(ingestion, "read_batch", crash_on_poison)
    with closing(Workers(LocalPool(1))) as workers:
        monkeypatch.setattr("harness.WORKERS", workers)
        project.run(until="models")
    assert len(project.stored(tables.MODELS)) == 1
    assert (
        "crashed a worker"
        in project.stored(tables.FILES).filter(path="runs/poison.pdb")["reason"][0]
    )


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_nothing_is_unpickled(project):
    trap = Trap(str(project / "sprung"))
    project.put("runs/pred.model_idx_0.pdb", GOOD)
    project.put("runs/result_model_1.pkl", pickle.dumps(trap))
    np.savez(project / "runs/scores.model_idx_0.npz", ptm=np.array([trap], dtype=object))
    assert project.run().rows("select state, ptm from model_states") == [("native", None)]
    assert not (project / "sprung").exists()


@pytest.mark.parametrize(
    ("limit", "message"),
    [("entries.MAX_ATOMS", "atoms in a model"), ("topology.MAX_CHAIN_RESIDUES", "residues")],
)
def test_a_structure_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(f"foldaudit.structures.{limit}", 50)
    with pytest.raises(BadFileError, match=f"too large.*{message}"):
        parse_structure_file(re.sub(rb"(?m)^(ATOM.{17})A", rb"\1Z", GOOD), "x.pdb")


@given(st.sampled_from([(GOOD, "x.pdb"), (GOOD_CIF, "x.cif")]), st.integers(0, 10_000))
def test_garbled_bytes_are_read_or_refused_and_nothing_else(file, seed):
    random, data = np.random.default_rng(seed), bytearray(file[0])
    for position in random.integers(len(data), size=random.integers(1, 6)):
        data[position] = random.integers(1, 256)
    try:
        structure = parse_structure_file(bytes(data), file[1]).first
    except BadFileError as error:
        assert str(error).encode()
    else:
        assert np.isfinite(structure.xyz).all() and structure.topology.json
