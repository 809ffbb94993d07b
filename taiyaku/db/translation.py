"""The tables of the translate stage."""

import sqlite3
from collections.abc import Iterable

# In the order in which they are filled, with the number of columns.
_TABLES = {"words": 6, "word_forms": 2, "senses": 9, "word_clusters": 3, "document_senses": 2}


def clear(db: sqlite3.Connection) -> None:
    for table in reversed(_TABLES):
        db.execute(f"DELETE FROM {table}")


def insert(db: sqlite3.Connection, table: str, rows: Iterable[tuple]) -> None:
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * _TABLES[table])})", rows)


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
        """SELECT translation, origin, number, probability, dictionary_share, nearby_use, cluster_fit
        FROM senses WHERE word_id = ? ORDER BY probability DESC, id""",
        (word_id,),
    ).fetchall()


def japanese_senses(db: sqlite3.Connection) -> list[tuple[str, str, str, float, float]]:
    """The word's key, the translation, its origin, and its shares in the collection and in the dictionary."""
    return db.execute(
        """SELECT key, translation, origin, probability, dictionary_share
        FROM senses JOIN words ON words.id = word_id WHERE lang = 'ja' ORDER BY senses.id"""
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
