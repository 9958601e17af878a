"""Input past these limits is refused. Each lies well above real use."""

MEBIBYTE = 2**20

MAX_FILE_BYTES = 512 * MEBIBYTE  # of one structure or side file, unpacked
MAX_ATOMS = 3_000_000  # in one model; the largest PDB entries have about 2.4 million
MAX_CHAIN_RESIDUES = 10_000
MAX_COORDINATE = 10_000.0  # Å; the PDB format's own bound. TM-align hangs far beyond it
MAX_ARCHIVE_DEPTH = 2  # a zip of zips, as cloud drives make them
MAX_PACKING_RATIO = 200  # coordinates pack about 5 to 1, and alignments about 20 to 1
MAX_USER_FILE_BYTES = 16 * MEBIBYTE  # a study file or a table of targets
MAX_STATES = 12  # of one target; the equal-budget view sums over every subset of them
