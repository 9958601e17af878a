"""Reading files on the workers, in batches of about equal size."""

from collections.abc import Callable, Iterable, Iterator

from foldaudit._base.batching import batched
from foldaudit._base.limits import MEBIBYTE
from foldaudit.workers.dispatch import Result, Task, Workers

_BYTES_PER_FILE = 50_000  # what opening a file costs, beside its size
_BATCH_BYTES = (2 * MEBIBYTE, 128 * MEBIBYTE)
_CRASHED = "reading it crashed a worker: the file is damaged, or memory ran out"


def read_in_batches(
    workers: Workers,
    read: Callable[[Task], Result],
    sizes: dict[str, int],
    as_task: Callable[[list[str]], Task],
    as_crashed: Callable[[str, str], Result],
) -> Iterator[Result]:
    """Read files, given with their sizes, on the workers.

    A batch that kills its worker is halved, down to the one file that does it. `as_crashed` gets
    that file's path, and a reason.
    """

    def cost(path: str) -> int:
        return sizes[path] + _BYTES_PER_FILE

    def run(batches: Iterable[list[str]]) -> Iterator[Result]:
        tasks = ((read, as_task(paths), paths) for paths in batches)
        return workers.run(_call, tasks, lambda crashed: isolate(crashed[-1]))

    def isolate(paths: list[str]) -> Iterable[Result]:
        half = len(paths) // 2
        return run([paths[:half], paths[half:]]) if half else [as_crashed(paths[0], _CRASHED)]

    return run(batched(sizes, cost, workers.batch_size(sum(map(cost, sizes)), *_BATCH_BYTES)))


def _call(batch: tuple[Callable[[Task], Result], Task, list[str]]) -> Result:
    read, task, _ = batch
    return read(task)
