"""A lake belongs to one study's folder, since its paths start there."""

import os
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit.lake.store import Lake
from foldaudit.study.loading import Study, load_study


def claim_lake(study: Study, lake: Lake) -> None:
    """Record the study as the lake's, unless a study in another folder still uses it."""
    root = lake.root.resolve()
    if lake.manifest.study is not None:
        owner = (root / lake.manifest.study).resolve()
        if _names_lake(owner, root):
            if owner.parent == study.file.resolve().parent:
                return
            raise study.error(
                f"the lake {lake.root} belongs to {owner}, and their paths would be mixed up. "
                "Give this study its own `lake`; or, if it replaces that one, delete that file"
            )
    lake.amend(study=Path(os.path.relpath(study.file.resolve(), root)).as_posix())


def _names_lake(file: Path, root: Path) -> bool:
    try:
        return load_study(file).lake.resolve() == root
    except UserError:
        return file.exists()  # a study with a typo in it has not given its lake up
