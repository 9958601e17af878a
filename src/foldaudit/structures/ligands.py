"""Which of an entry's small molecules are ligands, and which came with the buffer."""

from foldaudit.structures.model import Residue, Topology

LONGEST_PEPTIDE = 30  # residues; a longer chain is a partner, not a ligand

# Ions of one atom need no list.
_IONS = "PO4 PI 2HP IPS SO4 SUL SO3 NO3 NO2 CO3 BCT SCN CYN AZI CAC BO3 BO4 WO4 MOO VO4 NCO LCP"
_PHOSPHATE_MIMICS = "AF3 ALF BEF MGF"
_BUFFERS = "TRS TAM BTB B3P EPE MES MPO PIN CXS NHE BCN 144 IMD"
_SMALL_ACIDS = "ACT ACY FMT CIT FLC TLA TAR SRT MLI MLA MLT LMR SIN OXL"
_GLYCOLS = "GOL EDO EGL PEG PGE PG4 PG0 PG5 PG6 1PE 2PE P6G P33 PE3 PE4 PE5 PE8 12P 15P 7PE ETE ETX"
_SOLVENTS = "MPD MRD HEZ BU1 BU3 PGO PGR PDO DMS DMF IPA IOH EOH MOH POL TBU ETF ACN CCN DIO"
_OTHER_ADDITIVES = "BME DTT DTU DTV DTD TCE URE GAI"
_NOT_LIGANDS = {
    code
    for codes in (
        _IONS,
        _PHOSPHATE_MIMICS,
        _BUFFERS,
        _SMALL_ACIDS,
        _GLYCOLS,
        _SOLVENTS,
        _OTHER_ADDITIVES,
    )
    for code in codes.split()
}


def is_ligand(residue: Residue) -> bool:
    return (
        residue.kind == "ligand"
        and len(residue.atom_names) > 1
        and residue.name not in _NOT_LIGANDS
    )


def ligand_codes(topology: Topology) -> list[str]:
    return sorted({residue.name for residue in topology.residues if is_ligand(residue)})
