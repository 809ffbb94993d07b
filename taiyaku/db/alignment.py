"""Category links and document pairs, and the editors' links that anchor them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator


def replace_links(db: sqlite3.Connection, rows: Iterable[tuple[int, int, str, float, int, str]]) -> None:
    db.execute("DELETE FROM category_links")
    db.executemany(
        "INSERT INTO category_links (ja_id, en_id, relation, confidence, rank, evidence) VALUES (?, ?, ?, ?, ?, ?)",
        rows,
    )


def replace_pairs(db: sqlite3.Connection, rows: Iterable[tuple[int, int, float, float, int]]) -> None:
    db.execute("DELETE FROM document_pairs")
    db.executemany(
        "INSERT INTO document_pairs (ja_id, en_id, confidence, similarity, rank) VALUES (?, ?, ?, ?, ?)", rows
    )


def read_links(db: sqlite3.Connection) -> Iterator[tuple[int, int, str, float, dict[str, float]]]:
    """Japanese id, English id, relation, confidence and evidence, each Japanese category's best first."""
    query = "SELECT ja_id, en_id, relation, confidence, evidence FROM category_links ORDER BY ja_id, rank"
    for ja, en, relation, confidence, evidence in db.execute(query):
        yield ja, en, relation, confidence, json.loads(evidence)


def altlang_links(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Japanese and English path."""
    return db.execute("SELECT DISTINCT path, target FROM editor_links WHERE kind = 'altlang' ORDER BY 1, 2").fetchall()


def external_ids(db: sqlite3.Connection, lang: str) -> Iterator[tuple[str, str]]:
    """The source's own id, and the path. Nothing is read until the first is asked for."""
    query = "SELECT external_id, path FROM categories WHERE lang = ? AND external_id IS NOT NULL"
    yield from db.execute(query, (lang,))


def document_title(db: sqlite3.Connection, document_id: int) -> str:
    return db.execute("SELECT title FROM documents WHERE id = ?", (document_id,)).fetchone()[0]
