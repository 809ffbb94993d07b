"""Keeping a long job's finished tasks on disk, so that the same command goes on where a killed one stopped."""

import base64
import hashlib
import io
import json
import os
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from taiyaku import __version__
from taiyaku.parallel.schedule import R, S, T, spread
from taiyaku.parallel.workers import is_worker
from taiyaku.progress import log

SECONDS_BETWEEN_SAVES = 10.0
DAYS_KEPT = 30
SUFFIX = ".taiyaku-checkpoint"


@dataclass
class Store:
    folder: Path
    interval: float
    due: float
    files: list[Path] = field(default_factory=list)

    def path(self, key: str, start: int) -> Path:
        return self.folder / f"{key}-{start}{SUFFIX}"

    def load(self, key: str, start: int) -> list[Any]:
        try:
            results = json.loads(self.path(key, start).read_bytes(), object_hook=_as_array)
        except (OSError, EOFError, ValueError, LookupError):
            return []
        self.files.append(self.path(key, start))
        return results

    def save(self, key: str, start: int, results: list[str]) -> None:
        partial = self.path(f"{key}-{os.getpid()}-partial", start)
        self.files += [partial, self.path(key, start)]
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial.write_text(f"[{','.join(results)}]", encoding="ascii")
            partial.replace(self.path(key, start))
            self.due = time.monotonic() + self.interval
        except OSError as error:
            log.warning("Going on without checkpoints: %s: %s", self.folder, error.strerror)
            self.due = float("inf")


_store: ContextVar[Store | None] = ContextVar("store", default=None)


@contextmanager
def checkpoints(folder: Path | None = None, interval: float | None = None) -> Iterator[None]:
    """Inside this block `resumable` saves its results, in the user's cache by default. Success removes them."""
    if folder is None:
        from taiyaku.files.cache import cache_folder

        folder = cache_folder() / "checkpoints"
    interval = SECONDS_BETWEEN_SAVES if interval is None else interval
    store = Store(folder, interval, time.monotonic() + interval)
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
    with suppress(OSError):
        for path in store.files:
            path.unlink(missing_ok=True)
        for path in folder.glob(f"*{SUFFIX}"):
            if path.stat().st_mtime < time.time() - DAYS_KEPT * 86400:
                path.unlink()


def resumable(work: Callable[[S, T], R], shared: S, tasks: Sequence[T], *, threads: bool = False) -> Iterator[R]:
    """`spread`, but inside `checkpoints` it skips the tasks that a killed run with the same arguments finished.

    A result is made of numbers, arrays, lists and tuples. One that was saved comes back with lists for its tuples.
    """
    store = _store.get()
    if store is None or is_worker():
        yield from spread(work, shared, tasks, threads=threads)
        return
    key, done = _fingerprint((__version__, work, shared, tasks)), 0
    while saved := store.load(key, done):
        yield from saved
        done += len(saved)
    if done:
        log.info("Resuming from a checkpoint: %d of %d tasks are done", done, len(tasks))
    unsaved: list[str] = []
    # A task that runs inline must not see the store: its own calls would take the saves that are due to this one.
    outside, results = copy_context(), spread(work, shared, tasks[done:], threads=threads)
    outside.run(_store.set, None)
    for _ in range(len(tasks) - done):
        result = outside.run(next, results)
        if store.due < float("inf"):
            unsaved.append(json.dumps(result, default=_as_json))  # now, since the caller may change it
        if time.monotonic() >= store.due:
            store.save(key, done, unsaved)
            done, unsaved = done + len(unsaved), []
        yield result
    next(results, None)  # lets the workers go


def _as_json(array: Any) -> dict[str, str]:
    """Not a pickle, which would run whatever another account wrote into a shared checkpoint folder."""
    import numpy as np

    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return {"npy": base64.b64encode(buffer.getbuffer()).decode()}


def _as_array(saved: dict[str, str]) -> Any:
    import numpy as np

    return np.load(io.BytesIO(base64.b64decode(saved["npy"])), allow_pickle=False)[()]


class _ContentPickler(pickle.Pickler):
    """Only for a digest: what it writes is never loaded."""

    def reducer_override(self, item: Any) -> Any:
        # A sparse matrix also caches facts about itself, which depend on what has been done with it.
        if type(item).__module__.startswith("scipy.sparse") and hasattr(item, "indptr"):
            return tuple, ([item.format, item.shape, item.indptr, item.indices, item.data],)
        return NotImplemented


def _fingerprint(arguments: object) -> str:
    digest = hashlib.sha256()
    pickler = _ContentPickler(SimpleNamespace(write=digest.update), protocol=4)
    pickler.fast = True  # equal values then give equal bytes, whether or not they are one object
    pickler.dump(arguments)
    return digest.hexdigest()[:32]
