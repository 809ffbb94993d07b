"""Opening a database."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from taiyaku.db import versions
from taiyaku.db.decisions import dormant_count
from taiyaku.db.requirements import check_sqlite
from taiyaku.db.transactions import BUSY_SECONDS, transaction
from taiyaku.errors import TaiyakuError
from taiyaku.progress import log

CACHE_KIB = 200_000
_LOGS = ("-wal", "-shm", "-journal")


def exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def own_files(db: sqlite3.Connection) -> set[Path]:
    """The database's file, and those that may stand beside it."""
    file = os.fsdecode(db.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()[0])
    return {Path(file + ending) for ending in ("", "-lock", *_LOGS)} if file else set()


def is_writable(path: Path) -> bool:
    """SQLite writes its log beside the file."""
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


@contextmanager
def connect(path: Path, *, create: bool = False, untouched: bool = False) -> Iterator[sqlite3.Connection]:
    """The database at `path`, in autocommit mode. Anything but a database of ours is refused as it is.

    With `untouched`, one of an older format is not upgraded, but read through a copy.
    """
    check_sqlite()
    try:
        if not exists(path):
            if not create:
                raise TaiyakuError(
                    f"{path} does not exist yet: run `taiyaku run SOURCE` or `taiyaku crawl SOURCE` first"
                )
            _create(path)
        with ExitStack() as stack:
            db = stack.enter_context(closing(_open(path, stack)))
            if _format(db, path) < versions.FORMAT and (untouched or not _upgrade(db)):
                db = stack.enter_context(closing(_upgraded_copy(db)))
            if create:
                db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA cache_size = -{CACHE_KIB}; PRAGMA synchronous = FULL")
            yield db
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise TaiyakuError(f"{path}: {error}") from error


def _open(path: Path, stack: ExitStack) -> sqlite3.Connection:
    if is_writable(path):
        return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    # To read, SQLite would make a log and its index, and leave them read-only.
    path = path.resolve()
    wal, index = Path(f"{path}-wal"), Path(f"{path}-shm")
    if exists(wal) and not index.exists():
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        path, _ = (Path(shutil.copyfile(file, Path(folder, file.name))) for file in (path, wal))
    mode = "mode=ro" if exists(wal) or (wal.exists() and index.exists()) else "immutable=1"
    return sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None)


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

    # SQLite would replay the log of a deleted database into the new one.
    for ending in _LOGS:
        Path(f"{path.resolve()}{ending}").unlink(missing_ok=True)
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
    if dormant := dormant_count(db):
        log.warning(
            "Decisions that apply to nothing in the new format: %s; `taiyaku export dormant` lists them",
            dormant,
        )
    return True


def temporary_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """In a file that goes when it is closed."""
    copy = sqlite3.connect("", isolation_level=None)
    db.backup(copy)
    copy.execute("PRAGMA foreign_keys = ON")
    return copy


def _upgraded_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    """It refuses writes, as the original does."""
    copy = temporary_copy(db)
    copy.execute("PRAGMA foreign_keys = OFF")
    _upgrade(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy
