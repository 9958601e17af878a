"""Drafting a study: read the predictions, find their proteins and methods, and then the states."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from foldaudit._base.errors import UserError
from foldaudit._base.progress import log
from foldaudit._base.wording import listed
from foldaudit.lake.writing import write_file
from foldaudit.pipeline.audit.known import add_states
from foldaudit.pipeline.audit.methods import UNNAMED, EntryPlanner
from foldaudit.pipeline.audit.survey import take_survey
from foldaudit.pipeline.audit.targets import find_targets
from foldaudit.pipeline.context import RunContext
from foldaudit.pipeline.lake_access import watching_for_damage
from foldaudit.sources.discovery import find_files
from foldaudit.study import STUDY_FILE
from foldaudit.study.drafts import heading, study_text
from foldaudit.study.loading import Study, load_study
from foldaudit.study.schema import Pdb, Predictions, Settings, Target
from foldaudit.study.text_files import read_user_text


def outline_study(paths: Sequence[Path], folder: Path, pdb: Pdb) -> Study:
    """Return a study with no targets yet. `paths` and the PDB's start at the working folder."""
    folder = folder.expanduser().resolve()
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is no folder. Choose another with --out")
    spelt = {_spelt(path, folder) for path in paths}
    outermost = [
        p for p in sorted(spelt) if not any(_is_below(p, other) for other in spelt & _parents(p))
    ]
    entries = [Predictions(path=path, method=UNNAMED) for path in outermost]
    folders = [_spelt(Path(each), folder) for each in dict.fromkeys(pdb.folders)]
    settings = Settings(predictions=entries, pdb=pdb.model_copy(update={"folders": folders}))
    return Study(folder / STUDY_FILE, settings)


def is_drafted(outline: Study) -> bool:
    """Tell whether the same audit has written its study before. Refuse any other that is there."""
    if not os.path.lexists(outline.file):
        return False
    with suppress(OSError, UserError):
        lines = [line.strip() for line in read_user_text(outline.file).splitlines()]
        if set(_heading(outline).splitlines()) <= set(lines):
            return True
    raise UserError(
        f"{outline.file} is already there, and is not of these paths and this PDB source. "
        "Run it with `foldaudit run`, or choose another folder with --out"
    )


def warn_of_uncovered(outline: Study) -> None:
    """Name the files in the audit's paths that came after its study, and fit no entry of it."""
    study = load_study(outline.file)
    everything, covered = (
        find_files(each, (entry.path for entry in each.settings.predictions), "").stamps
        for each in (outline, study)
    )
    written = outline.file.stat().st_mtime
    # A file that is moved or copied in may keep its time of change, but not its ctime.
    if new := [
        p for p in everything if p not in covered and study.resolve(p).stat().st_ctime > written
    ]:
        log.warning(
            "LEFT OUT, since no [[predictions]] entry of the study covers them: %s. Add one, or "
            "audit again into another folder with --out",
            listed(new, 3),
        )


def draft_study(context: RunContext, is_simulated: bool = False) -> None:
    """Write the study file of the outline that `context` has."""
    outline, pdb = context.study, context.study.settings.pdb
    given = [entry.path for entry in outline.settings.predictions]
    with watching_for_damage(context.lake):
        survey = take_survey(context)
    has_source, are_all_real = bool(pdb.folders or pdb.rcsb), survey.files["is_experiment"].all()
    are_declared = are_all_real and survey.files["is_declared"].any()
    if are_all_real:
        # They name the proteins. With no PDB source, they are also what there is to group.
        survey = replace(survey, files=survey.files.with_columns(is_experiment=False))
    files, targets = find_targets(survey, given, outline.settings.rules)
    planner = EntryPlanner(
        frozenset(given), lambda text: set(find_files(outline, [text], "").stamps)
    )
    entries = [] if are_all_real and has_source else planner.entries(files)
    if are_declared:
        entries = [entry.model_copy(update={"experiments": True}) for entry in entries]
    if has_source:
        by_sequence = {name: Target(sequence=each.sequence) for name, each in targets.items()}
        settings = outline.settings.model_copy(update={"targets": by_sequence})
        with watching_for_damage(context.lake):
            add_states(replace(context, study=Study(outline.file, settings)), targets)
    notes = []
    if real := survey.files.filter("is_experiment")["path"].to_list():
        advice = "" if has_source else " To compare with them, audit again with --pdb."
        notes.append(f"Experiments, and so left out of the predictions: {listed(real, 3)}.{advice}")
        log.warning(notes[-1])
    text = study_text(_heading(outline), notes, targets, entries, pdb, is_simulated)
    if not is_drafted(outline):
        write_file(outline.file, text.encode())


def _heading(outline: Study) -> str:
    return heading([entry.path for entry in outline.settings.predictions], outline.settings.pdb)


def _spelt(path: Path, folder: Path) -> str:
    """Spell a path for a study in `folder`. A relative one stays relative, so both can move."""
    path = path.expanduser()
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    whole = path.absolute()
    if ".." in path.parts:  # past a link, that leads elsewhere than its text says
        whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    text = Path(whole if path.is_absolute() else os.path.relpath(whole, folder)).as_posix()
    if "\\" in text or text != text.strip() or text != text.encode(errors="replace").decode():
        raise UserError(f"{text!a}: a study can't hold this path. Rename it, or make a link")
    return text


def _parents(path: str) -> set[str]:
    return {str(parent) for parent in PurePosixPath(path).parents}


def _is_below(path: str, other: str) -> bool:
    return ".." not in PurePosixPath(path).relative_to(other).parts
