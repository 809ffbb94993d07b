"""What the extract stage reads of the alignment, and the lexicon that it writes."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping

from taiyaku.db.bulk import insert_rows
from taiyaku.db.reading import IN_FORCE
from taiyaku.files.markup import clean

FIELD_KEYNESS = 1.0  # from which a term belongs to the field, and is no everyday word
WORTH_AN_ENTRY = "(is_term OR status = 'accepted')"  # a condition on the `lexicon` view
# Children first.
TABLES = {
    "sentence_pairs": "ja, en, confidence, ja_url, en_url, category_id",
    "concept_pairs": "ja_key, en_key, concept, place",
    "listed_decisions": "ja_key, en_key",
    "examples": "pair_id, rank, ja, en, ja_url, en_url",
    "pair_categories": "pair_id, category_id, weight",
    "term_pairs": "id, term_id, en, en_key, confidence, rank, is_new, category_id, signals",
    "terms": "id, ja, key, reading, kind, frequency, typicality, keyness, is_term",
}


def document_pairs(db: sqlite3.Connection) -> list[tuple[int, int, float, float]]:
    """Japanese id, English id, confidence and similarity, of listings and of synonyms."""
    select = "SELECT ja_id, en_id, confidence, similarity FROM"
    return db.execute(f"{select} document_pairs UNION ALL {select} synonym_pairs ORDER BY 1, 2").fetchall()


def category_links(db: sqlite3.Connection) -> list[tuple[int, int, float, bool]]:
    """Japanese id, English id, confidence, and whether the two are equivalent."""
    return db.execute(
        "SELECT ja_id, en_id, confidence, relation = 'exact' FROM category_links ORDER BY 1, 2"
    ).fetchall()


def replace_tables(db: sqlite3.Connection, rows: Mapping[str, Iterable[tuple]]) -> None:
    """`rows` has the columns of TABLES for each table that is to be replaced."""
    names = [name for name in TABLES if name in rows]
    for name in names:
        db.execute(f"DELETE FROM {name}")
    for name in reversed(names):
        insert_rows(db, name, TABLES[name], rows[name])


def mined_pairs(db: sqlite3.Connection) -> Iterator[tuple]:
    """As extract stored them, without the decisions since."""
    return db.execute(
        "SELECT ja, key, en, en_key, confidence, reading, kind, frequency, is_term "
        "FROM term_pairs CROSS JOIN terms ON terms.id = term_id ORDER BY term_pairs.id"
    )


def sentence_pair_count(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM sentence_pairs").fetchone()[0]


def candidates(db: sqlite3.Connection) -> list[tuple[str, str, str, float, bool]]:
    """The written form, key, English and confidence of each pair in force, and whether it is a noun of the field.

    Fragments are left out, the key terms come first, and each term's pairs best first.
    """
    return db.execute(
        "SELECT ja, ja_key, en, confidence, "
        f"status = 'accepted' OR keyness >= {FIELD_KEYNESS} AND kind IN ('noun', 'name') "
        f"FROM lexicon WHERE {IN_FORCE} AND {WORTH_AN_ENTRY} "
        "ORDER BY keyness DESC, ja, confidence DESC, rank"
    ).fetchall()


def sentence_as_stored(db: sqlite3.Connection, ja: str, en: str) -> tuple[str, str]:
    """A spreadsheet gives sentences back without the spaces around them, or anything invisible."""
    pairs = db.execute("SELECT ja, en FROM sentence_pairs WHERE ja = ?", [ja]).fetchall() or [
        pair for pair in db.execute("SELECT ja, en FROM sentence_pairs") if clean(pair[0]) == ja
    ]
    if (ja, en) in pairs or not pairs:
        return ja, en
    return next((pair for pair in pairs if clean(pair[1]) == en), (pairs[0][0], en))
