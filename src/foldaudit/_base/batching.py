"""Cutting a sequence into batches of about equal cost."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(
    items: Iterable[Item], cost: Callable[[Item], float], size: float
) -> Iterator[list[Item]]:
    """Yield consecutive items, closing each batch once its cost reaches `size`."""
    batch: list[Item] = []
    total = 0.0
    for item in items:
        batch.append(item)
        total += cost(item)
        if total >= size:
            yield batch
            batch, total = [], 0.0
    if batch:
        yield batch
