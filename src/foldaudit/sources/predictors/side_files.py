"""What predictors write beside their models: scores, settings and rankings."""

import csv
import io
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from foldaudit._base.limits import MEBIBYTE

Metadata = dict[str, Any]  # columns of `sightings`; any other key is a run parameter
MetadataByModel = dict[str, Metadata]
EVERY_MODEL = ""

_COLABFOLD_WEIGHTS = re.compile(r"alphafold2([-_]ptm)?|alphafold2[-_]multimer[-_](v\d)", re.I)
_LOGGED_QUERY = re.compile(r"Query \d+/\d+: (.+) \(length")
_LOGGED_MODEL = re.compile(r" (?:rank_\d+_)?(\w+_model_\d_seed_\d+) (?:recycle=(\d+) )?pLDDT=")
_LOGGED_SCORE = re.compile(r"\b(i?pTM)=([\d.e-]+)")
_AF2_MODEL = re.compile(r"model_(\d+)(_ptm|_multimer(?:_v\d)?)?(?:_pred_(\d+))?")


@dataclass(frozen=True)
class SideFile:
    """A file beside a model. `name` and `key` are filled in from the parts of the model's name."""

    name: str
    parse: Callable[[bytes], MetadataByModel]
    key: str = EVERY_MODEL
    is_fallback: bool = False  # consulted only where the side file before it is missing

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches the names that such a file can have, for archives, which are read in one pass."""
        pieces = re.split(r"\{\w+\}", self.name.rpartition("/")[2])
        return re.compile(".*".join(map(re.escape, pieces)), re.DOTALL)


class _Scores(msgspec.Struct):
    """Decoding into this skips the PAE matrix, which is nearly all of a scores file."""

    ptm: Any = None
    iptm: Any = None
    ranking_score: Any = None
    confidence_score: Any = None  # Boltz
    aggregate_score: Any = None  # Chai-1
    sample_ranking_score: Any = None  # OpenFold3
    confidence_ranking_score: Any = msgspec.field(default=None, name="ranking_confidence")


def json_scores(data: bytes) -> MetadataByModel:
    # Python's json module writes NaN, which is not JSON. One letter is found far faster than three.
    valid = data.replace(b"NaN", b"null") if b"N" in data else data
    scores = msgspec.json.decode(valid, type=_Scores)
    return _score_metadata(msgspec.structs.asdict(scores))


def npz_scores(data: bytes) -> MetadataByModel:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        if any(member.file_size > MEBIBYTE for member in arrays.zip.filelist):
            raise ValueError("too large for a file of scores")
        names = set(_Scores.__struct_fields__) & set(arrays.files)
        return _score_metadata({name: arrays[name].item() for name in names})


def colabfold_config(data: bytes) -> MetadataByModel:
    config = msgspec.json.decode(data, type=dict[str, Any])
    # Before version 1.5, both depths were one text, and dropout was called training.
    max_seq, _, max_extra_seq = str(config.get("max_msa") or "").partition(":")
    metadata = {
        "max_seq": config.get("max_seq", max_seq),
        "max_extra_seq": config.get("max_extra_seq", max_extra_seq),
        "num_recycles": config.get("num_recycles"),
        "msa_mode": config.get("msa_mode"),
        "templates": config.get("use_templates"),
        "dropout": config.get("use_dropout", config.get("is_training")),
        "weights": alphafold2_weights(str(config.get("model_type"))),
    }
    return {EVERY_MODEL: metadata}


def colabfold_log(data: bytes) -> MetadataByModel:
    """Return pTM and ipTM by "job/model" and "job/model.rN". The last line about one wins."""
    by_model: MetadataByModel = {}
    job = ""
    for line in data.decode(errors="replace").splitlines():
        if query := _LOGGED_QUERY.search(line):
            job = query[1]
        elif model := _LOGGED_MODEL.search(line):
            scores = {name.lower(): float(value) for name, value in _LOGGED_SCORE.findall(line)}
            metadata = by_model[f"{job}/{model[1]}"] = _score_metadata(scores)[EVERY_MODEL]
            if model[2]:
                by_model[f"{job}/{model[1]}.r{model[2]}"] = metadata
    return by_model


def ranked_scores(data: bytes) -> MetadataByModel:
    """Return scores by a model's name, best first, from a file such as ranking_ptm.json."""
    ranking = msgspec.json.decode(data, type=dict[str, Any])
    by_score = {
        "ranking_score" if score == "iptm+ptm" else score: by_name
        for score, by_name in ranking.items()
        if isinstance(by_name, dict)
    }
    return {
        name: _score_metadata({s: each.get(name) for s, each in by_score.items()})[EVERY_MODEL]
        for name in ranking["order"]
    }


def alphafold2_ranking(data: bytes) -> MetadataByModel:
    """Return metadata by a model's name and by "ranked_N", from ranking_debug.json."""
    by_model = {}
    for index, (name, metadata) in enumerate(ranked_scores(data).items()):
        if model := _AF2_MODEL.match(name):
            metadata |= {"network": model[1], "sample": model[3]}
            metadata["weights"] = alphafold2_weights(f"alphafold2{model[2] or ''}")
        by_model[name] = by_model[f"ranked_{index}"] = metadata | {"rank": index + 1}
    return by_model


def alphafold3_request(data: bytes) -> MetadataByModel:
    (job,) = msgspec.json.decode(data, type=list[dict[str, Any]])
    proteins = [each["proteinChain"] for each in job["sequences"] if "proteinChain" in each]
    templates = any(protein.get("useStructureTemplate", True) for protein in proteins)
    seed = job["modelSeeds"][0] if len(job["modelSeeds"]) == 1 else None
    return {EVERY_MODEL: {"seed": seed, "templates": templates, "weights": "alphafold3"}}


class _Protein(msgspec.Struct):
    templates: list[msgspec.Raw] | None = None  # None until they have been searched for


class _Molecule(msgspec.Struct):
    protein: _Protein | None = None


class _Input(msgspec.Struct):
    """Decoding into this skips the alignments, which are nearly all of the file."""

    sequences: list[_Molecule]


def alphafold3_input(data: bytes) -> MetadataByModel:
    """Tell from JOB_data.json whether there were templates."""
    molecules = msgspec.json.decode(data, type=_Input).sequences
    lists = [each.protein.templates for each in molecules if each.protein]
    return {EVERY_MODEL: {"templates": any(lists)} if any(lists) or None not in lists else {}}


def alphafold3_ranking(data: bytes) -> MetadataByModel:
    """Return ranks by "seed/sample", from ranking_scores.csv."""
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    ranked = sorted(rows, key=lambda row: -float(row["ranking_score"]))
    return {f"{row['seed']}/{row['sample']}": {"rank": i} for i, row in enumerate(ranked, start=1)}


def alphafold2_weights(model_type: str) -> str | None:
    """Name the weights behind a model type, such as alphafold2_multimer_v3."""
    if match := _COLABFOLD_WEIGHTS.fullmatch(model_type):
        return f"alphafold2-multimer-{match[2].lower()}" if match[2] else "alphafold2-monomer"
    return None


def _score_metadata(scores: dict[str, Any]) -> MetadataByModel:
    """Keep what is a plausible score. A value out of range costs only its own column."""
    numbers = {
        name: float(value)
        for name, value in scores.items()
        if type(value) in (int, float) and math.isfinite(value)
    }
    metadata: Metadata = {
        name: numbers[name] for name in ("ptm", "iptm") if 0 <= numbers.get(name, -1) <= 1
    }
    metadata["ranking_score"] = next(
        (v for name, v in numbers.items() if name.endswith("_score")), None
    )
    return {EVERY_MODEL: metadata}
