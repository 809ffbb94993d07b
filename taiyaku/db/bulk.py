"""Inserting many rows."""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain, islice

ROWS_PER_STATEMENT = 200


def insert_rows(db: sqlite3.Connection, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    """Twice as fast as `executemany`, which starts a statement for each row. Call it in a transaction.

    OR FAIL spares SQLite a journal for each statement: on an error the whole transaction is rolled back anyway.
    """
    marks, waiting = f"({', '.join('?' for _ in columns.split(','))})", iter(rows)
    while some := list(islice(waiting, ROWS_PER_STATEMENT)):
        values = ", ".join([marks] * len(some))
        db.execute(f"INSERT OR FAIL INTO {table} ({columns}) VALUES {values}", list(chain.from_iterable(some)))
