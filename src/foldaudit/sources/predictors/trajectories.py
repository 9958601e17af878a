"""The frames of an xtc trajectory, as BioEmu writes them."""

import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from foldaudit._base.arrays import Floats
from foldaudit._base.errors import BadFileError
from foldaudit.structures.model import Structure
from foldaudit.structures.parsing import build_structure
from foldaudit.structures.topology import Selection

_ANGSTROMS_PER_NANOMETRE = 10
_FRAMES_AT_A_TIME = 100
_MAGIC_NUMBERS = (1995, 2023)


def can_read_trajectories() -> bool:
    return find_spec("mdtraj") is not None


def trajectory_frames(
    data: bytes, topology: Selection | None
) -> Iterator[Structure | BadFileError]:
    """Yield each frame, or what is wrong with it. A fault of the whole file is raised."""
    if not can_read_trajectories():
        raise BadFileError("reading xtc needs the mdtraj package: install foldaudit's `xtc` extra")
    from mdtraj.formats import XTCTrajectoryFile

    if int.from_bytes(data[:4]) not in _MAGIC_NUMBERS:
        raise BadFileError("empty, or not an xtc trajectory")
    if topology is None:
        raise BadFileError("no readable topology.pdb, or PDB file of the same name, beside it")
    if (atoms := int.from_bytes(data[4:8])) != topology.atom_count:
        raise BadFileError(f"it has {atoms:,} atoms, and its topology {topology.atom_count:,}")
    # mdtraj reads only from a path, and an archive's member has none.
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frames.xtc")
        file.write_bytes(data)
        try:
            with XTCTrajectoryFile(str(file)) as trajectory:
                while len(frames := trajectory.read(_FRAMES_AT_A_TIME)[0]):
                    yield from (_structure(topology, frame) for frame in frames)
        except (RuntimeError, OSError) as error:
            raise BadFileError(f"cut off or damaged, or still being written ({error})") from error


def _structure(topology: Selection, frame: Floats) -> Structure | BadFileError:
    xyz = frame[topology.atoms].astype(float) * _ANGSTROMS_PER_NANOMETRE
    try:
        return build_structure(topology, xyz, np.zeros(len(xyz)), may_be_plddt=False)
    except BadFileError as error:
        return error
