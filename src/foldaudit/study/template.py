"""A new, commented study file."""

from importlib import resources
from pathlib import Path

from foldaudit._base.errors import UserError
from foldaudit.study import STUDY_FILE


def write_template(folder: Path) -> Path:
    file = folder / STUDY_FILE
    if file.exists():
        raise UserError(f"{file} is already there. Edit it, or choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    file.write_bytes(resources.files(__package__).joinpath("template.toml").read_bytes())
    return file
