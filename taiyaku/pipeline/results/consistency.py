"""The consistency report: the translation memory, checked against the glossaries, the decisions and itself."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from taiyaku.db import concepts, decisions, exports, terms
from taiyaku.lexicon.dictionary.compiling import plain_gloss
from taiyaku.lexicon.terms.consistency import ConsistencyCheck, Glossary, Problem, Term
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
    category: str | None
    concept: str  # its terms, if what is there and what is expected are synonyms


def report(db: sqlite3.Connection, selection: exports.Selection) -> Iterator[Finding]:
    """A row for each place. The sentences are those of `export sentences` with the same options."""
    found = exports.select(db, "sentences", selection)
    columns = [found.columns.index(name) for name in ("ja", "en", "ja_url", "en_url", "category")]
    sentences = [[row[column] for column in columns] for row in found.rows]
    check = ConsistencyCheck([(ja, en) for ja, en, *_ in sentences], _mined(db), _glossary(db))
    known = concepts.by_pair(db)
    for _, of_a_kind in groupby(check.problems(), lambda problem: problem.kind):
        named = [(problem, _shared_concept(db, known, problem)) for problem in of_a_kind]
        # A synonym is surely an inconsistency. Another word may be another sense.
        for problem, concept in sorted(named, key=lambda each: not each[1]):
            for place in problem.places:
                yield Finding._make(
                    (*problem[:4], len(problem.places), problem.expected_places, *sentences[place], concept)
                )


def _shared_concept(db: sqlite3.Connection, known: Mapping[tuple[str, str], int], problem: Problem) -> str:
    ja, en = _key(problem.ja), english_key(problem.en)
    expected = (
        (_key(problem.expected), en) if problem.kind == "Japanese varies" else (ja, english_key(problem.expected))
    )
    if (ja, en) not in known or known[ja, en] != known.get(expected):
        return ""
    return concepts.spelt_out(*concepts.terms(db, known[ja, en], [(ja, en), expected]))


def _mined(db: sqlite3.Connection) -> dict[str, Term]:
    found: dict[str, Term] = {}
    for written, key, en, confidence, is_of_field in terms.candidates(db):
        found.setdefault(key, Term(written, [], confidence, is_of_field)).translations.append(en)
    return found


def _glossary(db: sqlite3.Connection) -> Glossary:
    """A reviewer's decisions come before the files, and overrule them."""
    decided = decisions.read(db, "term")
    rows = [(d.ja, [d.en], d.verdict == "rejected") for d in decided if d.en]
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
