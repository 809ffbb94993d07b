"""Choosing where tasks run, and handing their results back in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from taiyaku.errors import TaiyakuError
from taiyaku.parallel.workers import Submit, is_worker

if TYPE_CHECKING:
    from taiyaku.parallel.ranks import Leader

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

# What MPICH, Intel MPI, Slurm, Open MPI and MVAPICH set for the processes that they start.
SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE")
IN_FLIGHT_PER_WORKER = 4
MOST_ON_WINDOWS = 61  # CPython refuses a larger pool of processes there

_leader: "Leader | None" = None


def launched_ranks() -> int | None:
    """How many ranks an MPI launcher started: None without a launcher, 0 if it does not say."""
    for name in SIZE_VARIABLES:
        if os.environ.get(name, "").isdecimal():
            return int(os.environ[name])
    if "PMIX_RANK" in os.environ:
        return int(os.environ.get("SLURM_STEP_NUM_TASKS", 0))
    return None


def worker_count() -> int:
    """How many tasks `spread` would run at once. Results must not depend on it."""
    if is_worker():
        return 1
    if _leader:
        return _leader.size
    return min(_local_workers(), MOST_ON_WINDOWS) if sys.platform == "win32" else _local_workers()


def _local_workers() -> int:
    if asked := os.environ.get("TAIYAKU_WORKERS"):
        if not asked.isdecimal() or int(asked) < 1:
            raise TaiyakuError(f"TAIYAKU_WORKERS must be a whole number from 1 up, not {asked!r}")
        return int(asked)
    if launched_ranks() is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lead(main: Callable[[], object]) -> None:
    """Run `main` once. Under `mpiexec` rank 0 runs it, and the other ranks serve its calls of `spread`."""
    global _leader
    expected = launched_ranks()
    if expected is None or expected == 1:
        main()
        return
    from taiyaku.parallel import ranks

    world = ranks.connect(expected)
    if world.rank:
        ranks.serve(world)
        return
    with ranks.Leader(world) as _leader:
        try:
            main()
        finally:
            _leader = None


def spread(work: Callable[[S, T], R], shared: S, tasks: Iterable[T], *, threads: bool = False) -> Iterator[R]:
    """Yield `work(shared, task)` for each task, in order, whatever the number of workers.

    `work` is a module-level function. `shared` goes to each worker once; a worker may have no access to the
    leader's files. `tasks` is read lazily. Pass `threads` when `work` releases the GIL.
    """
    waiting = iter(tasks)
    first = list(islice(waiting, worker_count()))
    workers = len(first)
    waiting = chain(first, waiting)
    del first
    if workers < 2:
        for task in waiting:
            yield work(shared, task)
        return
    with _pool(work, shared, workers, threads) as submit:
        in_flight = deque(map(submit, islice(waiting, workers * IN_FLIGHT_PER_WORKER)))
        while in_flight:
            result = in_flight.popleft().result()
            in_flight.extend(map(submit, islice(waiting, 1)))
            yield result


@contextmanager
def meanwhile(work: Callable[[S, T], R], shared: S, tasks: Sequence[T], *, here: bool = False) -> Iterator[Iterator[R]]:
    """As `spread`, but for a few tasks, which all start at once. The block goes on until it reads their results.

    With `here`, another process of this machine runs `work`, which may then use files, though not an open database.
    """
    # A process that is not forked would spend longer on its imports than on such a task.
    has_no_helper = (here and not _leader.has_neighbour) if _leader else sys.platform != "linux"
    if worker_count() < 2 or not tasks or has_no_helper:
        yield (work(shared, task) for task in tasks)
        return
    with _leader.job(work, shared, here) if _leader else _pool(work, shared, len(tasks)) as submit:
        futures = [submit(task) for task in tasks]
        yield (future.result() for future in futures)


def _pool(work: Callable[[S, T], R], shared: S, workers: int, threads: bool = False) -> AbstractContextManager[Submit]:
    if _leader:
        return _leader.job(work, shared)
    from taiyaku.parallel import local

    return (local.threads if threads else local.processes)(work, shared, workers)
