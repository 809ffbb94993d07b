"""Opening a database, and changing it in one step."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from taiyaku.db import versions
from taiyaku.db.requirements import check_sqlite
from taiyaku.errors import TaiyakuError

# A decision waits for a stage that is saving its result.
BUSY_SECONDS = 600
CACHE_KIB = 200_000


def exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """The database at `path`, in autocommit mode. Anything but a database of ours is refused untouched."""
    check_sqlite()
    try:
        if not exists(path):
            if not create:
                raise TaiyakuError(
                    f"{path} does not exist yet: run `taiyaku run SOURCE` or `taiyaku crawl SOURCE` first"
                )
            _create(path)
        with ExitStack() as stack:
            db = stack.enter_context(closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)))
            if _format(db, path) < versions.FORMAT and not _upgrade(db):
                db = stack.enter_context(closing(_upgraded_copy(db)))
            if create:
                db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA cache_size = -{CACHE_KIB}; PRAGMA synchronous = FULL")
            yield db
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise TaiyakuError(f"{path}: {error}") from error


def _format(db: sqlite3.Connection, path: Path) -> int:
    try:
        ours = db.execute("PRAGMA application_id").fetchone()[0] == versions.APPLICATION_ID
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        ours = False
    if not ours:
        raise TaiyakuError(f"{path} is not a taiyaku database; name another file with --db")
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > versions.FORMAT:
        raise TaiyakuError(
            f"{path} has format {version}, and this taiyaku reads up to {versions.FORMAT}: upgrade taiyaku"
        )
    return version


def _create(path: Path) -> None:
    from taiyaku.files.output import replacing

    # The file appears whole or not at all: half a database would be refused as not ours.
    with (
        closing(versions.empty_database()) as db,
        replacing(path) as stream,
        closing(sqlite3.connect(stream.name)) as new,
    ):
        db.backup(new)


def _upgrade(db: sqlite3.Connection) -> bool:
    """False if the file is read-only."""
    try:
        with transaction(db):
            versions.upgrade(db)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_READONLY"):
            raise
        return False
    return True


def _upgraded_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary file that refuses writes, as the original does."""
    copy = sqlite3.connect("", isolation_level=None)
    db.backup(copy)
    _upgrade(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy


@contextmanager
def transaction(db: sqlite3.Connection, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
    """Readers see all of the block's changes or none. Inside another transaction it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute(begin)
    with db:
        yield
