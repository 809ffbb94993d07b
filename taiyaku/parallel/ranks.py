"""Workers on the ranks of an MPI job. The only module that touches MPI, imported only under a launcher.

Rank 0 runs the command. One of its threads takes tasks like any other rank, and another does all the talking.
"""

import itertools
import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from types import TracebackType
from typing import Any

from taiyaku.errors import TaiyakuError
from taiyaku.parallel.workers import Submit, become_worker

TASK, FORGET, STOP = range(3)
THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")
# MPI's own waiting spins on a core, so ranks poll instead, ever more rarely.
SHORTEST_NAP, LONGEST_NAP = 0.00005, 0.002


def connect(expected: int) -> Any:
    """The world, as a communicator that carries pickles of any size."""
    try:
        import mpi4py

        mpi4py.rc.thread_level = "serialized"
        from mpi4py import MPI
        from mpi4py.util import pkl5
    except (ImportError, RuntimeError):
        sys.exit("Error: no MPI library was found; load your cluster's, or pip install '.[mpi]' in taiyaku's folder")
    world = pkl5.Intracomm(MPI.COMM_WORLD)
    if expected and world.size != expected:
        sys.exit(f"Error: {expected} ranks were started, but this mpiexec does not belong to {MPI.get_vendor()[0]}")
    return world


def _hosts(world: Any) -> list[str]:
    """The name of each rank's machine. Every rank has to ask."""
    from mpi4py import MPI

    return world.allgather(MPI.Get_processor_name())


def serve(world: Any) -> None:
    """Run rank 0's tasks until it says stop."""
    _hosts(world)
    become_worker()
    # BLAS rounds otherwise on more threads, and rank 0 does the same tasks on one. No task has loaded it yet.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    jobs: dict[int, Callable[[Any], Any]] = {}
    while True:
        nap = SHORTEST_NAP
        while not world.Iprobe(source=0):
            time.sleep(nap)
            nap = min(nap * 1.5, LONGEST_NAP)
        try:
            if not _obey(world, jobs):
                return
        except BaseException as error:
            error.add_note(f"On rank {world.rank}:\n{traceback.format_exc()}")
            try:
                world.send((None, error), dest=0)
            except Exception:
                world.send((None, RuntimeError(error.__notes__[-1])), dest=0)


def _obey(world: Any, jobs: dict[int, Callable[[Any], Any]]) -> bool:
    order, number, function, task = world.recv(source=0)
    if order == FORGET:
        jobs.pop(number, None)
    elif order == TASK:
        if function:
            jobs[number] = function
        world.send((jobs[number](task), None), dest=0)
    return order != STOP


@dataclass
class Job:
    """One call of `spread`."""

    number: int
    function: Callable[[Any], Any]
    finished: bool = False


@dataclass
class Rank:
    number: int
    is_neighbour: bool  # on rank 0's machine
    running: Future[Any] | None = None
    jobs: dict[int, Job] = field(default_factory=dict)


_Queue = queue.SimpleQueue[tuple[Job, Any, Future[Any]]]


class Leader:
    def __init__(self, world: Any) -> None:
        self.size: int = world.size
        self._world = world
        hosts = _hosts(world)
        self._ranks = [Rank(number, hosts[number] == hosts[0]) for number in range(1, world.size)]
        self.has_neighbour = any(rank.is_neighbour for rank in self._ranks)
        self._tasks: _Queue = queue.SimpleQueue()
        self._tasks_here: _Queue = queue.SimpleQueue()  # for the neighbours alone
        self._numbers = itertools.count()
        self._stopping = False
        self._dispatcher = threading.Thread(target=self._dispatch, daemon=True)

    def __enter__(self) -> "Leader":
        # The dispatcher needs the GIL after every MPI call; the usual 5 ms would leave ranks idle.
        sys.setswitchinterval(0.0002)
        self._dispatcher.start()
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._stopping = True
        self._dispatcher.join()
        failed = error is not None and not (isinstance(error, SystemExit) and not error.code)
        if failed and any(rank.running for rank in self._ranks):
            self._abort(error)
        for rank in self._ranks:
            if rank.running:
                self._collect(rank)
            self._world.send((STOP, None, None, None), dest=rank.number)

    @contextmanager
    def job(self, work: Callable[[Any, Any], Any], shared: Any, here: bool = False) -> Iterator[Submit]:
        job = Job(next(self._numbers), partial(work, shared))

        def submit(task: Any) -> Future[Any]:
            future: Future[Any] = Future()
            (self._tasks_here if here else self._tasks).put((job, task, future))
            return future

        try:
            yield submit
        finally:
            job.finished = True

    def _abort(self, error: BaseException | None) -> None:
        if not isinstance(error, SystemExit):
            traceback.print_exception(error)
        elif isinstance(error.code, str):
            print(error.code, file=sys.stderr)
        sys.stderr.flush()
        time.sleep(0.2)  # mpiexec drops output that it has not yet passed on
        self._world.Abort(1)

    def _work(self) -> None:
        become_worker()
        while True:
            self._run_here(*self._tasks.get())

    @staticmethod
    def _run_here(job: Job, task: Any, future: Future[Any]) -> None:
        if not job.finished:
            try:
                future.set_result(job.function(task))
            except BaseException as error:
                future.set_exception(error)

    def _dispatch(self) -> None:
        nap = SHORTEST_NAP
        try:
            while not self._stopping:
                if sum(map(self._attend, self._ranks)):
                    nap = SHORTEST_NAP
                else:
                    time.sleep(nap)
                    nap = min(nap * 1.5, LONGEST_NAP)
        except BaseException as error:
            self._abort(error)

    def _attend(self, rank: Rank) -> bool:
        """Take a rank's result and give it the next task. False if there was nothing to do."""
        if rank.running:
            if not self._world.Iprobe(source=rank.number):
                return False
            self._collect(rank)
        for number in [number for number, job in rank.jobs.items() if job.finished]:
            self._world.send((FORGET, rank.jobs.pop(number).number, None, None), dest=rank.number)
        for tasks in (self._tasks_here, self._tasks) if rank.is_neighbour else (self._tasks,):
            with suppress(queue.Empty):
                self._assign(rank, *tasks.get_nowait())
                return True
        return False

    def _assign(self, rank: Rank, job: Job, task: Any, future: Future[Any]) -> None:
        if job.finished:
            return
        try:
            function = None if job.number in rank.jobs else job.function
            self._world.send((TASK, job.number, function, task), dest=rank.number)
        except Exception as error:
            future.set_exception(error)
        else:
            rank.jobs[job.number] = job
            rank.running = future

    def _collect(self, rank: Rank) -> None:
        future, rank.running = rank.running, None
        assert future
        try:
            result, error = self._world.recv(source=rank.number)
        except Exception as unreadable:
            result, error = None, unreadable
        if error is None:
            future.set_result(result)
        elif isinstance(error, TaiyakuError):
            future.set_exception(TaiyakuError(f"rank {rank.number}: {error}"))
        else:
            future.set_exception(error)
