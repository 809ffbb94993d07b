"""How long a whole `run` would take on more ranks, by a model of its measured tasks and of the bytes that they need.

    python benchmarks/scaling.py SOURCE --two-ranks SECONDS [-- OPTIONS OF RUN]

It makes one run in which every task is timed alone and pickled. In the model rank 0 does all that is no task, sends a
job's shared data to each rank that takes part, and waits for the job as far as it has nothing else to do. Each task
goes to the first free rank. The cost of a byte is fitted, so that two ranks take the time that was measured for them.
"""

import argparse
import heapq
import pickle
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from scipy.optimize import brentq

from taiyaku import cli
from taiyaku.parallel import schedule

RANKS = (1, 2, 4, 8, 16, 64)
NANOSECOND, SLOWEST_BYTE = 1e-9, 1e-6


@dataclass
class Job:
    shared_bytes: int
    started: float  # on the clock of what is no task
    awaited: float | None = None
    task_bytes: int = 0
    seconds: list[float] = field(default_factory=list)

    def sent(self, ranks: int) -> float:
        helpers = min(ranks - 1, len(self.seconds))
        return helpers * self.shared_bytes + self.task_bytes * helpers / max(min(ranks, len(self.seconds)), 1)

    def delay(self, ranks: int, byte_seconds: float) -> float:
        free = [(self.awaited or self.started) - self.started] + [0.0] * (ranks - 1)
        own_work = free[0]
        heapq.heapify(free)
        for seconds in self.seconds:
            heapq.heapreplace(free, free[0] + seconds)
        return max(free) - own_work + self.sent(ranks) * byte_seconds


class Recorder:
    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._apart, self._is_in_task = 0.0, False

    def clock(self) -> float:
        return time.perf_counter() - self._apart

    @contextmanager
    def _off_the_clock(self):
        started, self._is_in_task = time.perf_counter(), True
        yield
        self._apart += time.perf_counter() - started
        self._is_in_task = False

    def workers(self) -> int:
        return 1 if self._is_in_task else max(RANKS)

    @contextmanager
    def pool(self, work, shared, *_):
        with self._off_the_clock():
            size = pickled_size(partial(work, shared))
        self.jobs.append(job := Job(size, self.clock()))

        def run(task):
            job.awaited = job.awaited or self.clock()
            with self._off_the_clock():
                started = time.perf_counter()
                result = work(shared, task)
                job.seconds.append(time.perf_counter() - started)
                job.task_bytes += pickled_size((task, result))
            return result

        yield lambda task: SimpleNamespace(result=partial(run, task))


def pickled_size(value: object) -> int:
    buffers: list[pickle.PickleBuffer] = []
    return len(pickle.dumps(value, 5, buffer_callback=buffers.append)) + sum(each.raw().nbytes for each in buffers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("options", nargs="*")
    parser.add_argument("--two-ranks", type=float, required=True, help="seconds, from pipeline.py --ranks 2")
    args = parser.parse_intermixed_args()
    recorder = Recorder()
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.multiple(schedule, worker_count=recorder.workers, _pool=recorder.pool),
    ):
        started = recorder.clock()
        sys.argv[1:] = ["run", args.source, "--db", str(Path(folder, "timed.db")), *args.options]
        try:
            cli.main()
        except SystemExit as end:
            if end.code:
                raise
        serial = recorder.clock() - started

    def modelled(ranks: int, byte_seconds: float) -> float:
        return serial + sum(job.delay(ranks, byte_seconds) for job in recorder.jobs)

    alone = modelled(1, 0)
    is_reachable = modelled(2, 0) < args.two_ranks
    cost = brentq(lambda each: modelled(2, each) - args.two_ranks, 0, SLOWEST_BYTE, xtol=1e-13) if is_reachable else 0
    print(f"Serial: {serial:.1f} s of {alone:.1f} s. A byte costs {cost / NANOSECOND:.2f} ns.\n")
    print("| Ranks | GB sent | Seconds | Speed-up | If sending were free |\n|--:|--:|--:|--:|--:|")
    for ranks in RANKS:
        sent, seconds = sum(job.sent(ranks) for job in recorder.jobs) / 1e9, modelled(ranks, cost)
        print(f"| {ranks} | {sent:.1f} | {seconds:.0f} | {alone / seconds:.2f} | {alone / modelled(ranks, 0):.2f} |")


if __name__ == "__main__":
    main()
