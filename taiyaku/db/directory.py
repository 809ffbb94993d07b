"""What the merged directory is made of."""

import json
import sqlite3
from collections.abc import Iterator

from taiyaku.conventions import OTHER
from taiyaku.db.reading import TRUSTED


def senses(db: sqlite3.Connection, lang: str) -> Iterator[tuple]:
    return db.execute(
        "SELECT senses.id, text, key, translation, origin, probability, nearby_use, mined, senses.is_mined "
        "FROM senses CROSS JOIN words ON words.id = word_id WHERE lang = ? ORDER BY senses.id",
        [lang],
    )


def chosen_senses(db: sqlite3.Connection, document_id: int) -> set[int]:
    return {sense for (sense,) in db.execute("SELECT sense_id FROM translations WHERE document_id = ?", [document_id])}


def unrevised_senses(db: sqlite3.Connection, sense_ids: list[int]) -> set[int]:
    found = "FROM json_each(?) CROSS JOIN senses ON senses.id = value CROSS JOIN words ON words.id = word_id"
    return {sense for (sense,) in db.execute(f"SELECT value {found} WHERE NOT is_revised", [json.dumps(sense_ids)])}


def accepted_terms(db: sqlite3.Connection, lang: str) -> dict[str, str]:
    """By the key in `lang`, the other side. Of several, the latest decision counts."""
    accepted = "FROM decisions WHERE kind = 'term' AND verdict = 'accepted' ORDER BY decided_at, ja, en"
    return dict(db.execute(f"SELECT {lang}_key, {OTHER[lang]} {accepted}"))


def links(db: sqlite3.Connection, lang: str) -> Iterator[tuple[int, int, bool, float, bool]]:
    """A category of `lang`, its equal or cover, whether that is its equal, the confidence, and whether rejected."""
    view, part = ("links", "narrower") if lang == "ja" else ("english_links", "broader")
    return db.execute(
        f"SELECT {lang}_category_id, {OTHER[lang]}_category_id, relation = 'exact', confidence, status = 'rejected' "
        f"FROM {view} WHERE status = 'rejected' OR status <> 'superseded' AND relation <> '{part}' ORDER BY 1, rank"
    )


def places(db: sqlite3.Connection, lang: str, stale: bool) -> Iterator[tuple[int, int, float, bool]]:
    """A listing of `lang`, a place, the confidence, and whether it is rejected; in order of listing.

    If the placements are `stale`, those of a category that has been decided since are left out: it has the say.
    """
    decided = (
        f"SELECT {lang}_key FROM decisions WHERE kind = 'category' AND ? "
        "AND decided_at >= (SELECT finished_at FROM runs WHERE stage = 'align')"
    )
    return db.execute(
        "SELECT document_id, place_id, confidence, status = 'rejected' FROM placements WHERE lang = ? "
        f"AND status <> 'superseded' AND (rank = 0 OR original_category NOT IN ({decided})) ORDER BY 1, rank",
        [lang, stale],
    )


def partners(db: sqlite3.Connection, lang: str) -> dict[str, tuple[str, float]]:
    """By the URL in `lang`, that of its trusted counterpart, and the confidence."""
    rows = db.execute(f"SELECT {lang}, {OTHER[lang]}, confidence FROM matches WHERE {TRUSTED} ORDER BY confidence")
    return {url: (other, confidence) for url, other, confidence in rows}


def listing(db: sqlite3.Connection, document_id: int) -> tuple[str, str, str]:
    return db.execute("SELECT url, title, text FROM listings WHERE id = ?", [document_id]).fetchone()


def description(db: sqlite3.Connection, category_id: int) -> str:
    return db.execute("SELECT description FROM categories WHERE id = ?", [category_id]).fetchone()[0]


def further_parents(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """The path of a parent, and of a category that is listed under it too."""
    return db.execute("SELECT DISTINCT path, target FROM editor_links WHERE kind = 'symbolic' ORDER BY 1, 2").fetchall()
