"""The rows of each export, streamed. Call these inside a `snapshot`."""

import json
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from taiyaku.conventions import CONFIDENT, OTHER, check_languages
from taiyaku.db import concepts, decisions
from taiyaku.db.changes import CHANGES
from taiyaku.db.reading import IN_FORCE, TRUSTED, Scope, find_category, require
from taiyaku.db.terms import WORTH_AN_ENTRY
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
    top: int | None = None  # only so many terms, those that belong most to the field
    min_frequency: int | None = None  # the least number of times that a term occurs
    accepted: bool = False  # only what a reviewer accepted


class Rows(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]


class _Query(NamedTuple):
    db: sqlite3.Connection
    selection: Selection
    scope: Scope | None
    earlier: int | None  # the edition that changes are measured against

    def run(self, select: str, conditions: list[str], order: str = "") -> Rows:
        values = {
            "scope": self.scope and self.scope.path,
            "floor": self.selection.min_confidence or 0,
            "lang": self.selection.lang,
            "min_frequency": min(self.selection.min_frequency or 0, sys.maxsize),
            "earlier": self.earlier,
        }
        cursor = self.db.execute(f"{select} WHERE {' AND '.join(conditions or ['1'])} {order}", values)
        return Rows([column[0] for column in cursor.description], cursor)

    def wanted(self) -> str:
        if self.selection.accepted:
            return "status = 'accepted'"
        if self.selection.all or self.selection.best or self.selection.min_confidence is not None:
            return f"{IN_FORCE} AND confidence >= :floor"
        return f"confidence >= {CONFIDENT} AND {TRUSTED}"  # the first test is the cheaper

    def pairs(
        self, select: str, conditions: list[str], item: Sequence[str] = ("ja",), answer: str = "en", first: str = ""
    ) -> Rows:
        """Rows of a view with a status. Those of one item, which the columns `item` name, come together, best first."""
        order = f"ORDER BY {', '.join(filter(None, [first, *item]))}, confidence DESC, rank, {answer}"
        found = self.run(select, [self.wanted(), *conditions], order)
        if self.selection.best and not self.selection.all:
            return Rows(found.columns, _best(found, item))
        return found


def _best(found: Rows, item: Sequence[str]) -> Iterator[Row]:
    status = found.columns.index("status")
    for _, rows in groupby(found.rows, itemgetter(*map(found.columns.index, item))):
        yield from (row for place, row in enumerate(rows) if not place or row[status] != "doubtful")


def _terms(query: _Query) -> Rows:
    """In order of keyness. What a reviewer accepted is never left out for being rare or a fragment."""
    selection = query.selection
    conditions = [query.scope.pairs()] if query.scope else []
    conditions += ["is_new"] * selection.new + [WORTH_AN_ENTRY] * (not selection.all)
    if selection.min_frequency:
        conditions.append("(frequency >= :min_frequency OR status = 'accepted')")
    found = query.pairs(
        "SELECT ja, en, confidence, reading, category, ja_example, en_example, status, is_new, "
        f"kind AS part_of_speech, frequency, keyness, {concepts.of_pair('concept')} AS concept, "
        f"{concepts.of_pair('place')} AS concept_place FROM lexicon",
        conditions,
        first="keyness DESC",
    )
    if not selection.top:
        return found
    terms = islice(groupby(found.rows, itemgetter(0)), min(selection.top, sys.maxsize))
    status = found.columns.index("status")
    rows = (
        row
        for _, own in terms
        for place, row in enumerate(own)
        if selection.all or not place or row[status] == "accepted"
    )
    return Rows(found.columns, rows)


def _categories(query: _Query) -> Rows:
    select = "SELECT ja, en, relation, confidence, ja_id, en_id, status, ja_name, en_name"
    conditions = [query.scope.links()] if query.scope else []
    if query.selection.lang == "en":
        return query.pairs(f"{select}, 'en' AS lang FROM english_links", conditions, ["en"], "ja")
    return query.pairs(f"{select} FROM links", conditions)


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
    return query.run(
        "SELECT ja, en, confidence, (SELECT path FROM categories WHERE id = category_id) AS category, ja_url, en_url, "
        "status, 'sentence' AS kind FROM memory",
        [query.wanted(), query.scope.sentences() if query.scope else "1"],
        "ORDER BY place NULLS LAST, ja, en",
    )


def _translations(query: _Query) -> Rows:
    lang = query.selection.lang or "ja"
    categories = query.scope.ids(lang) if query.scope else f"SELECT id FROM categories WHERE lang = '{lang}'"
    found = query.run(
        "SELECT url, word, translation, confidence, origin FROM translations",
        [f"document_id IN (SELECT id FROM listings WHERE category_id IN ({categories}))", "confidence >= :floor"],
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
            rejected |= {sense for sense in senses if key(OTHER[lang], sense[1]) == other}
    return rejected


def _without_link(query: _Query) -> list[str]:
    """Conditions for the categories that `export categories` with the same options leaves out."""
    langs = [query.selection.lang] if query.selection.lang else ["ja", "en"]
    conditions = [f"id NOT IN (SELECT {lang}_category_id FROM links WHERE {query.wanted()})" for lang in langs]
    conditions += ["lang = :lang"] if query.selection.lang else []
    return conditions + ([f"id IN ({query.scope.ids(query.scope.lang)})"] if query.scope else [])


def unmatched_paths(db: sqlite3.Connection, lang: str, scope: Scope | None) -> set[str]:
    query = _Query(db, Selection(lang=lang), scope, None)
    return {path for (path,) in query.run("SELECT path FROM categories", _without_link(query)).rows}


def _unmatched(query: _Query) -> Rows:
    best = f"FROM links WHERE ja_category_id = c.id AND {IN_FORCE} ORDER BY confidence DESC, rank LIMIT 1"
    candidate, confidence, relation = (
        f"CASE lang WHEN 'ja' THEN (SELECT {column} {best}) END" for column in ("en", "confidence", "relation")
    )
    dismissal = (
        "SELECT verdict FROM decisions WHERE kind = 'category' "
        "AND ja_key = iif(lang = 'ja', path, '') AND en_key = iif(lang = 'en', path, '')"
    )
    return query.run(
        "SELECT lang, path, external_id AS category_id, "
        f"(SELECT count(*) FROM listings WHERE category_id = c.id) AS documents, {candidate} AS candidate, "
        f"{confidence} AS confidence, {relation} AS relation, ({dismissal}) AS status FROM categories c",
        _without_link(query),
        "ORDER BY lang DESC, path",
    )


def _changes(query: _Query) -> Rows:
    """What is left to review: unless all are wanted, without the rows that a reviewer has accepted."""
    if query.earlier is None:
        raise TaiyakuError("there is nothing to compare with yet: changes appear once you run on a changed source")
    conditions = [] if query.selection.all else ["status IS NOT 'accepted'"]
    conditions.append("coalesce(confidence, was_confidence) >= :floor")
    if query.scope:
        inside = (f"instr({column} || '/', :scope || '/') = 1" for column in ("category", query.scope.lang, "was"))
        conditions.append(f"({' OR '.join(inside)})")
    return query.run(CHANGES, conditions, "ORDER BY kind, change DESC, category, ja, en")


def _decisions(query: _Query) -> Rows:
    if query.scope:
        raise TaiyakuError("decisions are always exported whole: leave out --category")
    return query.run(
        "SELECT kind, ja, en, verdict AS decision, relation, decided_at FROM decisions", [], "ORDER BY kind, ja, en"
    )


def _dormant(query: _Query) -> Rows:
    if query.scope:
        raise TaiyakuError("decisions are always exported whole: leave out --category")
    return query.run("SELECT * FROM dormant_decisions", [], "ORDER BY kind, ja, en")


# Export -> the stage that it needs, and its query.
EXPORTS: dict[str, tuple[str | None, Callable[[_Query], Rows]]] = {
    "terms": ("extract", _terms),
    "categories": ("align", _categories),
    "unmatched": ("align", _unmatched),
    "placements": ("align", _placements),
    "documents": ("align", _documents),
    "sentences": ("extract", _sentences),
    "translations": ("translate", _translations),
    "changes": ("extract", _changes),
    "decisions": (None, _decisions),
    "dormant": (None, _dormant),
}
# The exports that an option of `Selection` is for.
_ONLY_FOR = {
    "lang": ("categories", "placements", "translations", "unmatched"),
    "new": ("terms",),
    "top": ("terms",),
    "min_frequency": ("terms",),
    "into": ("directory", "sentences"),
    "accepted": ("terms", "categories", "unmatched", "placements", "documents", "sentences", "consistency"),
}


def takes(what: str, option: str) -> bool:
    return what in _ONLY_FOR[option]


def check(db: sqlite3.Connection, what: str, selection: Selection) -> Scope | None:
    """Refuse a selection that does not fit the export. Returns the category that it names."""
    check_languages(selection.lang, selection.into)
    for option, fitting in _ONLY_FOR.items():
        if getattr(selection, option) and what not in fitting:
            raise TaiyakuError(f"--{option.replace('_', '-')} is for {', '.join(fitting)}, not for {what}")
    if any(count is not None and count < 1 for count in (selection.top, selection.min_frequency)):
        raise TaiyakuError("--top and --min-frequency take a number from 1 up")
    if not selection.category:
        return None
    english_first = "en" in (selection.lang, what == "directory" and selection.into)
    return find_category(db, selection.category, ("en", "ja") if english_first else ("ja", "en"))


def select(db: sqlite3.Connection, what: str, selection: Selection, earlier: int | None = None) -> Rows:
    stage, query = EXPORTS[what]
    if stage:
        require(db, stage)
    return query(_Query(db, selection, check(db, what, selection), earlier))


def credits(db: sqlite3.Connection) -> list[str]:
    """The notices that the licences of the sources and dictionaries demand."""
    notices = [row[0] for row in db.execute("SELECT credit FROM sources WHERE credit <> '' ORDER BY name")]
    for (summary,) in db.execute("SELECT summary FROM runs WHERE stage = 'translate'"):
        notices += json.loads(summary).get("credits", [DICTIONARY_CREDIT])
    return list(dict.fromkeys(" ".join(notice.split()) for notice in notices))
