"""The `report` step: write the report again only when the warehouse or the charts have changed."""

from pathlib import Path

from foldaudit._base.fingerprints import fingerprint, package_version
from foldaudit._base.progress import log
from foldaudit.lake.paths import REPORT_FILE
from foldaudit.lake.store import Lake


def update_report(lake: Lake) -> tuple[Path, bool]:
    """Return the report's file, and whether it is new."""
    file = lake.root / REPORT_FILE
    inputs = fingerprint(
        *lake.manifest.warehouse_checksums, package_version("foldaudit_dashboards")
    )
    if file.is_file() and lake.manifest.inputs.get("report") == inputs:
        return file, False
    # Imported here, so that a run with nothing new doesn't load Altair.
    from foldaudit_dashboards.report import write_report

    log.info("Writing the report")
    write_report(lake.root, file)
    lake.commit(inputs={"report": inputs})
    return file, True
