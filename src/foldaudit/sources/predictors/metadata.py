"""A model's metadata: what its name, header and side files say, as columns of the ledger."""

import re
from typing import Any

import msgspec

from foldaudit.sources.predictors.side_files import Metadata
from foldaudit.structures.parsing import StructureFile

NO_PARAMS = "{}"

_WHOLE_NUMBERS = ("network", "seed", "sample", "recycle", "rank")
_COLUMNS = (*_WHOLE_NUMBERS, "job", "ptm", "iptm", "ranking_score", "weights")
_FLAGS = ("is_relaxed", "is_experimental")
_LARGEST_WHOLE_NUMBER_DIGITS = 18
_HEADER_BYTES = 2000
_WEIGHTS_BY_SIGNATURE = {
    "AlphaFold-beta-20231127": "alphafold3",
    "Chai-1": "chai-1",
    "ESMFOLD": "esmfold",
    "ALPHAFOLD MONOMER V2": "alphafold2-monomer",
}
_TEMPLATE_PARENTS = re.compile(rb"^PARENT +(\S+)", re.MULTILINE)


def header_metadata(file: StructureFile) -> Metadata:
    metadata: Metadata = {"is_experimental": file.experiment is not None}
    signed = dict(file.entry.info).get("_struct.title", "")
    if file.block is not None:
        signed += " ".join(file.block.find_values("_software.version"))
    elif parents := _TEMPLATE_PARENTS.search(file.data, 0, _HEADER_BYTES):
        metadata["templates"] = parents[1] != b"N/A"
    if not file.experiment:
        metadata["weights"] = next(
            (w for s, w in _WEIGHTS_BY_SIGNATURE.items() if s in signed), None
        )
    return metadata


def as_columns(*sources: Metadata) -> dict[str, Any]:
    """Merge metadata, the later over the earlier. What has no column of its own joins `params`."""
    metadata = {k: v for source in sources for k, v in source.items() if v is not None and v != ""}
    columns = {name: metadata.pop(name, None) for name in (*_COLUMNS, *_FLAGS)}
    for name in _WHOLE_NUMBERS:
        text = str(columns[name])
        is_whole = text.isdecimal() and len(text) <= _LARGEST_WHOLE_NUMBER_DIGITS
        columns[name] = int(text) if is_whole else None
    params = {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in metadata.items()}
    return columns | {"params": encode_params(params)}


def encode_params(params: dict[str, str]) -> str:
    """Write parameters as JSON, with equal sets giving equal text."""
    return msgspec.json.encode(params, order="sorted").decode()


def merge_params(*encoded: str) -> str:
    """Join sets of parameters, the later over the earlier."""
    return encode_params({k: v for text in encoded for k, v in msgspec.json.decode(text).items()})


def params_contradict(first: str, second: str) -> bool:
    """Tell whether two sets of parameters give one key different values."""
    return merge_params(first, second) != merge_params(second, first)
