"""`foldaudit export`, `remove`, `prune`, `restore` and `verify`."""

import shlex
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import polars as pl
import typer

from foldaudit._base.errors import RunError, UserError
from foldaudit._base.progress import log
from foldaudit._base.wording import counted, listed
from foldaudit.lake.paths import DAMAGED_FOLDER, MANIFEST_FILE
from foldaudit.lake.repair import cost_of_repair, repair
from foldaudit.lake.store import Lake, locked_lake
from foldaudit.lake.upkeep import delete_structures
from foldaudit.lake.verification import damaged_parts, verify_lake
from foldaudit.pipeline.context import RunContext, open_context
from foldaudit.pipeline.lake_access import watching_for_damage
from foldaudit.pipeline.models.removal import deletable_structures, remove_models, restore_models
from foldaudit.pipeline.publication import NothingMatchedError, tidy
from foldaudit.study.loading import load_study
from foldaudit.warehouse.connection import find_lake, find_warehouse, open_warehouse
from foldaudit.warehouse.export import export_models
from foldaudit.warehouse.querying import explained_errors, register_selection
from foldaudit_cli.running import materialize


def export(
    study: Path, query: str, out: Path, suffix: str, reference: str | None, is_superposed: bool
) -> None:
    file = find_warehouse(study)
    count = 0
    with closing(open_warehouse(file)) as connection, explained_errors(connection):
        lake = Lake(file.parent)
        for path in export_models(connection, lake, query, out, suffix, reference, is_superposed):
            print(path)
            count += 1
    if not count:
        raise UserError("the query selects no model that has coordinates")
    log.info("Wrote %s", counted(count, "file"))


def remove(location: Path, query: str, is_confirmed: bool) -> None:
    with open_context(load_study(location)) as context:
        with (
            closing(open_warehouse(find_warehouse(location))) as connection,
            explained_errors(connection),
        ):
            register_selection(connection, query)
            selected = connection.sql("from stored.models semi join selection using (model_id)")
            rows = selected.select("model_id", "method").fetchall()
        ids = {model_id for model_id, _ in rows}
        if not ids:
            raise UserError("the query selects no model")
        methods = listed(sorted({method for _, method in rows}))
        log.info("This deletes %s from the lake, of: %s", counted(len(ids), "model"), methods)
        if not is_confirmed and not _confirm():
            raise UserError("nothing was removed. In a script, confirm with --yes")
        with watching_for_damage(context.lake):
            remove_models(context, ids)
            _run(context)
            _delete(context.lake, deletable_structures(context.lake).filter("is_removed"))
    print(f"Removed {counted(len(ids), 'model')}. Their source files are untouched.")


def prune(location: Path, is_confirmed: bool) -> None:
    with open_context(load_study(location)) as context, watching_for_damage(context.lake):
        # A superseded model counts again if its file has come back since the last run.
        _run(context)
        structures = deletable_structures(context.lake)
        if structures.is_empty():
            print("Nothing is superseded.")
            return
        amount = counted(len(structures), "superseded structure")
        log.info("This deletes %s from the lake, for good", amount)
        if not is_confirmed and not _confirm():
            raise UserError("nothing was deleted. In a script, confirm with --yes")
        _delete(context.lake, structures)
    print(f"Deleted {amount}. The results are unchanged.")


def restore(location: Path) -> None:
    with open_context(load_study(location)) as context:
        count = restore_models(context.lake)
    print(f"Forgot {counted(count, 'removal')}. The next run reads those files, if they are there.")


def verify(study: Path, is_repairing: bool) -> None:
    root = find_lake(study)
    if not (root / MANIFEST_FILE).is_file() and not root.is_dir():
        raise UserError(f"there is no lake at {root}")
    count, faults = verify_lake(root)
    for path, fault in faults.items():
        print(f"{fault}: {root / path}")
    if not faults:
        print(f"All {counted(count, 'file')} match their checksums.")
    elif is_repairing:
        with locked_lake(root) as lake:
            parts = damaged_parts(root, lake.manifest)
            repair(lake, parts)
        print(f"Set {counted(len(parts), 'part')} aside in {root / DAMAGED_FOLDER}. Run the study.")
    else:
        summary = f"{len(faults)} of {counted(count, 'file')} damaged. {_way_back(study, faults)}"
        raise RunError(summary)


def _run(context: RunContext) -> None:
    # Removing the last model is no fault.
    with suppress(NothingMatchedError):
        materialize(context)


def _way_back(study: Path, paths: Iterable[str]) -> str:
    names = sorted({Path(path).parent.name for path in paths} - {""})
    if not names:
        return "A run rebuilds the warehouse"
    costs = (f"  {name}: {cost_of_repair(name) or 'made again, with no loss'}" for name in names)
    command = f"foldaudit verify {shlex.quote(str(study))} --repair"
    return "\n".join([f"Copy them from a backup. Or use `{command}`, then run the study:", *costs])


def _delete(lake: Lake, structures: pl.DataFrame) -> None:
    delete_structures(lake, structures["structure_id"])
    tidy(lake)


def _confirm() -> bool:
    try:
        return typer.confirm("Go on?", err=True)
    except typer.Abort:
        return False
