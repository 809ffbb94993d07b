"""Substring search over words, terms and category names, in the texts of schema/8_search.sql."""

import json
import sqlite3
import string
from collections.abc import Iterable, Iterator
from itertools import islice

_ASCII_LOWER = str.maketrans(string.ascii_uppercase + "_", string.ascii_lowercase + " ")


def name_key(name: str) -> str:
    """A category's name as it is indexed. SQLite's lower() knows only ASCII."""
    return name.translate(_ASCII_LOWER)


class KeySearch:
    """Reads each text once, so it is for one snapshot of the database."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._texts: dict[tuple[str, str], bytes] = {}

    def _text(self, source: str, lang: str) -> bytes:
        if (source, lang) not in self._texts:
            self._texts[source, lang] = b""
            for (row,) in self._db.execute(
                "SELECT rowid FROM search_keys WHERE source = ? AND lang = ?", [source, lang]
            ):
                with self._db.blobopen("search_keys", "keys", row, readonly=True) as blob:
                    self._texts[source, lang] = blob.read()
        return self._texts[source, lang]

    def containing(self, source: str, lang: str, part: str) -> Iterator[str]:
        """The keys that hold `part`, commonest first. A line feed at either end of it stands for that end of a key."""
        if not part.strip("\n"):
            return
        text, needle, end = self._text(source, lang), part.encode(), 0
        while (found := text.find(needle, end)) >= 0:
            start, end = text.rfind(b"\n", 0, found + 1) + 1, text.find(b"\n", found + 1)
            yield text[start:end].decode()


def categories_called(db: sqlite3.Connection, lang: str, names: Iterable[str]) -> list[tuple[int, str, str]]:
    """The id, path and name of the categories with one of these name keys, shallowest first."""
    return db.execute(
        "SELECT id, path, name FROM categories WHERE lower(name) IN (SELECT value FROM json_each(?)) AND +lang = ? "
        "ORDER BY length(path), path",
        [json.dumps(list(names)), lang],
    ).fetchall()


def categories_also_called(db: sqlite3.Connection, lang: str, text: str) -> list[int]:
    """The ids of the categories that have this synonym."""
    rows = db.execute(
        "SELECT category_id FROM documents CROSS JOIN categories ON categories.id = category_id "
        "WHERE is_synonym AND lower(title) = lower(?) AND lang = ?",
        [text, lang],
    )
    return [category for (category,) in rows]


def categories_containing(
    db: sqlite3.Connection, lang: str, part: str, most_names: int | None = None
) -> list[tuple[int, str, str]]:
    names = KeySearch(db).containing("categories", lang, name_key(part))
    return categories_called(db, lang, [name_key(part), *islice(names, most_names)])
