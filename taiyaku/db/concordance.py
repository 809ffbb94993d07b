"""What a concordance searches: the sentence pairs, and the documents."""

import sqlite3
from collections.abc import Iterator

from taiyaku.db.reading import IN_FORCE, Scope


def sentence_pairs(
    db: sqlite3.Connection, scope: Scope | None, least: float
) -> Iterator[tuple[str, str, float, str, str]]:
    """Both sides, the confidence and both URLs, without what a reviewer ruled out."""
    return db.execute(
        "SELECT ja, en, confidence, coalesce(ja_url, ''), coalesce(en_url, '') FROM memory "
        f"WHERE confidence >= :least AND {IN_FORCE} AND {scope.sentences() if scope else 1} ORDER BY place",
        {"least": least, "scope": scope and scope.path},
    )


def documents_containing(db: sqlite3.Connection, part: str, scope: Scope | None) -> Iterator[tuple[str, str, str, str]]:
    """Language, URL, title and text. `part` is in lower case."""
    inside = f"AND (category_id IN ({scope.ids('ja')}) OR category_id IN ({scope.ids('en')}))" if scope else ""
    return db.execute(
        f"""SELECT lang, url, title, text FROM listings CROSS JOIN categories ON categories.id = category_id
            WHERE instr(lower(title || char(10) || text), :part) {inside}""",
        {"part": part, "scope": scope and scope.path},
    )
