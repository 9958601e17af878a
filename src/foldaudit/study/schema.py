"""The keys of a study file."""

import re
from datetime import date
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from foldaudit._base.errors import suggest
from foldaudit._base.limits import MAX_STATES
from foldaudit.metrics.kinds import FEATURES, KINDS
from foldaudit.metrics.tm_scores import Engine
from foldaudit.structures.alignment import LOOSEST_EVALUE
from foldaudit.structures.plddt import Confidence
from foldaudit.study.benchmarks import BENCHMARKS
from foldaudit.study.conditions import Conditions, overlap, parse_condition
from foldaudit.study.patterns import placeholders
from foldaudit.study.region_text import parse_atom, parse_region

OTHER = "other"


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


def _as_region(value: Any) -> Any:
    parts = value if isinstance(value, list) else [value]
    if len(parts) == 2 and all(isinstance(part, int) for part in parts):
        first, last = parts
        raise ValueError(f'{value} is ambiguous. Write "{first}-{last}" or "{first},{last}"')
    text = ",".join(str(part) for part in parts)
    parse_region(text)
    return text


def _as_parameter(value: Any) -> Any:
    if isinstance(value, dict | list):
        raise ValueError("a parameter is one text, number or true/false")
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_sequence(text: str) -> str:
    letters = "".join(text.split()).upper()
    if not letters.isascii() or not letters.isalpha():
        raise ValueError("a sequence holds one-letter codes only")
    return re.sub("[BJOUZ]", "X", letters)


def _known_kind(text: str) -> str:
    name = re.sub("[- ]", "_", text.lower())
    if name not in KINDS:
        raise ValueError(f"there is no kind '{text}'. {suggest(name, KINDS)}")
    return name


def _benchmark_or_folder(name: str) -> str:
    return name.lower() if name.lower() in BENCHMARKS else name


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
RegionText = Annotated[str, BeforeValidator(_as_region)]
Day = Annotated[date, BeforeValidator(lambda day: date.fromisoformat(str(day)))]
Url = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]
AtomText = Annotated[str, AfterValidator(lambda text: ":".join(parse_atom(text)))]
Sequence = Annotated[str, AfterValidator(as_sequence)]
Share = Annotated[float, Field(ge=0, le=1)]
Angstroms = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(key, cls.model_fields)}")
        return given


class Rules(Section):
    """Every threshold. Changing one measures nothing again."""

    tm_region: Share = 0.6
    plddt: Annotated[float, Field(ge=0, le=100)] = 70
    tier_medium: Share = 0.7
    tier_good: Share = 0.8
    tier_high: Share = 0.9
    match_identity: Share = 0.9
    match_residues: Annotated[int, Field(ge=1)] = 20
    match_evalue: Annotated[float, Field(gt=0, le=LOOSEST_EVALUE)] = LOOSEST_EVALUE
    region_coverage: Share = 0.5
    region_residues: Annotated[int, Field(ge=3)] = 5
    ensemble_coverage: Share = 0.5
    short_region_residues: Annotated[int, Field(ge=0)] = 25
    near_miss_rmsd: Angstroms = 2.0
    complex_rmsd_chain: Angstroms = 10.0
    complex_tm_region: Share = 0.5
    lenient_tm_region: Share = 0.5
    rmsd_region: Angstroms = 5.0
    tm_chain: Share = 0.8
    pocket_radius: Annotated[float, Field(gt=0, le=1)] = 0.5
    rmsd_domain: Angstroms = 3.0
    region_separation: Angstroms = 2.0
    domain_separation: Angstroms = 1.0
    site_separation: Angstroms = 0.5
    contacts_kept: Share = 0.7
    longest_ca_step: Angstroms = 10.0
    odd_step_share: Share = 0.1
    populated_share: Share = 0.05
    bound_distance: Annotated[float, Field(gt=0, le=20)] = 2.0
    balance_other: Share = 0.24
    balance_minority: Share = 0.256
    cluster_sample: Annotated[int, Field(ge=2, le=20_000)] = 2000
    min_targets: Annotated[int, Field(ge=3)] = 5
    significance: Share = 0.05
    flexible_b_score: float = 2.0
    homolog_tm_chain: Share = 0.5
    homolog_margin: Share = 1 / 3


_FOR_THE_WHOLE_STUDY = {"min_targets", "significance"}


class State(Section):
    structure: Text | None = None
    region: RegionText | None = None
    released: Day | None = None
    where: dict[Text, Text] = {}

    @model_validator(mode="after")
    def _check_definition(self) -> Self:
        if not self.structure and (self.region or self.released or not self.where):
            raise ValueError("a state needs a `structure`, unless it has `where` alone")
        return self


def _as_state(value: Any) -> Any:
    return {"structure": value} if isinstance(value, str) else value


class Target(Section):
    protein: Text | None = None
    kind: Annotated[str, AfterValidator(_known_kind)] | None = None
    region: RegionText | None = None
    residues: Sequence | None = None
    states: dict[Text, Annotated[State, BeforeValidator(_as_state)]] = {}
    sequence: Sequence | None = None
    numbering: Text | None = None
    ground_state: Text | None = None
    only_state: Text | None = None
    ligand: Annotated[Text, AfterValidator(str.upper)] | None = None
    msa: Text | None = None
    cluster_radius: Angstroms | None = None
    distances: dict[Text, tuple[AtomText, AtomText]] = {}
    dihedrals: dict[Text, tuple[AtomText, AtomText, AtomText, AtomText]] = {}
    rules: Rules = Rules()

    @property
    def structures(self) -> list[str]:
        """Every structure that the target names."""
        named = (*(state.structure for state in self.states.values()), self.numbering)
        return [structure for structure in named if structure]

    @property
    def has_region(self) -> bool:
        return bool(self.region or any(state.region for state in self.states.values()))

    @property
    def conditions(self) -> dict[str, Conditions]:
        """By state; empty unless the states have `where`."""
        return {
            name: {f: parse_condition(text, f in self.dihedrals) for f, text in state.where.items()}
            for name, state in self.states.items()
            if state.where
        }

    @model_validator(mode="after")
    def _check_states(self) -> Self:
        if len(self.states) > MAX_STATES:
            raise ValueError(f"a target has up to {MAX_STATES} states")
        if not self.structures and (self.distances or self.dihedrals or self.region):
            raise ValueError("residue numbers need a structure to refer to. Give `numbering`")
        if not self.structures and not self.sequence:
            raise ValueError("a target needs `states`, or else its `sequence`")
        if OTHER in map(str.lower, self.states):
            raise ValueError(f"'{OTHER}' stands for none of the states. Choose another name")
        for name in filter(None, (self.ground_state, self.only_state)):
            if name not in self.states:
                raise ValueError(f"'{name}' is not one of its states. {suggest(name, self.states)}")
        if refused := sorted(self.rules.model_fields_set & _FOR_THE_WHOLE_STUDY):
            raise ValueError(f"`{refused[0]}` is about all targets together. Put it under [rules]")
        return self

    @model_validator(mode="after")
    def _check_region(self) -> Self:
        kind = KINDS.get(self.kind or "")
        if kind and kind.is_site and not kind.find_region and not self.has_region:
            raise ValueError(f"a {kind.name} target needs a `region`")
        if self.residues and not self.has_region:
            raise ValueError("`residues` spells the region, and there is none")
        return self

    @model_validator(mode="after")
    def _check_conditions(self) -> Self:
        features = [*self.distances, *self.dihedrals]
        if len(set(features)) < len(features):
            raise ValueError("a distance and a dihedral have one name. Rename one")
        for name in (name for state in self.states.values() for name in state.where):
            if name not in features:
                raise ValueError(f"'{name}' is no distance or dihedral. {suggest(name, features)}")
        conditions = self.conditions
        if 0 < len(conditions) < len(self.states):
            raise ValueError("give `where` to every state, or to none")
        if self.kind and bool(conditions) != (self.kind == FEATURES.name):
            raise ValueError(f"states with `where`, and only they, are of the kind {FEATURES.name}")
        for first, second in combinations(conditions, 2):
            if overlap(conditions[first], conditions[second]):
                raise ValueError(
                    f"a chain could be both '{first}' and '{second}': their conditions overlap. "
                    "Part them on a distance or dihedral that both name"
                )
        return self


class Predictions(Section):
    path: Text
    method: Text | None = None
    target: Text | None = None
    weights: Text | None = None
    confidence: Confidence | None = None
    ptm_table: Text | None = None
    experiments: bool = False
    params: dict[Text, Annotated[str, BeforeValidator(_as_parameter)]] = {}

    @model_validator(mode="after")
    def _check_method(self) -> Self:
        captured = placeholders(self.path)
        if self.method is None and "method" not in captured:
            raise ValueError("give a `method`, or put {method} in the path")
        for name in placeholders(self.method or "") if captured else ():
            if name not in captured:
                raise ValueError(
                    f"`method` has {{{name}}}, and the path doesn't. {suggest(name, captured)}"
                )
        return self


class Pdb(Section):
    folders: Texts = []
    rcsb: bool = False
    min_identity: Annotated[float, Field(ge=0.2, le=1)] = 0.9
    max_homologs: Annotated[int, Field(ge=0)] = 500
    complete: bool = False
    search_url: Url = "https://search.rcsb.org"
    data_url: Url = "https://data.rcsb.org"
    files_url: Url = "https://files.rcsb.org"
    timeout: Annotated[float, Field(gt=0, le=3600)] = 60
    retries: Annotated[int, Field(ge=0, le=10)] = 4
    requests_per_second: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 4

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        if self.complete and not self.folders and not self.rcsb:
            raise ValueError(
                "`complete` says that `folders` hold the whole PDB, and there are none"
            )
        return self


class Weights(Section):
    cutoff: Day | None = None
    list: Text | None = None
    column: Text | None = None
    exclude_nmr: bool = False
    max_resolution: Annotated[float, Field(gt=0)] | None = None
    default_templates: bool = False
    msa: bool = True
    source: Text | None = None


class UserTable(Section):
    path: Text


class Settings(Section):
    """A study file, as it is written."""

    lake: Text = "data_lake"
    scheduler: Text | None = None
    simulated: bool = False
    tm_engine: Engine = "numba"
    benchmarks: Annotated[
        list[Annotated[Text, AfterValidator(_benchmark_or_folder)]], BeforeValidator(_as_list)
    ] = []
    target_table: Text | None = None
    references: Texts = []
    targets: dict[Text, Target] = {}
    predictions: Annotated[list[Predictions], BeforeValidator(_as_list)] = []
    pdb: Pdb = Pdb()
    weights: dict[Text, Weights] = {}
    tables: dict[Text, UserTable] = {}
    rules: Rules = Rules()
