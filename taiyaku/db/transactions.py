"""Changing a database in one step."""

import signal
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# A decision waits for a stage that is saving its result.
BUSY_SECONDS = 600
# A reader of an older state holds back a checkpoint, and is waited for only so long.
CHECKPOINT_MILLISECONDS = 300


@contextmanager
def transaction(db: sqlite3.Connection, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
    """Readers see all of the block's changes or none. Inside another transaction it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute(begin)
    with db:
        yield
        if begin != "BEGIN":
            with _undisturbed():
                db.commit()
                _checkpoint(db)


@contextmanager
def without_foreign_keys(db: sqlite3.Connection) -> Iterator[None]:
    """For replacing whole tables with all that refers to them, where a check of each row only costs time."""
    db.execute("PRAGMA foreign_keys = OFF")
    try:
        yield
    finally:
        db.execute("PRAGMA foreign_keys = ON")


def _checkpoint(db: sqlite3.Connection) -> None:
    """Empty the log into the file, which then holds everything even if the process is ended without closing it."""
    db.execute(f"PRAGMA busy_timeout = {CHECKPOINT_MILLISECONDS}")
    with suppress(sqlite3.OperationalError):  # the log keeps it, and a later checkpoint tries again
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


@contextmanager
def _undisturbed() -> Iterator[None]:
    """A signal that would end the process at once waits for the end of the block."""
    is_main = threading.current_thread() is threading.main_thread()
    deadly = [each for each in (signal.SIGINT, signal.SIGTERM) if is_main and signal.getsignal(each) == signal.SIG_DFL]
    caught: list[int] = []
    for each in deadly:
        signal.signal(each, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        for each in deadly:
            signal.signal(each, signal.SIG_DFL)
        for number in caught:
            signal.raise_signal(number)
