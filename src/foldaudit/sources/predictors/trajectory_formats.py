"""The xtc, TRR and DCD formats, through mdtraj."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gemmi

from foldaudit._base.arrays import Floats
from foldaudit.structures.periodic import box_vectors

_ANGSTROMS_PER_NANOMETRE = 10
_FRAMES_AT_A_TIME = 100


class Frame(NamedTuple):
    xyz: Floats  # in Å, shape (atoms, 3)
    box: Floats | None  # its three vectors as rows, in Å


class TrajectoryFormat(NamedTuple):
    name: str
    is_its_start: Callable[[bytes], bool]
    read: Callable[[str], Iterator[Frame]]  # from a path; raises OSError or RuntimeError


def _read_xtc(path: str) -> Iterator[Frame]:
    from mdtraj.formats import XTCTrajectoryFile

    yield from _gromacs_frames(XTCTrajectoryFile(path))


def _read_trr(path: str) -> Iterator[Frame]:
    from mdtraj.formats import TRRTrajectoryFile

    yield from _gromacs_frames(TRRTrajectoryFile(path))


def _gromacs_frames(trajectory: Any) -> Iterator[Frame]:
    with trajectory:
        while len((chunk := trajectory.read(_FRAMES_AT_A_TIME))[0]):
            positions, boxes = chunk[0], chunk[3]
            for index, xyz in enumerate(positions):
                has_box = boxes is not None and boxes[index].any()
                yield Frame(_in_angstroms(xyz), _in_angstroms(boxes[index]) if has_box else None)


def _in_angstroms(nanometres: Floats) -> Floats:
    return nanometres.astype(float) * _ANGSTROMS_PER_NANOMETRE


def _read_dcd(path: str) -> Iterator[Frame]:
    from mdtraj.formats import DCDTrajectoryFile

    with DCDTrajectoryFile(path) as trajectory:
        # mdtraj counts the frames by the file's size, and so takes a cut file for a whole one.
        if len(trajectory) < (declared := _declared_frames(Path(path).read_bytes())):
            raise OSError(f"it has {len(trajectory):,} of its {declared:,} frames")
        while len((chunk := trajectory.read(_FRAMES_AT_A_TIME))[0]):
            positions, lengths, angles = chunk
            for index, xyz in enumerate(positions):
                has_box = lengths is not None and lengths[index].all() and angles[index].all()
                box = _box(*lengths[index], *angles[index]) if has_box else None
                yield Frame(xyz.astype(float), box)


def _declared_frames(data: bytes) -> int:
    if data.find(data[:8], 1) > 0:
        raise OSError("it is several DCD files, joined. Keep them apart, or join them with catdcd")
    return int.from_bytes(data[8:12], "little" if data[0] else "big")


def _box(*cell: float) -> Floats:
    return box_vectors(gemmi.UnitCell(*map(float, cell)))


TRAJECTORY_FORMATS = {
    "xtc": TrajectoryFormat(
        "xtc", lambda data: int.from_bytes(data[:4]) in (1995, 2023), _read_xtc
    ),
    "trr": TrajectoryFormat("TRR", lambda data: int.from_bytes(data[:4]) == 1993, _read_trr),
    "dcd": TrajectoryFormat("DCD", lambda data: data[4:8] == b"CORD", _read_dcd),
}
