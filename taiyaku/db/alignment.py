"""Category links and document pairs, and the editors' links that anchor them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from taiyaku.db.bulk import insert_rows


def replace_links(db: sqlite3.Connection, rows: Iterable[tuple[int, int, str, float, int, str]]) -> None:
    db.execute("DELETE FROM category_links")
    insert_rows(db, "category_links", "ja_id, en_id, relation, confidence, rank, evidence", rows)


def replace_pairs(db: sqlite3.Connection, rows: Iterable[tuple[int, int, float, float, int]]) -> None:
    """A synonym is no listing, so its pairs are kept apart, and take no rank from those of listings."""
    synonyms = {each for (each,) in db.execute("SELECT id FROM documents WHERE is_synonym")}
    db.execute("DELETE FROM document_pairs")
    db.execute("DELETE FROM synonym_pairs")
    if synonyms:
        ranked = sorted(rows, key=itemgetter(0, 4))
        insert_rows(
            db,
            "synonym_pairs",
            "ja_id, en_id, confidence, similarity",
            (row[:4] for row in ranked if not synonyms.isdisjoint(row[:2])),
        )
        listed = groupby((row for row in ranked if synonyms.isdisjoint(row[:2])), itemgetter(0))
        rows = ((*row[:4], rank) for _, found in listed for rank, row in enumerate(found, 1))
    insert_rows(db, "document_pairs", "ja_id, en_id, confidence, similarity, rank", rows)


def read_links(db: sqlite3.Connection) -> Iterator[tuple[int, int, str, float, dict[str, float]]]:
    """Japanese id, English id, relation, confidence and evidence, each Japanese category's best first."""
    query = "SELECT ja_id, en_id, relation, confidence, evidence FROM category_links ORDER BY ja_id, rank"
    for ja, en, relation, confidence, evidence in db.execute(query):
        yield ja, en, relation, confidence, json.loads(evidence)


def structures(db: sqlite3.Connection, lang: str) -> Iterator[tuple[int, str]]:
    """Id and structure of the documents that were read from files."""
    query = """SELECT documents.id, structure FROM documents CROSS JOIN categories ON categories.id = category_id
        WHERE structure <> '' AND structure NOT GLOB 'unit*' AND lang = ?"""
    return db.execute(query, (lang,))


def altlang_links(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """Japanese and English path."""
    return db.execute("SELECT DISTINCT path, target FROM editor_links WHERE kind = 'altlang' ORDER BY 1, 2").fetchall()


def external_ids(db: sqlite3.Connection, lang: str) -> Iterator[tuple[str, str]]:
    """What else the source calls a category (its id, or its path under another parent), and its stored path.

    Nothing is read until the first is asked for.
    """
    query = """
        SELECT external_id, path FROM categories WHERE lang = ?1 AND external_id IS NOT NULL
        UNION ALL
        SELECT DISTINCT link.path || '/' || name, target
        FROM editor_links link CROSS JOIN categories ON lang = ?1 AND categories.path = target WHERE kind = 'symbolic'
    """
    yield from db.execute(query, (lang,))


def document_title(db: sqlite3.Connection, document_id: int) -> str:
    return db.execute("SELECT title FROM documents WHERE id = ?", (document_id,)).fetchone()[0]
