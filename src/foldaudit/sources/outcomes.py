"""What became of a file."""

from typing import Literal, NamedTuple

Status = Literal["ingested", "copy", "skipped", "rejected"]


class Outcome(NamedTuple):
    status: Status
    reason: str | None = None


INGESTED = Outcome("ingested")


def skipped(reason: str) -> Outcome:
    return Outcome("skipped", reason)


def rejected(reason: object) -> Outcome:
    return Outcome("rejected", str(reason))
