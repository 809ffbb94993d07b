"""Opening a database, and changing it in one step."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from taiyaku.errors import TaiyakuError

APPLICATION_ID = 0x54594B55  # "TYKU"
SCHEMA_VERSION = 1
SCHEMA = Path(__file__).with_name("schema")
# A decision waits for a stage that is saving its result.
BUSY_SECONDS = 600
CACHE_KIB = 200_000


def exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """The database at `path`, in autocommit mode. Anything but a database of ours is refused untouched."""
    try:
        if not exists(path):
            if not create:
                raise TaiyakuError(
                    f"{path} does not exist yet: run `taiyaku run SOURCE` or `taiyaku crawl SOURCE` first"
                )
            _create(path)
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as db:
            _check(db, path)
            if create:
                db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA cache_size = -{CACHE_KIB}; PRAGMA synchronous = FULL")
            yield db
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise TaiyakuError(f"{path}: {error}") from error


def _check(db: sqlite3.Connection, path: Path) -> None:
    try:
        ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        ours = False
    if not ours:
        raise TaiyakuError(f"{path} is not a taiyaku database; name another file with --db")
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise TaiyakuError(
            f"{path} has format {version}, and this taiyaku reads up to {SCHEMA_VERSION}: upgrade taiyaku"
        )


def _create(path: Path) -> None:
    import sqlite_utils

    from taiyaku.files.output import replacing

    # The file appears whole or not at all: half a database would be refused as not ours.
    with closing(sqlite_utils.Database(memory=True)) as db, replacing(path) as stream:
        for file in sorted(SCHEMA.glob("*.sql")):
            db.executescript(file.read_text(encoding="utf-8"))
        db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}")
        stream.write(db.conn.serialize())


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Readers see all of the block's changes or none. Inside another transaction it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield
