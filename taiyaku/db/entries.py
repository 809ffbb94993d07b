"""All that the database knows of one word or one category, with a reviewer's decisions in force."""

import sqlite3
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from taiyaku.conventions import LIKELY, OTHER
from taiyaku.db import concepts
from taiyaku.db.concepts import ConceptEntry
from taiyaku.db.reading import IN_FORCE, Scope, dicts
from taiyaku.db.terms import WORTH_AN_ENTRY
from taiyaku.spelling import key

LISTED = ("glossary", "dictionary", "name")
MOST_MINED = 10
MOST_LINKS = 10
MOST_EVIDENCE = 3
# Unless a user sets a floor, a candidate under this is shown only if there is no better one.
NOISE = 0.05


@dataclass
class Example:
    ja: str
    en: str
    ja_url: str
    en_url: str


@dataclass
class Translation:
    text: str
    confidence: float | None  # the probability that the documents translate the word so; None if none bears it out
    origin: str
    sense: int | None = None  # the dictionary's number; synonyms share it
    status: str | None = None
    categories: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    share: float | None = None  # of the word's uses, that the translations give this sense


@dataclass
class Entry:
    lang: str
    word: str
    reading: str
    match: str  # exact, form, reading, prefix or substring
    frequency: int  # 0 for a word that only the dictionary has
    dictionary: list[Translation]
    mined: list[Translation]
    guessed: list[Translation]  # from sound or parts alone, where there is nothing better
    concepts: list[ConceptEntry] = field(default_factory=list)  # of its likely translations

    def in_use(self) -> list[Translation]:
        """The translations that the documents bear out, listed or not, the likeliest first."""
        return _ranked([each for each in self.dictionary + self.mined if each.confidence is not None])


@dataclass
class Counterpart:
    path: str
    relation: str  # broader: the English category is the wider one
    confidence: float
    status: str


@dataclass
class CategoryEntry:
    lang: str
    path: str
    counterparts: list[Counterpart]


class Filter(NamedTuple):
    scope: Scope | None = None
    min_confidence: float | None = None

    @property
    def asks_for_use(self) -> bool:
        """Whether only what the documents bear out can pass."""
        return bool(self.scope or self.min_confidence)

    def admits(self, confidence: float, *, is_best: bool) -> bool:
        if self.min_confidence is None:
            return is_best or confidence >= NOISE
        return confidence >= self.min_confidence


def examples(db: sqlite3.Connection, pair_id: int | None) -> list[Example]:
    sql = "SELECT ja, en, ja_url, en_url FROM examples WHERE pair_id = ? ORDER BY rank LIMIT ?"
    return [Example(*row) for row in db.execute(sql, [pair_id, MOST_EVIDENCE])]


def _categories(db: sqlite3.Connection, pair_id: int | None, main: str | None) -> list[str]:
    sql = "SELECT path FROM pair_categories JOIN categories ON id = category_id WHERE pair_id = ? ORDER BY weight DESC"
    paths = [main, *(row[0] for row in db.execute(f"{sql} LIMIT ?", [pair_id, MOST_EVIDENCE]))]
    return list(dict.fromkeys(filter(None, paths)))[:MOST_EVIDENCE]


def rejected_translations(db: sqlite3.Connection, lang: str, word_key: str) -> set[str]:
    sql = f"SELECT {OTHER[lang]}_key FROM decisions WHERE kind = 'term' AND {lang}_key = ? AND verdict = 'rejected'"
    return {row[0] for row in db.execute(sql, [word_key])}


def _senses(db: sqlite3.Connection, lang: str, word_key: str) -> dict[str, Translation]:
    """By the key of the translation, without those that a reviewer rejected."""
    other, rejected = OTHER[lang], rejected_translations(db, lang, word_key)
    senses: dict[str, Translation] = {}
    for text, probability, origin, number in db.execute(
        "SELECT translation, probability, origin, number FROM words CROSS JOIN senses ON word_id = words.id "
        "WHERE key = ? AND +lang = ? ORDER BY probability DESC, senses.id",
        [word_key, lang],
    ):
        if (text_key := key(other, text)) not in rejected:
            sense = number if origin in LISTED else None
            senses.setdefault(text_key, Translation(text, None, origin, sense, share=round(probability, 4)))
    return senses


def _ranked(translations: list[Translation]) -> list[Translation]:
    return sorted(translations, key=lambda each: (-(each.confidence or 0), -(each.share or 0)))


def word_entry(db: sqlite3.Connection, lang: str, word_key: str, match: str, wanted: Filter) -> Entry | None:
    """None if the word has no translation that the filter admits."""
    other, scope = OTHER[lang], wanted.scope
    pairs = dicts(
        db,
        "SELECT ja, en, confidence, status, reading, frequency, category, is_new, ja_key, en_key, pair_id, "
        f"{concepts.of_pair('concept')} AS concept, {WORTH_AN_ENTRY} AS is_worth_an_entry FROM lexicon "
        f"WHERE {lang}_key = :key AND {IN_FORCE} AND {scope.pairs() if scope else 1} "
        f"ORDER BY confidence DESC, rank, ja LIMIT {MOST_MINED}",
        {"key": word_key, "scope": scope and scope.path},
    )
    senses = _senses(db, lang, word_key)
    listed = {text_key: sense for text_key, sense in senses.items() if sense.origin in LISTED}
    mined, likely = [], []
    for pair in pairs:
        if not wanted.admits(pair["confidence"], is_best=pair is pairs[0]):
            continue
        found = listed.get(pair[f"{other}_key"])
        if not found:
            share = senses[pair[f"{other}_key"]].share if pair[f"{other}_key"] in senses else None
            found = Translation(pair[other], None, "mined" if pair["is_new"] else "dictionary", share=share)
            if pair["is_new"]:
                mined.append(found)
            else:
                listed[pair[f"{other}_key"]] = found
        found.confidence, found.status = round(pair["confidence"], 4), pair["status"]
        found.categories = _categories(db, pair["pair_id"], pair["category"])
        found.examples = examples(db, pair["pair_id"])
        if pair["confidence"] >= LIKELY and pair["is_worth_an_entry"]:
            likely.append(pair | {"categories": found.categories})
    # Only a pair that the documents bear out has a confidence and categories.
    dictionary = _ranked([each for each in listed.values() if each.status or not wanted.asks_for_use])
    guessed = (
        [] if listed or pairs or wanted.asks_for_use else [each for each in senses.values() if each.origin != "mined"]
    )
    if not (dictionary or mined or guessed):
        return None
    sql = "SELECT text, reading, frequency FROM words WHERE key = ? AND +lang = ? ORDER BY frequency DESC"
    text, reading, frequency = db.execute(sql, [word_key, lang]).fetchone() or (
        (pairs[0]["ja"], pairs[0]["reading"], pairs[0]["frequency"] or 0) if lang == "ja" else (pairs[0]["en"], "", 0)
    )
    return Entry(lang, text, reading, match, frequency, dictionary, mined, guessed, _concepts(db, likely))


def _concepts(db: sqlite3.Connection, pairs: list[dict[str, Any]]) -> list[ConceptEntry]:
    found: dict[object, ConceptEntry] = {}
    own = {(pair["ja_key"], pair["en_key"]) for pair in pairs}
    for pair in pairs:
        name = pair["concept"] or (pair["ja_key"], pair["en_key"])
        if name not in found:
            ja, en = concepts.terms(db, pair["concept"], own) if pair["concept"] else ([pair["ja"]], [pair["en"]])
            found[name] = ConceptEntry(ja, en, [])
        by_sense = concepts.sense_categories(db, pair["ja_key"])
        paths = by_sense[pair["en_key"]] if by_sense else pair["categories"]
        found[name].categories += [path for path in paths if path not in found[name].categories]
    return list(found.values())


def category_entry(db: sqlite3.Connection, lang: str, category_id: int, wanted: Filter) -> CategoryEntry:
    (path,) = db.execute("SELECT path FROM categories WHERE id = ?", [category_id]).fetchone()
    rows = db.execute(
        f"SELECT {OTHER[lang]}, relation, confidence, status FROM links WHERE {lang}_category_id = ? AND {IN_FORCE} "
        f"ORDER BY confidence DESC, rank, ja LIMIT {MOST_LINKS}",
        [category_id],
    )
    counterparts = [
        Counterpart(other, relation, round(confidence, 4), status)
        for place, (other, relation, confidence, status) in enumerate(rows)
        if wanted.admits(confidence, is_best=place == 0)
    ]
    return CategoryEntry(lang, path, counterparts)
