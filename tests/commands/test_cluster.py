"""Real Dask worker processes, on loopback."""

import socket
import subprocess
import sys

import pytest

from harness import FOLDAUDIT, command, free_port, job, results, started, wait_for

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
DASK = (sys.executable, "-m", "dask")


@pytest.fixture
def cluster():
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    worker = (*DASK, "worker", address, *local, "--nthreads", 1, "--no-nanny")
    with (
        started(*DASK, "scheduler", *local, "--port", port, **QUIET) as scheduler,
        started(*worker, **QUIET) as first,
        started(*worker, **QUIET),
    ):
        yield address, scheduler, first


def run_and_kill(project, address, victim):
    line = (*FOLDAUDIT, "run", project.folder, "--scheduler", address)
    with started(*line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        wait_for(
            lambda: (
                process.poll() is not None
                or any(project.lake.glob("tables/measurements/*.parquet"))
            )
        )
        assert process.poll() is None, process.stderr.read()
        victim.kill()
        return process.wait(180), process.stderr.read()


@pytest.mark.long
def test_with_a_worker_killed_the_rows_equal_a_local_runs(project, cluster, tmp_path):
    job(project / "runs", ["native", "switched", "other"] * 1000)
    local = project.copy_to(tmp_path / "local").run()
    address, _, worker = cluster
    assert run_and_kill(project, address, worker)[0] == 0
    assert results(project) == results(local)


@pytest.mark.long
def test_a_scheduler_that_goes_away_ends_the_run_with_a_message(project, cluster):
    job(project / "runs", ["native"] * 6000)
    address, scheduler, _ = cluster
    code, messages = run_and_kill(project, address, scheduler)
    assert code == 1 and "the scheduler went away" in messages


@pytest.mark.long
@pytest.mark.parametrize("is_listening", [False, True])
def test_no_scheduler_at_the_address(project, is_listening):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1] if is_listening else free_port()
        project.write(f"scheduler = 'tcp://127.0.0.1:{port}'\n{project.text}")
        result = command("run", project.folder)
    assert result.returncode == 2 and "no Dask scheduler answers" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has CPU affinity")
def test_the_pool_takes_only_the_cores_that_the_job_was_given():
    script = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\nfrom foldaudit.workers.local import LocalPool; print(LocalPool().count_workers())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"
