"""The tables of the translate stage, and the revision that the extract stage lays over them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from taiyaku.db.bulk import insert_rows

# In the order in which they are filled, with the columns that translate gives.
_TABLES = {
    "words": "id, lang, text, key, reading, frequency",
    "word_forms": "form, word_id",
    "senses": "id, word_id, translation, origin, number, probability, dictionary_share, nearby_use",
    "document_senses": "document_id, choices",
}
_FIRST_PROBABILITY = "coalesce(first_probability, probability)"
_WITH_KEYS = "FROM json_each(?) CROSS JOIN words ON words.key = value AND +lang = ?"
# The values of `is_revised`. A word counts the choices of its own layer, so a few can be revised again alone.
MINING, AMENDING = 1, 2
_IN_LAYER = "word_id IN (SELECT id FROM words WHERE is_revised AND is_revised >= ?)"
_UNDO_REVISION = (
    "DELETE FROM document_senses WHERE is_revised >= ?",
    f"DELETE FROM senses WHERE is_mined AND {_IN_LAYER}",
    "UPDATE senses SET probability = first_probability, first_probability = NULL, mined = 0 "
    f"WHERE first_probability IS NOT NULL AND {_IN_LAYER}",
    "DELETE FROM words WHERE is_mined AND is_revised >= ?",
    "UPDATE words SET is_revised = 0 WHERE is_revised AND is_revised >= ?",
)
MOST_CATEGORIES = 3  # of a sense
# The tables that sum up a revision, and their rows.
_SUMMARIES = {
    "word_clusters": """SELECT words.id, concept, max(confidence) FROM concept_pairs AS c
        CROSS JOIN terms ON terms.key = c.ja_key
        CROSS JOIN term_pairs AS p ON term_id = terms.id AND +p.en_key = c.en_key
        CROSS JOIN words ON words.key IN (c.ja_key, c.en_key) AND words.key = iif(lang = 'ja', c.ja_key, c.en_key)
        GROUP BY 1, 2""",
    "sense_categories": f"""SELECT word_id, number, category_id, documents FROM (
        SELECT word_id, number, category_id, sum(uses) AS documents,
               row_number() OVER (PARTITION BY word_id, number ORDER BY sum(uses) DESC, category_id) AS place,
               min(number) OVER word < max(number) OVER word AS is_polysemous
        FROM (  -- as the view `translations`, but each sense is looked up only once a category
            SELECT value / 1000 AS sense_id, is_revised, category_id, count(*) AS uses
            FROM categories CROSS JOIN documents ON category_id = categories.id
            CROSS JOIN document_senses ON document_id = documents.id CROSS JOIN json_each(choices)
            WHERE lang = 'ja' GROUP BY 1, 2, 3
        ) used CROSS JOIN senses ON senses.id = sense_id
        CROSS JOIN words ON words.id = word_id AND words.is_revised = used.is_revised
        GROUP BY 1, 2, 3 WINDOW word AS (PARTITION BY word_id)
        ) WHERE is_polysemous AND place <= {MOST_CATEGORIES}""",
}


class Revision(NamedTuple):
    new_words: list[tuple]  # id, lang, text, key, reading, frequency
    new_senses: list[tuple]  # as `senses`, then word_id, translation, origin, number, nearby_use
    words: list[int]  # all that are revised
    senses: list[tuple[float, float, int]]  # probability, mined, id
    choices: Sequence[Iterable[tuple[int, str]]]  # of each language's documents
    only: dict[str, set[str]] | None = None  # by language, the keys of the words that it is about, if not all


def clear(db: sqlite3.Connection) -> None:
    for table in (*_SUMMARIES, *reversed(_TABLES)):
        db.execute(f"DELETE FROM {table}")


def insert(db: sqlite3.Connection, table: str, rows: Iterable[tuple]) -> None:
    insert_rows(db, table, _TABLES[table], rows)


def replace_revision(db: sqlite3.Connection, revision: Revision) -> None:
    """Call it once the lexicon is stored."""
    layer = MINING if revision.only is None else AMENDING
    mark = f"UPDATE words SET is_revised = {layer} WHERE"
    for lang, keys in (revision.only or {}).items():
        db.execute(f"{mark} is_revised AND id IN (SELECT words.id {_WITH_KEYS})", [json.dumps(list(keys)), lang])
    for statement in _UNDO_REVISION:
        db.execute(statement, [layer])
    insert_rows(db, "words", f"{_TABLES['words']}, is_mined", ((*row, 1) for row in revision.new_words))
    db.execute(f"{mark} id IN (SELECT value FROM json_each(?))", [json.dumps(revision.words)])
    db.executemany(
        "UPDATE senses SET first_probability = probability, probability = ?, mined = ? WHERE id = ?", revision.senses
    )
    columns = "probability, mined, id, word_id, translation, origin, number, nearby_use, is_mined"
    insert_rows(db, "senses", columns, ((*row, 1) for row in revision.new_senses))
    for choices in revision.choices:
        insert_rows(db, "document_senses", "document_id, choices, is_revised", ((*row, layer) for row in choices))
    for table, rows in _SUMMARIES.items():
        db.execute(f"DELETE FROM {table}")
        db.execute(f"INSERT INTO {table} {rows}")


def first_free_ids(db: sqlite3.Connection, keeping_revised: bool) -> list[int]:
    """After those of the words and of the senses that translate stored, or that both stages did."""
    last = "SELECT id FROM {} WHERE ? OR NOT is_mined ORDER BY id DESC"
    return [(db.execute(last.format(name), [keeping_revised]).fetchone() or [0])[0] + 1 for name in ("words", "senses")]


def first_senses(db: sqlite3.Connection, lang: str, keys: Iterable[str]) -> Iterator[tuple]:
    """As translate left them: the word's id and key, and the sense's id (or None), text, origin, number and share."""
    return db.execute(
        f"SELECT words.id, words.key, senses.id, translation, origin, number, {_FIRST_PROBABILITY} {_WITH_KEYS} "
        "LEFT JOIN senses ON word_id = words.id AND NOT senses.is_mined WHERE NOT words.is_mined",
        [json.dumps(sorted(keys)), lang],
    )


def mined_terms(db: sqlite3.Connection, lang: str) -> Iterator[tuple[str, str]]:
    """The text and key of the words that extract added."""
    return db.execute("SELECT text, key FROM words WHERE is_revised AND lang = ? AND is_mined", [lang])


def revised_senses(
    db: sqlite3.Connection, lang: str, keys: Iterable[str]
) -> Iterator[tuple[str, str, str, int, float]]:
    """The word's key, the translation, its origin, number and probability, for those of the words that are revised."""
    return db.execute(
        f"SELECT words.key, translation, origin, number, probability {_WITH_KEYS} AND is_revised "
        "CROSS JOIN senses ON word_id = words.id",
        [json.dumps(list(keys)), lang],
    )


def find_word(db: sqlite3.Connection, lang: str, key: str, form: str) -> tuple[int, str, str] | None:
    """Id, text and key of the word with this key or, failing that, this inflected form."""
    return db.execute(
        """SELECT id, text, key FROM words
        WHERE id IN (SELECT id FROM words WHERE key = :key UNION SELECT word_id FROM word_forms WHERE form = :form)
        AND lang = :lang
        ORDER BY key <> :key, frequency DESC""",
        {"lang": lang, "key": key, "form": form},
    ).fetchone()


def senses_of(db: sqlite3.Connection, word_id: int) -> list[tuple]:
    return db.execute(
        """SELECT translation, origin, number, probability, dictionary_share, nearby_use, mined
        FROM senses WHERE word_id = ? ORDER BY probability DESC, id""",
        (word_id,),
    ).fetchall()


def japanese_senses(db: sqlite3.Connection) -> list[tuple[str, str, str, float, float]]:
    """The word's key, the translation, its origin, and its shares in translate's result and in the dictionary."""
    return db.execute(
        f"""SELECT key, translation, origin, {_FIRST_PROBABILITY}, dictionary_share
        FROM senses JOIN words ON words.id = word_id WHERE lang = 'ja' AND NOT senses.is_mined ORDER BY senses.id"""
    ).fetchall()


def cluster_mates(db: sqlite3.Connection, word_id: int, limit: int) -> list[tuple[str, str | None]]:
    """The words that share most of a word's clusters, each with its usual translation."""
    return db.execute(
        """SELECT text, (SELECT translation FROM senses WHERE word_id = words.id ORDER BY probability DESC, id)
        FROM word_clusters AS own JOIN word_clusters AS mate USING (cluster) JOIN words ON words.id = mate.word_id
        WHERE own.word_id = ? AND mate.word_id <> own.word_id
        GROUP BY words.id ORDER BY sum(own.weight * mate.weight) DESC, frequency DESC LIMIT ?""",
        (word_id, limit),
    ).fetchall()


def choice_in(db: sqlite3.Connection, url: str, lang: str, word: str) -> tuple[int, str, float] | None:
    """Document id, translation and confidence."""
    query = "SELECT document_id, translation, confidence FROM translations WHERE url = ? AND lang = ? AND word = ?"
    return db.execute(query, (url, lang, word)).fetchone()


def confident_new_pairs(db: sqlite3.Connection, least: float) -> list[tuple[str, str, str]]:
    """Term, reading and translation of what the last extract stage found."""
    return db.execute(
        """SELECT ja, reading, en FROM term_pairs JOIN terms ON terms.id = term_id
        WHERE rank = 1 AND is_new AND is_term AND confidence >= ? ORDER BY ja""",
        (least,),
    ).fetchall()
