"""Workers on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

from taiyaku.errors import TaiyakuError
from taiyaku.parallel.workers import Submit, become_worker

_job: Callable[[Any], Any]  # set in each worker process


@contextmanager
def threads(work: Callable[[Any, Any], Any], shared: Any, workers: int) -> Iterator[Submit]:
    pool = ThreadPoolExecutor(workers, initializer=become_worker)
    try:
        yield lambda task: pool.submit(work, shared, task)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def processes(work: Callable[[Any, Any], Any], shared: Any, workers: int) -> Iterator[Submit]:
    # A forked worker reads `shared` where it lies; elsewhere forking is unsafe or missing.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start, initargs=(work, shared))
    gc.freeze()  # on either side of a fork, collecting garbage writes to every object, and so copies it
    try:
        yield lambda task: pool.submit(_run, task)
    except BrokenProcessPool as error:
        raise TaiyakuError("a worker process was killed; if memory ran out, set TAIYAKU_WORKERS lower") from error
    finally:
        gc.unfreeze()
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any, Any], Any], shared: Any) -> None:
    global _job
    _job = partial(work, shared)
    become_worker()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_leader, daemon=True).start()


def _die_with_leader() -> None:
    if leader := multiprocessing.parent_process():
        leader.join()
        os._exit(1)


def _run(task: Any) -> Any:
    # Ctrl-C may end a task, but not the sending of a result: half a message would hang the leader.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return _job(task)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
