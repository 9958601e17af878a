"""The user's cache folder, for what is slow to make and the same for every study."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("FOLDAUDIT_CACHE") or platformdirs.user_cache_dir("foldaudit"))
