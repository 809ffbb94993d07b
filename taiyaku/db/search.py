"""Substring search over words, terms and category names. schema/8_search.sql explains the blocks."""

import sqlite3
import string

BLOCK = 64
_ASCII_LOWER = str.maketrans(string.ascii_uppercase + "_", string.ascii_lowercase + " ")
# Source and language -> table, key, and the condition that its blocks were built with.
_ROWS = {
    **{("categories", lang): ("categories", "lower(name)", "+categories.lang = :lang") for lang in ("ja", "en")},
    **{("words", lang): ("words", "key", "+words.lang = :lang") for lang in ("ja", "en")},
    ("terms", "ja"): ("terms", "key", "1"),
    ("terms", "en"): ("term_pairs", "en_key", "(rank = 1 OR confidence >= 0.2)"),
}


def name_key(name: str) -> str:
    """A category's name as the blocks hold it. SQLite's lower() knows only ASCII."""
    return name.translate(_ASCII_LOWER)


def _containing(columns: str, source: str, lang: str) -> str:
    table, key, condition = _ROWS[source, lang]
    return f"""
        SELECT {columns.format(key=key)} FROM search_blocks b
        CROSS JOIN {table} ON id BETWEEN first AND first + {BLOCK - 1}
        WHERE b.source = :source AND b.lang = :lang AND instr(CAST(keys AS BLOB), CAST(:needle AS BLOB))
          AND {condition} AND instr(char(10) || {key} || char(10), :needle)
        LIMIT :limit"""


def rows_containing(db: sqlite3.Connection, source: str, lang: str, needle: str, limit: int = -1) -> list[int]:
    """Ids of the rows whose key holds `needle`. A line feed in it stands for the start or end of the key."""
    values = {"source": source, "lang": lang, "needle": needle, "limit": limit}
    return [row[0] for row in db.execute(_containing("id", source, lang), values)]


def keys_containing(db: sqlite3.Connection, source: str, lang: str, needle: str, limit: int = -1) -> list[str]:
    values = {"source": source, "lang": lang, "needle": needle, "limit": limit}
    return [row[0] for row in db.execute(_containing("{key}", source, lang), values)]
