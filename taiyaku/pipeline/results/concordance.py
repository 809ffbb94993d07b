"""A word or phrase in its sentences, in both languages."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from taiyaku.db import concordance as store
from taiyaku.db.reading import Scope, find_category, require, snapshot
from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.memory.patterns import search_pattern
from taiyaku.lexicon.text.sentences import text_sentences
from taiyaku.spelling import normalise

USUAL_LEAST_CONFIDENCE = 0.5


@dataclass
class Line:
    """A sentence that has no known counterpart has "" for the other language, and no confidence."""

    ja: str
    en: str
    confidence: float | None
    ja_url: str
    en_url: str
    count: int = 1  # how often the pair occurs; the URLs are those of its surest place


@dataclass
class Concordance:
    query: str
    total: int  # of different pairs, which may be more than the lines
    lines: list[Line]


def concordance(
    db: sqlite3.Connection,
    text: str,
    *,
    translation: str | None = None,
    category: str | None = None,
    min_confidence: float | None = None,
    exact: bool = False,
    limit: int = 20,
) -> Concordance:
    """The surest and shortest pairs first. Where no pair has the text, sentences without a counterpart."""
    if not normalise(text).strip():
        raise TaiyakuError("give a word or phrase to look for")
    if limit < 1:
        raise TaiyakuError(f"the limit is 1 or more, not {limit}")
    wanted = search_pattern(text, exact)
    opposite = search_pattern(translation or "", exact)
    least = USUAL_LEAST_CONFIDENCE if min_confidence is None else min_confidence
    with snapshot(db):
        require(db, "extract")
        scope = find_category(db, category) if category else None
        found: dict[tuple[str, str], Line] = {}
        for row in store.sentence_pairs(db, scope, least):
            ja, en = normalise(row[0]), normalise(row[1])
            if (wanted.search(ja) and opposite.search(en)) or (wanted.search(en) and opposite.search(ja)):
                line, earlier = Line(*row), found.get(row[:2])
                found[row[:2]] = line if earlier is None or row[2] > (earlier.confidence or 0) else earlier
                found[row[:2]].count = earlier.count + 1 if earlier else 1
        lines = sorted(found.values(), key=lambda line: (-round(line.confidence or 0, 1), len(line.ja)))
        if not lines and not translation:
            lines = list(islice(_unpaired(db, text, wanted, scope), limit))
    return Concordance(text, len(found), lines[:limit])


def _unpaired(db: sqlite3.Connection, text: str, wanted: re.Pattern[str], scope: Scope | None) -> Iterator[Line]:
    part = "".join(each.lower() if each.isascii() else each for each in max(normalise(text).split(), key=len))
    for lang, url, title, body in store.documents_containing(db, part, scope):
        for sentence in text_sentences(title, body):
            if wanted.search(normalise(sentence)):
                yield Line(sentence, "", None, url, "") if lang == "ja" else Line("", sentence, None, "", url)
