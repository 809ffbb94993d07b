"""The format of a database, and bringing an older file to it. The files in schema/ describe the present format."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from taiyaku.conventions import CONFIDENT
from taiyaku.db import decisions
from taiyaku.files.urls import public_name
from taiyaku.spelling import key

APPLICATION_ID = 0x54594B55  # "TYKU"
FORMAT = 2
PAGE_BYTES = 8192  # large results are written faster than with the usual 4096
SCHEMA = Path(__file__).with_name("schema")


def empty_database() -> sqlite3.Connection:
    """In memory."""
    import sqlite_utils

    db = sqlite_utils.Database(memory=True)
    db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
    for file in sorted(SCHEMA.glob("*.sql")):
        db.executescript(file.read_text(encoding="utf-8").replace(":confident", str(CONFIDENT)))
    db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}")
    return db.conn


def upgrade(db: sqlite3.Connection) -> None:
    """Make every table, index, view and trigger as the schema has it. Rows stay, and so does whatever a user added.

    Call it in a transaction, with foreign keys off, or replacing a table would delete the rows that refer to it.
    """
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version >= FORMAT:  # another process came first
        return
    db.execute("PRAGMA secure_delete = ON")
    with closing(empty_database()) as model:
        wanted = _definitions(model)
    for name, (kind, sql) in wanted.items():
        stored = _definitions(db).get(name)
        if stored is None:
            db.execute(sql)
        elif stored[1] != sql and kind == "table":
            _redefine_table(db, name, sql)
        elif stored[1] != sql:
            db.execute(f"DROP {kind} {name}")
            db.execute(sql)
    if version < 2:
        db.execute("INSERT INTO category_sources SELECT id, source_id FROM categories WHERE source_id IS NOT NULL")
        _hide_secrets(db)
        renew_keys(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")


def renew_keys(db: sqlite3.Connection) -> None:
    """Make the spelling keys anew from the texts. Words that the old keys joined are parted by the next run."""
    db.create_function("spelling_key", 2, key, deterministic=True)
    db.execute("UPDATE words SET key = spelling_key(lang, text) WHERE key <> spelling_key(lang, text)")
    db.execute("UPDATE terms SET key = spelling_key('ja', ja) WHERE key <> spelling_key('ja', ja)")
    db.execute("UPDATE term_pairs SET en_key = spelling_key('en', en) WHERE en_key <> spelling_key('en', en)")
    decisions.renew_keys(db)
    db.execute("REPLACE INTO runs SELECT * FROM runs")  # whose triggers list the keys for searching


def _hide_secrets(db: sqlite3.Connection) -> None:
    """Format 1 kept a crawl's URLs as they were typed, and so too those of a walk's failed pages."""
    for (text,) in db.execute("SELECT settings FROM runs WHERE stage = 'crawl'").fetchall():
        settings = json.loads(text)
        settings["sources"] = [public_name(each) if "://" in each else each for each in settings["sources"]]
        db.execute("UPDATE runs SET settings = ? WHERE stage = 'crawl'", [json.dumps(settings)])
    db.execute("DELETE FROM pages WHERE text IS NULL AND url LIKE '%@%' AND url NOT IN (SELECT url FROM documents)")


def _definitions(db: sqlite3.Connection) -> dict[str, tuple[str, str]]:
    """The kind and SQL of everything, in the order in which it was made."""
    rows = db.execute("SELECT name, type, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid")
    return {name: (kind, sql) for name, kind, sql in rows}


def _redefine_table(db: sqlite3.Connection, name: str, sql: str) -> None:
    """SQLite cannot alter a constraint. A column that the new definition lacks is an error, never a loss."""
    columns = ", ".join(column for (column,) in db.execute("SELECT name FROM pragma_table_info(?)", [name]))
    attached = db.execute(
        "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND type <> 'table' AND sql IS NOT NULL", [name]
    ).fetchall()
    db.execute(f"CREATE TEMP TABLE kept_rows AS SELECT * FROM {name}")
    db.execute(f"DROP TABLE {name}")
    db.execute(sql)
    db.execute(f"INSERT INTO {name} ({columns}) SELECT * FROM kept_rows")
    db.execute("DROP TABLE kept_rows")
    for (definition,) in attached:
        db.execute(definition)
