"""The consistency report: the translation memory, checked against the glossaries, the decisions and itself."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from taiyaku.db import decisions, exports, terms
from taiyaku.lexicon.dictionary.compiling import plain_gloss
from taiyaku.lexicon.terms.consistency import ConsistencyCheck, Glossary, Term
from taiyaku.pipeline.dictionaries import glossary_entries
from taiyaku.pipeline.stages.plan import last_settings
from taiyaku.spelling import english_key, japanese_key, normalise


class Finding(NamedTuple):
    problem: str
    ja: str
    en: str
    expected: str
    uses: int  # sentence pairs with this problem
    expected_uses: int
    ja_sentence: str
    en_sentence: str
    ja_url: str
    en_url: str


def report(db: sqlite3.Connection, selection: exports.Selection) -> Iterator[Finding]:
    """A row for each place. The sentences are those of `export sentences` with the same options."""
    found = exports.select(db, "sentences", selection)
    columns = [found.columns.index(name) for name in ("ja", "en", "ja_url", "en_url")]
    sentences = [[row[column] for column in columns] for row in found.rows]
    check = ConsistencyCheck([(ja, en) for ja, en, _, _ in sentences], _mined(db), _glossary(db))
    return (
        Finding(kind, ja, en, expected, len(places), expected_places, *sentences[place])
        for kind, ja, en, expected, places, expected_places in check.problems()
        for place in places
    )


def _mined(db: sqlite3.Connection) -> dict[str, Term]:
    found: dict[str, Term] = {}
    for written, key, en, confidence, is_of_field in terms.candidates(db):
        found.setdefault(key, Term(written, [], confidence, is_of_field)).translations.append(en)
    return found


def _glossary(db: sqlite3.Connection) -> Glossary:
    """A reviewer's decisions come before the files, and overrule them."""
    decided = decisions.read(db, "term")
    rows = [(d.ja, [d.en], d.verdict == "rejected") for d in decided]
    overruled = {decision.subject() for decision in decided}
    for entry in glossary_entries(last_settings(db)):
        glosses = [plain_gloss(gloss) for sense in entry.senses for gloss in sense.glosses]
        kept = [gloss for gloss in glosses if (_key(entry.word), english_key(gloss)) not in overruled]
        if kept or not glosses:
            rows.append((entry.word, kept, entry.origin == "forbidden"))
    return Glossary(*(_by_key(row[:2] for row in rows if row[2] == forbidden) for forbidden in (False, True)))


def _by_key(rows: Iterable[tuple[str, list[str]]]) -> dict[str, Term]:
    found: dict[str, Term] = {}
    for word, glosses in rows:
        known = found.setdefault(_key(word), Term(word, [])).translations
        known += [gloss for gloss in dict.fromkeys(glosses) if gloss not in known]
    return found


def _key(word: str) -> str:
    return japanese_key(normalise(word))
