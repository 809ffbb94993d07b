"""Cutting a stream of texts into tasks."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size_of: Callable[[T], int], full: int) -> Iterator[list[T]]:
    """Each batch ends with the item that makes it `full`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
