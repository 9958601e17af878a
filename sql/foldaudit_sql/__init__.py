"""foldaudit's SQL, and the registry of columns.

`views/` holds one view per file, `tables/` the tables derived at publication, `macros/` functions,
`lookups/` functions that return rows, and `checks/` queries whose every row is a fault. Each file
opens with a comment that says what it holds.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib import resources
from itertools import takewhile


@dataclass(frozen=True)
class Query:
    name: str
    sql: str

    @property
    def doc(self) -> str:
        comment = takewhile(lambda line: line.startswith("--"), self.sql.splitlines())
        return " ".join(line.removeprefix("--").strip() for line in comment)


def queries(folder: str) -> list[Query]:
    """Return a folder's queries, each after those that it reads."""
    files = sorted(resources.files(__package__).joinpath(folder).iterdir(), key=lambda f: f.name)
    by_name = {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files}
    reads = {
        name: sorted(
            set(re.findall(r"(?:(?<=from )|(?<=join )|(?<=stored\.)|\b(?=\w+\())\w+", sql))
            & by_name.keys() - {name}
        )
        for name, sql in by_name.items()
    }
    return [Query(name, by_name[name]) for name in TopologicalSorter(reads).static_order()]
