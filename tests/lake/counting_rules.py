"""The rules of docs/counting.md in plain Python, sharing no code with the product."""

from collections import Counter
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple


class File(NamedTuple):
    folder: str  # or archive
    job: str  # empty where the name holds none
    network: int
    rank: int
    is_relaxed: bool
    shape: int  # stands for the unrelaxed coordinates
    depth: int | None

    name = property(lambda self: self[:3])
    path = property(lambda self: self[:5])


@dataclass
class Sighting:
    arrivals: list[int]
    lost: float = inf
    is_overwritten: bool = False


@dataclass
class Rules:
    seen: dict[File, Sighting] = field(default_factory=dict)
    removed: set[File] = field(default_factory=set)

    def search(self, now, found):
        for file, each in self.seen.items():
            if file not in found:
                each.lost = min(each.lost, now)
                each.is_overwritten |= any(other.path == file.path for other in found)
        for file in found:
            each = self.seen.setdefault(file, Sighting([now]))
            if each.lost < inf:
                self.seen[file] = Sighting([*each.arrivals, now])

    def prediction(self, file):
        """A relaxed file stands alone until it has been seen beside its unrelaxed one."""
        twins = [each for each in self.seen if each.shape == file.shape]
        pairs = ((a, b) for a in twins for b in twins if a.is_relaxed > b.is_relaxed)
        is_alone = file.is_relaxed and not any(a.name == b.name for a, b in pairs)
        return file.shape, is_alone, file.depth

    def models(self, method_of):
        """Count the models by method, shape, depth, and whether the relaxed file is scored."""
        what = {file: self.prediction(file) for file in self.seen}
        came = {file: each.arrivals[0] for file, each in self.seen.items()}
        lost = {file: each.lost for file, each in self.seen.items()}
        rivals = {f: [g for g in what if g.name == f.name and what[g] != what[f]] for f in what}

        def is_rerun(f):
            runs = ([h for h in rivals[f] if what[h] == what[g]] for g in rivals[f])
            return any(min(map(came.get, r)) >= lost[f] < max(map(lost.get, r)) for r in runs)

        superseded = {f for f in what if self.seen[f].is_overwritten or is_rerun(f)}
        for f in [f for f in what if f.is_relaxed and not what[f][1] and rivals[f]]:
            sources = [g for g in what if g.shape == f.shape and not g.is_relaxed]
            end = max(map(lost.get, sources))
            if all(g in superseded for g in sources if lost[g] == end):
                superseded.add(f)
                lost[f] = min(lost[f], end)

        method = {f: method_of(f) for f in what if method_of(f)}
        same = {f: [g for g in method if what[g] == what[f]] for f in method}
        later = {f: [g for g in same[f] if lost[g] > lost[f]] for f in method}
        since = {f: min(came[g] for g in same[f] if method[g] == method[f]) for f in method}
        followed = {
            f
            for f in method
            for g in later[f]
            if method[g] == method[f] or lost[f] in self.seen[g].arrivals
        }
        copied = {f for f in method if later[f] and len({since[g] for g in same[f]}) > 1}
        gone = followed | copied | superseded
        followed |= {f for f in copied if all(g in gone for g in method if g.folder == f.folder)}

        out = superseded | {f for f in method if what[f] in {what[g] for g in self.removed}}
        models = Counter()
        for label, prediction in {(method[f], what[f]) for f in method}:
            own = [
                f for f in method if (method[f], what[f]) == (label, prediction) and f not in out
            ]
            holders = [f for f in own if f not in followed]
            loose = {f.job for f in holders if "." not in f.folder}
            counted = [f for f in holders if "." not in f.folder or f.job not in loose]
            jobs = {f.job or f.folder.rpartition("/")[2].partition(".")[0] for f in counted}
            # With several jobs, which of them is scored relaxed is left open.
            is_relaxed = any(f.is_relaxed for f in own) if len(jobs) == 1 else None
            models[label, prediction[0], prediction[2], is_relaxed] += len(jobs)
        return +models
