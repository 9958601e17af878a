"""The names of what a lake's folder holds."""

REPORT_FILE = "report.html"
MANIFEST_FILE = "manifest.json"
WAREHOUSE_FILE = "warehouse.duckdb"
LOCK_FILE = ".lock"
TABLES_FOLDER = "tables"
DAGSTER_FOLDER = "dagster"
DOWNLOADS_FOLDER = "downloads"
DAMAGED_FOLDER = "damaged"
PARTIAL_PREFIX = ".partial-"

OWN_NAMES = (
    MANIFEST_FILE,
    WAREHOUSE_FILE,
    LOCK_FILE,
    TABLES_FOLDER,
    DAGSTER_FOLDER,
    DOWNLOADS_FOLDER,
    DAMAGED_FOLDER,
)
