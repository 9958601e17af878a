"""`foldaudit export`, `remove`, `restore` and `verify`."""

from contextlib import closing
from pathlib import Path

import typer

from foldaudit._base.errors import RunError, UserError
from foldaudit._base.progress import log
from foldaudit._base.wording import counted, listed
from foldaudit.lake.paths import MANIFEST_FILE
from foldaudit.lake.store import Lake
from foldaudit.lake.verification import verify_lake
from foldaudit.pipeline.context import open_context
from foldaudit.pipeline.models.removal import remove_models, restore_models
from foldaudit.pipeline.publication import tidy
from foldaudit.study.loading import load_study
from foldaudit.warehouse.connection import find_lake, find_warehouse, open_warehouse
from foldaudit.warehouse.export import export_models
from foldaudit.warehouse.querying import explained_errors, register_selection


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
        raise UserError("the query selects no model")
    log.info("Wrote %s", counted(count, "file"))


def remove(location: Path, query: str, is_confirmed: bool) -> None:
    # Imported here, so that the other commands of this file don't load Dagster.
    from dagster_project.launching import materialize_study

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
        remove_models(context.lake, ids)
        materialize_study(context)
        tidy(context.lake, is_thorough=True)
    print(f"Removed {counted(len(ids), 'model')}. Their source files are untouched.")


def restore(location: Path) -> None:
    with open_context(load_study(location)) as context:
        count = restore_models(context.lake)
    print(f"Forgot {counted(count, 'removal')}. The next run reads those files, if they are there.")


def verify(study: Path) -> None:
    root = find_lake(study)
    if not (root / MANIFEST_FILE).is_file() and not root.is_dir():
        raise UserError(f"there is no lake at {root}")
    count, faults = verify_lake(root)
    for path, fault in faults.items():
        print(f"{fault}: {root / path}")
    if faults:
        raise RunError(
            f"{len(faults)} of {counted(count, 'file')} damaged. Restore them from a backup; "
            "a run rebuilds the warehouse by itself"
        )
    print(f"All {counted(count, 'file')} match their checksums.")


def _confirm() -> bool:
    try:
        return typer.confirm("Go on?", err=True)
    except typer.Abort:
        return False
