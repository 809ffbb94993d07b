"""The tables of the translate stage."""

import sqlite3
from collections.abc import Iterable

# In the order in which they are filled, with the number of columns.
_TABLES = {"words": 6, "word_forms": 2, "senses": 9, "word_clusters": 3, "document_senses": 2}


def clear(db: sqlite3.Connection) -> None:
    for table in reversed(_TABLES):
        db.execute(f"DELETE FROM {table}")


def insert(db: sqlite3.Connection, table: str, rows: Iterable[tuple]) -> None:
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * _TABLES[table])})", rows)


def confident_new_pairs(db: sqlite3.Connection, least: float) -> list[tuple[str, str, str]]:
    """Term, reading and translation of what the last extract stage found."""
    return db.execute(
        """SELECT ja, reading, en FROM term_pairs JOIN terms ON terms.id = term_id
        WHERE rank = 1 AND is_new AND confidence >= ? ORDER BY ja""",
        (least,),
    ).fetchall()
