"""Finding the keys of words and terms."""

import sqlite3

# Where the keys of a language are: a table, its key column, and a condition.
_KEYS = {
    "ja": [("words", "key", "+lang = 'ja'"), ("terms", "key", "1"), ("decisions", "ja_key", "kind = 'term'")],
    "en": [("words", "key", "+lang = 'en'"), ("term_pairs", "en_key", "1"), ("decisions", "en_key", "kind = 'term'")],
}


def _column(db: sqlite3.Connection, sql: str, *values: object) -> list[str]:
    return [row[0] for row in db.execute(sql, values)]


def is_known(db: sqlite3.Connection, lang: str, word_key: str) -> bool:
    return any(
        _column(db, f"SELECT 1 FROM {table} WHERE {column} = ? AND {condition} LIMIT 1", word_key)
        for table, column, condition in _KEYS[lang]
    )


def with_form(db: sqlite3.Connection, lang: str, form: str) -> list[str]:
    """The words of which `form` is an inflection or a spelling, the commonest first."""
    return _column(
        db,
        "SELECT key FROM word_forms CROSS JOIN words ON id = word_id WHERE form IN (?, ?) AND lang = ? "
        "ORDER BY frequency DESC",
        *(form, form.lower(), lang),
    )


def with_reading(db: sqlite3.Connection, reading: str) -> list[str]:
    """The Japanese words and terms that are read so, the commonest first."""
    return _column(
        db,
        "SELECT key, frequency FROM words WHERE reading = ?1 AND reading <> '' "
        "UNION ALL SELECT key, frequency FROM terms WHERE reading = ?1 ORDER BY frequency DESC",
        reading,
    )


def accepted_containing(db: sqlite3.Connection, lang: str, part: str, limit: int) -> list[str]:
    """The sides of accepted pairs that hold `part`, in which a line break stands for either end of a key."""
    return _column(
        db,
        f"SELECT {lang}_key FROM decisions WHERE kind = 'term' AND verdict = 'accepted' "
        f"AND instr(char(10) || {lang}_key || char(10), ?) LIMIT ?",
        *(part, limit),
    )
