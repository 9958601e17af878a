"""What a model's path says about it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from foldaudit.sources.predictors.layouts import LAYOUTS, Layout
from foldaudit.sources.predictors.side_files import Metadata, SideFile, alphafold2_weights
from foldaudit.structures.formats import is_mmcif, split_suffix, structure_stem
from foldaudit.structures.plddt import Confidence

_IDENTIFYING = ("job", "model_type", "flavour", "network", "seed", "sample", "variant")
_METADATA_IN_NAMES = ("job", "network", "seed", "sample", "recycle", "rank")
_SEED_FOLDER = re.compile(r".*(?:(?<![a-z])seed[-_=]?(\d+)|(?:^|/)(\d+)/boltz_results_)", re.I)
_DROPOUT = re.compile(r"((?<![a-z])(?:no|wo|without)[-_]?)?dropout", re.I)
_TEMPLATE_FOLDER = re.compile(r"(.*_)?templates?(_\d+)?")


@dataclass(frozen=True)
class ModelName:
    directory: str
    stem: str
    layout: Layout | None = None
    parts: dict[str, str] | None = None  # the groups that the layout's patterns captured

    @property
    def folder(self) -> str:
        """The job's folder: the file's own, or the one above a folder that is part of the name."""
        is_in_name = self.layout is not None and self.layout.folder is not None
        return posixpath.dirname(self.directory) if is_in_name else self.directory

    @property
    def is_alias(self) -> bool:
        return self.layout is not None and self.layout.is_alias

    @property
    def tag(self) -> str:
        """What tells this prediction from others of its folder: never a rank or a relaxation."""
        if self.parts is None:
            return self.stem
        return "/".join(self.parts.get(part, "") for part in _IDENTIFYING)

    @property
    def confidence(self) -> Confidence | None:
        """What the B-factor column holds, where the name says: RoseTTAFold's is an error in Å."""
        return "error" if self.stem.endswith(".crderr") else None

    def metadata(self, has_side_file: bool = False) -> Metadata:
        parts, layout = self.parts or {}, self.layout
        path = posixpath.join(self.directory, self.stem)
        is_certain = layout is not None and (
            layout.telltale is None or has_side_file or bool(re.search(layout.telltale, path))
        )
        metadata: Metadata = {name: parts.get(name) for name in _METADATA_IN_NAMES}
        if parts.get("rank0") and is_certain:
            metadata["rank"] = int(parts["rank0"]) + 1
        if parts.get("relaxation"):
            metadata["is_relaxed"] = parts["relaxation"] == "relaxed"
        if "model_type" in parts or "flavour" in parts:
            model_type = parts.get("model_type") or f"alphafold2{parts['flavour']}"
            metadata["weights"] = alphafold2_weights(model_type)
        if dropout := _DROPOUT.search(parts.get("variant", "")):
            metadata["dropout"] = not dropout[1]
        return metadata | (layout.metadata if layout and is_certain else {})

    def folder_metadata(self) -> Metadata:
        """Boltz and Chai-1 write no seed, so people put it in a folder's name."""
        match = _SEED_FOLDER.match(self.directory)
        return {"seed": match[1] or match[2]} if match else {}

    def side_files(self, exists: Callable[[str], object]) -> Iterator[tuple[SideFile, str, str]]:
        """Yield the side files that exist, each with its path and this model's key in it."""
        is_found = False
        for side_file, path, key in self._possible_side_files:
            if not (side_file.is_fallback and is_found) and (is_found := bool(exists(path))):
                yield side_file, path, key

    @cached_property
    def _possible_side_files(self) -> list[tuple[SideFile, str, str]]:
        parts, possible = self.parts or {}, []
        for side_file in self.layout.side_files if self.layout else ():
            name = side_file.name.format_map(parts)
            directory = self.folder if name.startswith("../") else self.directory
            path = (f"{directory}/" if directory else "") + name.removeprefix("../")
            possible.append((side_file, path, side_file.key.format_map(parts)))
        return possible


@lru_cache(maxsize=4096)
def name_model(path: str) -> ModelName:
    directory, _, name = path.rpartition("/")
    stem = structure_stem(name)
    if stem is None:
        return ModelName(directory, split_suffix(name)[0])
    for layout in LAYOUTS:
        if match := layout.stem_pattern.fullmatch(stem):
            parts = match.groupdict("")
            if layout.folder is not None:
                if not (in_folder := re.fullmatch(layout.folder, posixpath.basename(directory))):
                    continue
                parts |= in_folder.groupdict("")
                parts["folder"] = posixpath.basename(posixpath.dirname(directory))
            return ModelName(directory, stem, layout, parts)
    return ModelName(directory, stem)


def topology_paths(trajectory: str) -> list[str]:
    """Return where a trajectory's topology may be: under its own name, or as BioEmu names it."""
    name = name_model(trajectory)
    return [posixpath.join(name.directory, f"{stem}.pdb") for stem in (name.stem, "topology")]


def why_no_prediction(path: str, name: ModelName) -> str | None:
    """Tell from its path that a structure file is not a prediction."""
    if name.stem.startswith("._"):
        return "macOS metadata, not a structure"
    is_among_templates = _TEMPLATE_FOLDER.fullmatch(posixpath.basename(name.directory))
    if "_template_hit_" in name.stem or (is_among_templates and is_mmcif(path) and not name.layout):
        return "a template given to the predictor, not a prediction"
    return None
