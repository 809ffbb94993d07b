"""Reading one language's categories and documents, in the order that every stage's arrays use."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

_CATEGORIES = "FROM categories WHERE lang = ? ORDER BY path"
# Documents follow their categories, and their order does not depend on when they were crawled.
_DOCUMENTS = """FROM categories CROSS JOIN documents ON documents.category_id = categories.id {}
    WHERE lang = ? ORDER BY path, documents.url, documents.id"""
_BODY = "documents.text || coalesce(char(10) || pages.text, '')"
_BY_IDS = "FROM json_each(?) AS wanted CROSS JOIN {0} ON {0}.id = wanted.value"
_WRITTEN = {
    "categories": f"SELECT name, description, '' {_BY_IDS.format('categories')}",
    "documents": f"SELECT title, {_BODY}, structure {_BY_IDS.format('documents')} LEFT JOIN pages USING (url)",
}


def categories(db: sqlite3.Connection, lang: str) -> list[tuple[int, str, str, int]]:
    """Id, path, name, and parent id or 0."""
    return db.execute(f"SELECT id, path, name, coalesce(parent_id, 0) {_CATEGORIES}", (lang,)).fetchall()


def document_places(db: sqlite3.Connection, lang: str) -> Iterator[tuple[int, int]]:
    """Id and category id."""
    return db.execute(f"SELECT documents.id, category_id {_DOCUMENTS.format('')}", (lang,))


def document_urls(db: sqlite3.Connection, lang: str) -> list[str]:
    return [url for (url,) in db.execute(f"SELECT url {_DOCUMENTS.format('')}", (lang,))]


def title_and_url(db: sqlite3.Connection, document_id: int) -> tuple[str, str]:
    return db.execute("SELECT title, url FROM documents WHERE id = ?", (document_id,)).fetchone()


def texts(db: sqlite3.Connection, lang: str) -> Iterator[tuple[str, str]]:
    """Title and body of every category, then of every document."""
    yield from db.execute(f"SELECT name, description {_CATEGORIES}", (lang,))
    documents = _DOCUMENTS.format("LEFT JOIN pages USING (url)")
    yield from db.execute(f"SELECT title, {_BODY} {documents}", (lang,))


def written(db: sqlite3.Connection, table: str, ids: Iterable[int]) -> Iterator[tuple[str, str, str]]:
    """Title, body and structure of some `categories` or `documents`, with the bodies that `texts` gives."""
    return db.execute(_WRITTEN[table], [json.dumps(list(ids))])


def urls(db: sqlite3.Connection, ids: list[int]) -> list[str]:
    return [url for (url,) in db.execute(f"SELECT url {_BY_IDS.format('documents')}", [json.dumps(ids)])]


def given_units(db: sqlite3.Connection) -> Iterator[tuple[int, int, str, str, str, int]]:
    """Of each unit of an aligned source: both documents' ids, both segments, the URL, and the Japanese category."""
    return db.execute(
        """WITH sides AS MATERIALIZED (
               SELECT documents.id, lang, documents.source_id, url, category_id,
                   iif(structure = 'unit', text, substr(structure, length('unit') + 2)) AS segment
               FROM documents CROSS JOIN categories ON categories.id = category_id WHERE structure GLOB 'unit*')
           SELECT ja.id, en.id, ja.segment, en.segment, url, ja.category_id
           FROM sides ja JOIN sides en USING (source_id, url) WHERE ja.lang = 'ja' AND en.lang = 'en' ORDER BY 1"""
    )
