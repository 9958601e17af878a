"""Write a format 1 lake that has been through purges, copies, archives and removals.

Run from the checkout, with the `foldaudit` command of the release that wrote format 1:
PYTHONPATH=tests .venv/bin/python tests/lake/frozen/freeze_edited.py COMMAND
"""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import entry, job, model_text, relaxed, small_study

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project = small_study(folder, entry("runs/{method}").replace("method = 'm'\n", ""))
        project.write(f"simulated = true\n{project.text}{entry('runs/b/kept', 'again')}")

        def foldaudit(name, *arguments):
            subprocess.run([sys.argv[1], name, folder, *arguments], check=True)

        for file in job(project / "runs/a/purged", max_seq=16):
            twin = file.with_name(file.name.replace("unrelaxed", "relaxed"))
            twin.write_text(relaxed(file.read_text()))
        job(project / "runs/a/before", ["native"], seed=1)
        job(project / "runs/b/kept", seed=2, max_seq=32)
        shutil.make_archive(project / "runs/b/packed", "zip", project / "runs/b/kept")
        for name in ("x/ranked_0", "y/ranked_0", "z/ranked_0"):
            project.put(f"runs/c/{name}.pdb", model_text(seed=3))
        foldaudit("run")
        (project / "runs/a/before").rename(project / "runs/a/moved")
        job(project / "runs/b/later", ["switched"], seed=4, max_seq=8)
        foldaudit("run")
        query = "from model_states where method != 'c' and state = 'other' or path like '%/y/%'"
        foldaudit("remove", query, "--yes")
        shutil.rmtree(project / "runs/a/purged")
        (project / "runs/b/later/config.json").unlink()
        foldaudit("run")
        shutil.rmtree(project.lake / "dagster")
        (project.lake / "report.html").unlink()
        with tarfile.open(Path(__file__).with_name("format_1_edited.tar.xz"), "x:xz") as archive:
            archive.add(folder, ".")
