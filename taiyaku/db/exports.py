"""The rows of each export, streamed. Call these inside a `snapshot`."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from taiyaku.db import decisions
from taiyaku.db.reading import IN_FORCE, TRUSTED, Scope, find_category, require
from taiyaku.errors import TaiyakuError
from taiyaku.spelling import key

Row = tuple[Any, ...]
DICTIONARY_CREDIT = (
    "Made with the dictionary files of the Electronic Dictionary Research and Development Group "
    "(https://www.edrdg.org/), under the licence CC BY-SA."
)


@dataclass(frozen=True)
class Selection:
    """Which rows to take. By default, those that a reviewer accepted or the model is confident of."""

    all: bool = False  # every candidate
    best: bool = False  # also the best candidate of each item, however doubtful
    min_confidence: float | None = None
    category: str | None = None
    lang: str | None = None  # the side whose categories, placements or translations are wanted
    new: bool = False  # only term pairs that the dictionary lacks
    into: str | None = None  # the tree of the merged directory, or the language that sentences are translated into


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]


class _Query(NamedTuple):
    db: sqlite3.Connection
    selection: Selection
    scope: Scope | None

    def run(self, select: str, conditions: list[str], order: str = "") -> Rows:
        values = {
            "scope": self.scope and self.scope.path,
            "floor": self.selection.min_confidence or 0,
            "lang": self.selection.lang,
        }
        cursor = self.db.execute(f"{select} WHERE {' AND '.join(conditions or ['1'])} {order}", values)
        return Rows([column[0] for column in cursor.description], cursor)

    def wanted(self) -> str:
        if self.selection.all or self.selection.best or self.selection.min_confidence is not None:
            return f"{IN_FORCE} AND confidence >= :floor"
        return f"confidence >= 0.9 AND {TRUSTED}"  # the first test is the cheaper

    def pairs(self, select: str, conditions: list[str], item: Sequence[str] = ("ja",), answer: str = "en") -> Rows:
        """Rows of a view with a status. Those of one item, which the columns `item` name, come together, best first."""
        order = f"ORDER BY {', '.join(item)}, confidence DESC, rank, {answer}"
        found = self.run(select, [self.wanted(), *conditions], order)
        if self.selection.best and not self.selection.all:
            return Rows(found.columns, _best(found, item))
        return found


def _best(found: Rows, item: Sequence[str]) -> Iterator[Row]:
    status = found.columns.index("status")
    for _, rows in groupby(found.rows, itemgetter(*map(found.columns.index, item))):
        yield from (row for place, row in enumerate(rows) if not place or row[status] != "doubtful")


def _terms(query: _Query) -> Rows:
    conditions = [query.scope.pairs()] if query.scope else []
    return query.pairs(
        "SELECT ja, en, confidence, reading, category, ja_example, en_example, status, is_new, "
        "kind AS part_of_speech, frequency FROM lexicon",
        conditions + ["is_new"] * query.selection.new,
    )


def _categories(query: _Query) -> Rows:
    select = "SELECT ja, en, relation, confidence, ja_id, en_id, status, ja_name, en_name FROM"
    conditions = [query.scope.links()] if query.scope else []
    if query.selection.lang == "en":
        return query.pairs(f"{select} english_links", conditions, ["en"], "ja")
    return query.pairs(f"{select} links", conditions)


def _placements(query: _Query) -> Rows:
    """A category takes the listings that are in it, and those that are placed in it."""
    conditions = ["lang = :lang"] if query.selection.lang else []
    if scope := query.scope:
        conditions.append(f"(original_id IN ({scope.ids(scope.lang)}) OR place_id IN ({scope.ids(scope.lang)}))")
    return query.pairs(
        "SELECT url, category, confidence, category_id, status, lang, title, original_category FROM placements",
        conditions,
        ["lang", "original_category", "url", "title"],
        "category",
    )


def _documents(query: _Query) -> Rows:
    conditions = []
    if scope := query.scope:
        conditions = [f"{scope.lang} IN (SELECT url FROM documents WHERE category_id IN ({scope.ids(scope.lang)}))"]
    found = query.pairs("SELECT ja, en, confidence, status, ja_title, en_title FROM matches", conditions)
    return Rows(found.columns, _once(found.rows))


def _once(rows: Iterable[Row]) -> Iterator[Row]:
    """A URL that is listed in two categories is two documents, but one pair of URLs is one row."""
    ja, seen = None, set[str]()
    for row in rows:
        if row[0] != ja:
            ja, seen = row[0], set()
        if row[1] not in seen:
            seen.add(row[1])
            yield row


def _sentences(query: _Query) -> Rows:
    narrow = not query.selection.all and query.selection.min_confidence is None
    conditions = [
        "confidence >= 0.9" if narrow else "confidence >= :floor",
        "NOT EXISTS (SELECT 1 FROM decisions WHERE kind = 'document' AND ja_key = ja_url AND en_key = en_url"
        " AND verdict = 'rejected')",
    ]
    if query.scope:
        conditions.append(f"category_id IN ({query.scope.ids('ja')})")
    return query.run(
        "SELECT ja, en, confidence, (SELECT path FROM categories WHERE id = category_id) AS category, ja_url, en_url "
        "FROM sentence_pairs",
        conditions,
        "ORDER BY id",
    )


def _translations(query: _Query) -> Rows:
    lang = query.selection.lang or "ja"
    categories = query.scope.ids(lang) if query.scope else f"SELECT id FROM categories WHERE lang = '{lang}'"
    found = query.run(
        "SELECT url, word, translation, confidence, origin FROM translations",
        [f"document_id IN (SELECT id FROM documents WHERE category_id IN ({categories}))", "confidence >= :floor"],
    )
    if rejected := _rejected_senses(query.db, lang):
        return Rows(found.columns, (row for row in found.rows if row[1:3] not in rejected))
    return found


def _rejected_senses(db: sqlite3.Connection, lang: str) -> set[tuple[str, str]]:
    rejected = set()
    for decision in decisions.read(db, "term"):
        if decision.verdict == "rejected":
            own, other = decision.subject()[:: 1 if lang == "ja" else -1]
            senses = db.execute(
                "SELECT text, translation FROM words JOIN senses ON word_id = words.id WHERE key = ? AND +lang = ?",
                [own, lang],
            )
            rejected |= {sense for sense in senses if key("en" if lang == "ja" else "ja", sense[1]) == other}
    return rejected


def _unmatched(query: _Query) -> Rows:
    """Categories that `export categories` with the same options leaves out."""
    conditions = [
        f"id NOT IN (SELECT {lang}_category_id FROM links WHERE {query.wanted()})" for lang in ("ja", "en")
    ] + ["lang = coalesce(:lang, lang)"]
    if query.scope:
        conditions.append(f"id IN ({query.scope.ids(query.scope.lang)})")
    best = f"FROM links WHERE ja_category_id = c.id AND {IN_FORCE} ORDER BY confidence DESC, rank LIMIT 1"
    return query.run(
        "SELECT lang, path, external_id AS category_id, "
        "(SELECT count(*) FROM documents WHERE category_id = c.id) AS documents, "
        f"CASE lang WHEN 'ja' THEN (SELECT en {best}) END AS candidate, "
        f"CASE lang WHEN 'ja' THEN (SELECT confidence {best}) END AS confidence FROM categories c",
        conditions,
        "ORDER BY lang DESC, path",
    )


def _decisions(query: _Query) -> Rows:
    if query.scope:
        raise TaiyakuError("decisions are always exported whole: leave out --category")
    return query.run(
        "SELECT kind, ja, en, verdict AS decision, relation, decided_at FROM decisions", [], "ORDER BY kind, ja, en"
    )


# Export -> the stage that it needs, and its query.
EXPORTS: dict[str, tuple[str | None, Callable[[_Query], Rows]]] = {
    "terms": ("extract", _terms),
    "categories": ("align", _categories),
    "unmatched": ("align", _unmatched),
    "placements": ("align", _placements),
    "documents": ("align", _documents),
    "sentences": ("extract", _sentences),
    "translations": ("translate", _translations),
    "decisions": (None, _decisions),
}


def select(db: sqlite3.Connection, what: str, selection: Selection) -> Rows:
    if what not in EXPORTS:
        raise TaiyakuError(f"there is no export {what!r}; choose from {', '.join(EXPORTS)}")
    if selection.lang not in (None, "ja", "en"):
        raise TaiyakuError(f"the language is ja or en, not {selection.lang!r}")
    if selection.lang and what not in ("categories", "placements", "translations", "unmatched"):
        raise TaiyakuError(f"--lang is for categories, placements, translations and unmatched, not for {what}")
    if selection.new and what != "terms":
        raise TaiyakuError(f"--new is for terms, not for {what}")
    stage, query = EXPORTS[what]
    if stage:
        require(db, stage)
    scope = None
    if selection.category:
        scope = find_category(db, selection.category, ("en", "ja") if selection.lang == "en" else ("ja", "en"))
    return query(_Query(db, selection, scope))


def credits(db: sqlite3.Connection) -> list[str]:
    """The notices that the licences of the sources and dictionaries demand."""
    notices = [row[0] for row in db.execute("SELECT credit FROM sources WHERE credit <> '' ORDER BY name")]
    for (summary,) in db.execute("SELECT summary FROM runs WHERE stage = 'translate'"):
        notices += json.loads(summary).get("credits", [DICTIONARY_CREDIT])
    return list(dict.fromkeys(" ".join(notice.split()) for notice in notices))
