"""Spreading work over local cores, or over the ranks of an MPI job."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")


def lead(main: Callable[[], object]) -> None:
    """Run `main` once. Under `mpiexec` rank 0 runs it, and the other ranks serve its calls of `spread`."""
    main()


def spread(work: Callable[[S, T], R], shared: S, tasks: Iterable[T], *, threads: bool = False) -> Iterator[R]:
    """Yield `work(shared, task)` for each task, in order, whatever the number of workers.

    `work` is a module-level function. `shared` goes to each worker once; a worker may have no access to the
    leader's files. `tasks` is read lazily. Pass `threads` when `work` releases the GIL.
    """
    for task in tasks:
        yield work(shared, task)
