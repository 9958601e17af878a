"""The [[predictions]] entries for the found files, with methods from folders and predictors."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath

from foldaudit.pipeline.audit.files import File
from foldaudit.pipeline.audit.words import is_filler, is_predictor, words_of
from foldaudit.study.patterns import PathPattern, placeholders
from foldaudit.study.schema import Predictions

UNNAMED = "predictor"
_MOST_METHOD_FOLDERS = 24
_NUMBER = re.compile(r"(?<![A-Z\d])\d+|\d+(?![A-Z\d])")  # but not a mutation's, as in E48A
_METHOD = "{method}"
_SETTING = re.compile(r"(?<![A-Za-z0-9])([a-z]{3,})([-_=])\d+(?![A-Za-z])")
_RESERVED = {"method", "target", "weights", "template", "templates"}

Folders = dict[str, list[File]]


@dataclass(frozen=True)
class EntryPlanner:
    """Covers every file that is not kept out, with few entries that take in later ones too.

    Parameters
    ----------
    given
        The audit's paths. No entry reaches outside them.
    find
        Returns the files on disk that a pattern matches.
    """

    given: frozenset[str]
    find: Callable[[str], set[str]]

    def entries(self, files: Sequence[File]) -> list[Predictions]:
        return self._below("", list(files), None)

    def _below(self, root: str, files: list[File], method: str | None) -> list[Predictions]:
        """Return the entries of each part of a folder, or one that stands for them all."""
        folders, loose = _split(root, files)
        are_methods = method is None and _are_methods(folders)
        parts = {
            folder: self._below(folder, own, _label(folder) if are_methods else method)
            for folder, own in sorted(folders.items())
        }
        by_method = _by_method(loose, method)
        if self._is_given(root) and not any(file.is_kept_out for file in files):
            # What holds no model goes with whatever method is beside it.
            methods = {e.method for f, own in parts.items() if _has_models(folders[f]) for e in own}
            methods |= {name for name, own in by_method.items() if _has_models(own)}
            if len(methods) <= 1 and None not in methods:
                patterned = _with_settings(root, list(folders))
                path = patterned if _covers(patterned, root, files) else root or "."
                return [Predictions(path=path, method=next(iter(methods), method or UNNAMED))]
            is_nested = all([e.path for e in own] == [f"{f}/{_METHOD}"] for f, own in parts.items())
            pattern = posixpath.join(root, _METHOD if are_methods else f"*/{_METHOD}")
            is_regular = (are_methods or is_nested) and not _has_models(loose)
            if is_regular and _covers(pattern, root, files):
                return [Predictions(path=pattern)]
        beside = [
            Predictions(path=path, method=name)
            for name, own in sorted(by_method.items())
            for path in self._globbed(root, [file.path for file in own], files)
        ]
        return [*beside, *(entry for own in parts.values() for entry in own)]

    def _globbed(self, root: str, paths: list[str], every: list[File]) -> list[str]:
        """Return one glob that matches just these files, if there is one; else the files."""
        start, end = _common_start(paths), _common_start([path[::-1] for path in paths])[::-1]
        pattern = f"{start.rstrip('0123456789')}*{end.lstrip('0123456789').rpartition('/')[2]}"
        matched = {path for path, _ in PathPattern(pattern).match([file.path for file in every])}
        is_exact = matched == set(paths) and (self._is_given(root) or self.find(pattern) == matched)
        return [pattern] if len(paths) > 1 and is_exact and not placeholders(pattern) else paths

    def _is_given(self, path: str) -> bool:
        own = PurePosixPath(path)
        is_inside = not own.is_absolute() and own.parts[:1] != ("..",)
        places = (str(each) for each in (own, *own.parents) if is_inside or each.parts)
        return not self.given.isdisjoint(places)


def _split(root: str, files: list[File]) -> tuple[Folders, list[File]]:
    """Return the files of each folder or archive in `root`, and those that lie in it."""
    folders, loose, start = defaultdict(list), [], len(posixpath.join(root, ""))
    for file in files:
        end = file.path.find("/", start)
        if end < 0:
            loose.append(file)
        else:
            folders[file.path[:end] or "/"].append(file)
    return folders, loose


def _are_methods(folders: Folders) -> bool:
    """Folders are methods if they hold the same protein, and aren't merely numbered runs."""
    held = {f: {p for file in own for p in file.proteins} for f, own in folders.items()}
    names = [posixpath.basename(folder) for folder, proteins in held.items() if proteins]
    if not 1 < len(names) <= _MOST_METHOD_FOLDERS:
        return False
    is_shared = max(Counter(p for proteins in held.values() for p in proteins).values()) > 1
    kinds = Counter(
        _NUMBER.sub("0", n) for n in names if not any(map(is_predictor, words_of(n)[-2:]))
    )
    return (
        is_shared
        and max(kinds.values(), default=1) == 1
        and not any(all(map(str.isdigit, words_of(name))) for name in names)
        and not all(is_filler(word) for name in names for word in words_of(name))
        and all(len({file.predictor for file in own} - {None}) <= 1 for own in folders.values())
    )


def _label(folder: str) -> str:
    return posixpath.basename(folder).strip() or UNNAMED


def _by_method(loose: list[File], method: str | None) -> Folders:
    """A file of no known predictor goes with its neighbours, if they are all of one."""
    known = {file.predictor for file in loose} - {None}
    usual = known.pop() if len(known) == 1 else None
    by_method = defaultdict(list)
    for file in loose:
        if not file.is_kept_out:
            by_method[method or file.predictor or usual or UNNAMED].append(file)
    return by_method


def _with_settings(root: str, folders: list[str]) -> str:
    """Turn folders such as max_8 and max_16 into max_{max}, which makes that a parameter."""

    def placeholder(match: re.Match[str]) -> str:
        word, joint = match[1], match[2]
        is_setting = not is_filler(word) and not is_predictor(word) and word not in _RESERVED
        return f"{word}{joint}{{{word}}}" if is_setting else match[0]

    names = [posixpath.basename(folder) for folder in folders]
    patterns = {_SETTING.sub(placeholder, name) for name in names}
    return posixpath.join(root, *patterns) if len(patterns) == 1 < len(names) else ""


def _covers(pattern: str, root: str, files: list[File]) -> bool:
    """Tell whether a pattern takes in every file, and has no placeholder by accident."""
    if not pattern or placeholders(root):
        return False
    return len(PathPattern(pattern).match([file.path for file in files])) == len(files)


def _common_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _has_models(files: list[File]) -> bool:
    return any(file.proteins for file in files)
