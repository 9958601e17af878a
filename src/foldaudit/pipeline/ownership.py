"""A lake belongs to one study's folder, since its paths start there."""

import os
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit.lake.store import Lake
from foldaudit.study.loading import Study, load_study


def claim_lake(study: Study, lake: Lake) -> None:
    """Record the study as the lake's, unless a study in another folder still uses it."""
    if not require_own_lake(study, lake):
        relative = os.path.relpath(study.file.resolve(), lake.root.resolve())
        lake.amend(study=Path(relative).as_posix())


def require_own_lake(study: Study, lake: Lake) -> bool:
    """Refuse another folder's lake. Tell whether this one's has it already."""
    root = lake.root.resolve()
    owner = (root / lake.manifest.study).resolve() if lake.manifest.study else None
    if owner is None or not _names_lake(owner, root):
        return False
    if owner.parent != study.file.resolve().parent:
        raise study.error(
            f"the lake {lake.root} belongs to {owner}, and their paths would be mixed up. "
            "Give this study its own `lake`; or, if it replaces that one, delete that file"
        )
    return True


def _names_lake(file: Path, root: Path) -> bool:
    try:
        return load_study(file).lake.resolve() == root
    except UserError:
        return file.exists()  # a study with a typo in it has not given its lake up
