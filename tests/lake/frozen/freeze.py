"""Write the frozen lake of the current format, from simulated models. Never replace a released one.

Run from the checkout: PYTHONPATH=tests .venv/bin/python tests/lake/frozen/freeze.py
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

from foldaudit.lake.format import FORMAT_VERSION
from harness import job, pdb_entry, small_study

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project = small_study(folder)
        project.write(f"simulated = true\n{project.text}[pdb]\nfolders = ['pdb']\n")
        job(project / "runs", ["native", "native", "switched", "other"])
        project.put("pdb/pdb_sim00001.pdb", pdb_entry())
        project.run()
        for name in ("runs", "pdb", "references"):
            shutil.rmtree(project / name)
        with tarfile.open(
            Path(__file__).with_name(f"format_{FORMAT_VERSION}.tar.xz"), "x:xz"
        ) as archive:
            archive.add(folder, ".")
