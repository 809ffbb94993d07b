"""The concepts of a word: its likely pairs, each with those that mean the same."""

import sqlite3
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass

from taiyaku.db.reading import IN_FORCE, TRUSTED
from taiyaku.spelling import english_key


@dataclass
class ConceptEntry:
    ja: list[str]  # the preferred term first
    en: list[str]
    categories: list[str]  # where the word is used in this sense


def spelt_out(ja: list[str], en: list[str]) -> str:
    return f"{'、'.join(ja)} = {'; '.join(en)}"


def of_pair(column: str) -> str:
    """An expression for a row of the `lexicon` view: its `concept` or `place`, or NULL if it has no synonyms."""
    return f"(SELECT {column} FROM concepts c WHERE c.ja_key = lexicon.ja_key AND c.en_key = lexicon.en_key)"


def terms(db: sqlite3.Connection, concept: int, own: Container[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The Japanese and the English terms of its trusted pairs and of those in `own`, the preferred first."""
    members = db.execute("SELECT ja_key, en_key, place FROM concept_pairs WHERE concept = ?", [concept]).fetchall()
    pair = (
        "SELECT status <> 'accepted', status <> 'confident', ?3, ja, en FROM lexicon "
        f"WHERE ja_key = ?1 AND en_key = ?2 AND {IN_FORCE} AND (?4 OR {TRUSTED})"
    )
    pairs = sorted(row for member in members for row in db.execute(pair, (*member, member[:2] in own)))
    return list(dict.fromkeys(row[-2] for row in pairs)), list(dict.fromkeys(row[-1] for row in pairs))


def sense_categories(db: sqlite3.Connection, ja_key: str) -> dict[str, list[str]]:
    """By English key, where a Japanese word takes that sense most. Empty unless the texts give it several senses."""
    found = defaultdict(list)
    for translation, path in db.execute(
        "SELECT translation, path FROM words CROSS JOIN sense_categories AS used ON used.word_id = words.id "
        "CROSS JOIN senses ON senses.word_id = words.id AND senses.number = used.number "
        "CROSS JOIN categories ON categories.id = category_id WHERE key = ? ORDER BY documents DESC, path",
        [ja_key],
    ):
        found[english_key(translation)].append(path)
    return found


def by_pair(db: sqlite3.Connection) -> dict[tuple[str, str], int]:
    """The concept of each pair of keys that has synonyms."""
    return {(ja, en): concept for ja, en, concept in db.execute("SELECT ja_key, en_key, concept FROM concepts")}
