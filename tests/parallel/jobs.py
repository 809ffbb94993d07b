"""Small jobs that the tests run as programs, with and without mpiexec."""

import os
import signal
import sys
import time
from pathlib import Path

from taiyaku.errors import TaiyakuError
from taiyaku.parallel import checkpoints, lead, meanwhile, resumable, spread


def add(shared, task):
    time.sleep(0.02 * (task % 3))
    return shared + task


def nest(shared, task):
    return sum(spread(add, shared, range(task)))


def identify(pause, task):
    time.sleep(pause)
    return os.getpid()


def fail_away_from(leader, task):
    if os.getpid() != leader:
        raise TaiyakuError("the disk is on fire")
    time.sleep(0.2)


def fail_or_hang(leader, task):
    time.sleep(0.2)
    if task == 0:
        raise ValueError("a bug")
    time.sleep(600)


def die_away_from(leader, task):
    if os.getpid() != leader:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.2)


def report_and_hang(shared, task):
    os.write(1, f"{os.getpid()}\n".encode())
    time.sleep(600)


def echo_away_from(leader, task):
    time.sleep(0.5)
    return os.getpid(), task if os.getpid() != leader else None


def sums():
    print(list(spread(nest, 1, spread(add, 0, range(8)))), next(spread(add, 5, range(100))))


def workers():
    pids = set(spread(identify, 0.05, range(30)))
    print(len(pids), os.getpid() in pids, "mpi4py" in sys.modules)


def beside():
    with meanwhile(identify, 0, [0], here=True) as results:
        print(os.getpid() in results)


def count_threads_away_from(leader, task):
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_info

    time.sleep(0.2)
    return [pool["num_threads"] for pool in threadpool_info()] if os.getpid() != leader else []


def blas_threads():
    print({count for counts in spread(count_threads_away_from, os.getpid(), range(6)) for count in counts})


def large():
    import numpy as np

    array = np.zeros(2**31 + 8, np.uint8)
    array[-1] = 7
    print([int(back[-1]) for _, back in spread(echo_away_from, os.getpid(), [array] * 2) if back is not None][:1])


def resume():
    with checkpoints(Path(sys.argv[2]), interval=0):
        for done, result in enumerate(resumable(add, int(sys.argv[3]), range(10))):
            print(result, flush=True)
            if done == int(sys.argv[4]):
                os.kill(os.getpid(), signal.SIGKILL)


def main():
    job = globals()[sys.argv[1]]
    if job.__code__.co_argcount:
        list(spread(job, os.getpid(), range(6)))
    else:
        job()


if __name__ == "__main__":
    lead(main)
