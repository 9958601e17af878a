"""Short hashes that stand for content, settings or code."""

import ast
import os
from collections.abc import Iterator
from functools import cache
from importlib import metadata, resources
from importlib.resources.abc import Traversable

import xxhash

# 80 bits: among ten million ids, the chance of any clash is 4e-11.
_HEX_DIGITS = 20


def fingerprint(*parts: bytes | str | int | float | None) -> str:
    """Hash the parts, in order."""
    hasher = xxhash.xxh3_128()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(len(data).to_bytes(8, "little"))
        hasher.update(data)
    return hasher.hexdigest()[:_HEX_DIGITS]


def file_stamp(path: str | os.PathLike[str]) -> str | None:
    """Return a file's size and time as one text, or None if it can't be seen."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_size}@{status.st_mtime_ns}"


@cache
def logic_version(*modules: str, libraries: tuple[str, ...] = ()) -> str:
    """Hash what some of foldaudit's modules do: comments, docstrings and layout don't count.

    `modules` are files or folders below the package, such as "metrics".
    """
    package = resources.files("foldaudit")
    sources = [file for module in modules for file in _files(package.joinpath(module), (".py",))]
    return fingerprint(
        *(_without_prose(source.read_text("utf-8")) for source in sources),
        *(metadata.version(library) for library in libraries),
    )


@cache
def package_version(*packages: str) -> str:
    """Hash every source file of the packages, to the byte."""
    suffixes = (".py", ".sql", ".toml", ".csv", ".html", ".js", ".css")
    files = [file for package in packages for file in _files(resources.files(package), suffixes)]
    return fingerprint(*(file.read_bytes() for file in files))


def _files(root: Traversable, suffixes: tuple[str, ...]) -> Iterator[Traversable]:
    if root.is_dir():
        for child in sorted(root.iterdir(), key=lambda child: child.name):
            yield from _files(child, suffixes)
    elif root.name.endswith(suffixes):
        yield root


def _without_prose(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.unparse(tree)
