"""What the merged directory is made of."""

import sqlite3
from collections.abc import Iterator

from taiyaku.db.entries import OTHER
from taiyaku.db.reading import IN_FORCE


def senses(db: sqlite3.Connection, lang: str) -> Iterator[tuple[str, str, str, float, float]]:
    """The word's key, the translation, its origin, probability and nearby use, in the order of the stage's arrays."""
    return db.execute(
        "SELECT key, translation, origin, probability, nearby_use FROM senses CROSS JOIN words ON words.id = word_id "
        "WHERE lang = ? ORDER BY senses.id",
        [lang],
    )


def terms(db: sqlite3.Connection, lang: str, least: float) -> list[tuple[str, str, float, bool]]:
    """The key in `lang`, the other side, the confidence, and whether it is accepted. The best of a key comes last."""
    return db.execute(
        f"SELECT {lang}_key, {OTHER[lang]}, confidence, status = 'accepted' FROM lexicon "
        f"WHERE confidence >= ? AND {IN_FORCE} ORDER BY round(confidence, 1), frequency, ja, en",
        [least],
    ).fetchall()
