"""A reviewer's decisions: the one thing in the database that cannot be recomputed."""

import sqlite3
from typing import NamedTuple


class Decision(NamedTuple):
    kind: str  # term, category or document
    ja: str  # a term, a category path or a URL
    en: str
    verdict: str  # accepted or rejected
    relation: str | None = None  # of an accepted category link


def read(db: sqlite3.Connection, kind: str) -> list[Decision]:
    """Every decision of one kind, in a fixed order."""
    rows = db.execute("SELECT kind, ja, en, verdict, relation FROM decisions WHERE kind = ? ORDER BY ja, en", [kind])
    return [Decision(*row) for row in rows]
