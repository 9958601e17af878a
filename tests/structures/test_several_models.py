import bz2
import gzip
import io
import lzma

import pytest
from xopen import xopen

from foldaudit._base.errors import BadFileError
from foldaudit.structures.formats import read_unpacked
from foldaudit.structures.parsing import open_structure_file, parse_structure_file
from harness import model, pdb_entry
from structures.pdb_lines import atoms, opened, put, read

MODELS = {"a": atoms(1), "b": atoms(2), "c": atoms(3, "B")}
IDS = [read(*lines).id for lines in MODELS.values()]


def as_file(arrangement):
    words = (MODELS.get(word, [word.replace("_", "        ")]) for word in arrangement.split())
    return opened(*(line for lines in words for line in lines))


@pytest.mark.parametrize(
    "arrangement",
    [
        "a END b END c END",
        "a END b END c TER",
        "a end b End c end",
        "END a TER END END b TER END REMARK c TER END",
        "a ENDMDL b ENDMDL c ENDMDL",
        "MODEL_1 a ENDMDL END MODEL_1 b ENDMDL END MODEL_1 c ENDMDL END",
        "MODEL_1 a ENDMDL MODEL_1 b ENDMDL MODEL_1 c ENDMDL",
        "MODEL_0 a END MODEL_1 b END MODEL_2 c END",
        "MODEL_1 a MODEL_2 b MODEL_3 c END",
        "MODEL_1 a ENDMDL MODEL_2 b ENDMDL END c END",
        "a END PARENT MODEL_1 b ENDMDL c END",
    ],
)
def test_every_model_is_read_however_they_are_parted(arrangement):
    assert [frame.id for frame in as_file(arrangement).frames()] == IDS


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_with_no_last_newline_can_be_joined_by_cat(newline):
    text = "".join(newline.join([*lines, "END"]) for lines in MODELS.values())
    assert [frame.id for frame in parse_structure_file(text.encode(), "x.pdb").frames()] == IDS


def test_each_joined_file_keeps_its_own_header():
    file = parse_structure_file(pdb_entry() + "\n".join([*MODELS["c"], "END"]).encode(), "x.pdb")
    (first, _), (second, prediction) = file.models()
    assert first.experiment and not second.experiment and prediction.id == IDS[2]


def test_a_bad_model_is_named_and_costs_no_other():
    lines = [*put(MODELS["a"], 30, "********"), "END", *MODELS["b"], "END", "ATOM  1", "END", ""]
    (_, bad), (_, good), (_, worse) = open_structure_file(
        "\n".join(lines).encode(), "x.pdb"
    ).models()
    assert "overflowed" in str(bad) and good.id == IDS[1] and "too short" in str(worse)


def test_a_last_model_that_stops_early_is_cut_off():
    with pytest.raises(BadFileError, match="cut off"):
        opened(*MODELS["a"], "END", *MODELS["b"][:200])


def test_every_block_of_atoms_is_read_though_their_names_repeat():
    blocks = [model(seed=seed).make_mmcif_document().as_string() for seed in (1, 2)]
    alone = [parse_structure_file(block.encode(), "x.cif").first.id for block in blocks]
    text = "data_global\n_entry.id x\n" + "data_comp\n_chem_comp.id LIG\n".join(blocks)
    assert [frame.id for frame in parse_structure_file(text.encode(), "x.cif").frames()] == alone


def zstd(data):
    packed = io.BytesIO()
    with xopen(packed, "wb", threads=0, format="zst") as stream:
        stream.write(data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("GZ", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zst", zstd)],
)
def test_each_codec_is_read_to_the_end_or_refused(suffix, pack):
    text, name = "\n".join(MODELS["a"]).encode(), f"x.pdb.{suffix}"
    assert read_unpacked(io.BytesIO(pack(text) * 2), name) == text * 2
    for data, reason in ((pack(text)[:-9], "cut off"), (text, "not compressed at all")):
        with pytest.raises(BadFileError, match=reason):
            read_unpacked(io.BytesIO(data), name)
