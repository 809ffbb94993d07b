"""Listings' places in the other tree, the links from the English side, and what `classify` reads."""

import sqlite3
from collections.abc import Iterable, Iterator

from taiyaku.db.bulk import insert_rows
from taiyaku.db.reading import IN_FORCE


def replace_places(db: sqlite3.Connection, rows: Iterable[tuple[int, int, float, int]]) -> None:
    db.execute("DELETE FROM listing_places")
    insert_rows(db, "listing_places", "document_id, category_id, confidence, rank", rows)


def replace_english_links(db: sqlite3.Connection, rows: Iterable[tuple[int, int, str, float, int]]) -> None:
    db.execute("DELETE FROM english_category_links")
    insert_rows(db, "english_category_links", "en_id, ja_id, relation, confidence, rank", rows)


def listing_ids(db: sqlite3.Connection) -> Iterator[int]:
    return (number for (number,) in db.execute("SELECT id FROM listings"))


def links_in_force(db: sqlite3.Connection) -> list[tuple[int, int, str, float]]:
    """Japanese id, English id, relation and confidence."""
    return db.execute(
        f"SELECT ja_category_id, en_category_id, relation, confidence FROM links WHERE {IN_FORCE} ORDER BY rank"
    ).fetchall()


def category(db: sqlite3.Connection, category_id: int) -> tuple[str, str, str | None]:
    """Path, name, and the source's own id."""
    return db.execute("SELECT path, name, external_id FROM categories WHERE id = ?", [category_id]).fetchone()
