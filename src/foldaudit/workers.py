"""Running batches on all cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from concurrent.futures.process import ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

from foldaudit.errors import RunError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_IN_FLIGHT_PER_WORKER = 3
_BATCHES_PER_WORKER = 4
_PRELOADED = [
    "foldaudit.predictions.reading",
    "foldaudit.pdb.batches",
    "foldaudit.clusters.batches",
    "foldaudit.scoring.batches",
]


def usable_cores() -> int:
    """Count the cores that this process may use: under SLURM, the job's and not the node's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """A pool of processes, started when first needed and kept for the run."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or usable_cores()
        self._executor: Executor | None = None

    def batch_size(self, total: float, least: float, most: float) -> float:
        """Return a size of batch that keeps every worker busy to the end."""
        return min(max(total / (self.count * _BATCHES_PER_WORKER), least), most)

    def run(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        on_crash: Callable[[Task], Iterable[Result]] | None = None,
    ) -> Iterator[Result]:
        """Yield each task's result as it comes, holding only a few tasks at a time.

        When a worker dies, the unfinished tasks are tried again one by one. A task that then
        kills its worker goes to `on_crash`, or else ends the run.
        """
        waiting = iter(tasks)
        running: dict[Future[Result], Task] = {}
        while True:
            for task in islice(waiting, self.count * _TASKS_IN_FLIGHT_PER_WORKER - len(running)):
                running[self._submit(function, task)] = task
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                if not _has_crashed(future):
                    del running[future]
                    yield future.result()
            if any(map(_has_crashed, done)):
                suspects, running = list(running.values()), {}
                self.close()
                for task in suspects:
                    yield from self._run_alone(function, task, on_crash)

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def _run_alone(
        self,
        function: Callable[[Task], Result],
        task: Task,
        on_crash: Callable[[Task], Iterable[Result]] | None,
    ) -> Iterable[Result]:
        future = self._submit(function, task)
        if not _has_crashed(future):
            return [future.result()]
        self.close()
        if on_crash is None:
            raise RunError(
                "a worker died twice on one batch, probably for lack of memory. Finished batches "
                "are kept: run again with fewer --workers"
            )
        return on_crash(task)

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        self._executor = self._executor or self._start()
        try:
            return self._executor.submit(function, task)
        except BrokenExecutor as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _start(self) -> Executor:
        # Each worker has one core, so threads within it would only contend.
        for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
            os.environ.setdefault(variable, "1")
        # Plain fork is unsafe once DuckDB or Polars has threads.
        method = "forkserver" if os.name == "posix" else "spawn"
        context = multiprocessing.get_context(method)
        context.set_forkserver_preload(_PRELOADED)
        return ProcessPoolExecutor(self.count, context, initializer=_follow_parent)


def _has_crashed(future: Future[Result]) -> bool:
    return isinstance(future.exception(), BrokenExecutor)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and don't outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
