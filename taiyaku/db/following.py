"""Keeping decisions with their categories and listings when a crawl changes their paths and URLs.

Before the crawl, each one's marks are noted: a category's id, a listing's content. A category with no id has the marks
of what is in it. After the crawl, what is no longer in its place is sought by them.
"""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple

from taiyaku.db import decisions
from taiyaku.db.overlap import ADDRESS
from taiyaku.db.reading import category_exists, listing_languages

WITNESSES = 20  # of each sort, for a category with no id
Subject = tuple[str, str]  # a language, and a path or URL

_SUBJECTS = """
    SELECT 'ja', ja FROM decisions WHERE kind NOT IN ('term', 'sentence') AND ja <> ''
    UNION SELECT 'en', en FROM decisions WHERE kind NOT IN ('term', 'sentence') AND en <> ''
    UNION SELECT 'ja', category FROM decisions WHERE category IS NOT NULL"""
_LISTINGS = f"""
    SELECT lang, path, url, {ADDRESS}, title, text, format = 'folder'
    FROM documents d JOIN categories c ON c.id = category_id JOIN sources s ON s.id = d.source_id
    WHERE NOT is_synonym"""
_SUBTREE = "lang = ?1 AND path >= ?2 AND path < ?2 || '0' AND substr(path, length(?2) + 1, 1) IN ('', '/')"


class Trace(NamedTuple):
    is_listing: bool
    mark: str
    depth: int  # how far below a category the bearer of the mark was


class _Place(NamedTuple):
    path: str
    url: str = ""


def _listing_marks(rows: sqlite3.Cursor) -> Iterator[tuple[str, _Place]]:
    for lang, path, url, address, title, text, is_file in rows:
        marks = [("url", url), ("content", title, text)]
        if is_file:  # of which the folder or the name may have changed
            marks += [("file", address, title), ("text", text or url)]
        for mark in marks:
            yield f"{lang} {hashlib.blake2b(repr(mark).encode(), digest_size=8).hexdigest()}", _Place(path, url)


def _id_marks(rows: sqlite3.Cursor) -> Iterator[tuple[str, _Place]]:
    return ((f"id {lang} {own_id}", _Place(path)) for lang, path, own_id in rows)


def _bearers(db: sqlite3.Connection, marks: Collection[str]) -> dict[str, set[_Place]]:
    found = defaultdict(set)
    searches = [_id_marks(db.execute("SELECT lang, path, external_id FROM categories WHERE external_id IS NOT NULL"))]
    if not all(mark.startswith("id ") for mark in marks):
        searches.append(_listing_marks(db.execute(_LISTINGS)))
    for search in searches:
        for mark, place in search:
            if mark in marks:
                found[mark].add(place)
    return found


def _traces(db: sqlite3.Connection, lang: str, name: str) -> list[Trace]:
    if not category_exists(db, lang, name):
        rows = db.execute(f"{_LISTINGS} AND lang = ? AND url = ?", (lang, name))
        return [Trace(True, mark, 0) for mark, _ in _listing_marks(rows)]
    with_ids = f"SELECT lang, path, external_id FROM categories WHERE {_SUBTREE} AND external_id IS NOT NULL"
    inside = list(_id_marks(db.execute(f"{with_ids} ORDER BY path LIMIT {WITNESSES}", (lang, name))))
    if inside and inside[0][1].path == name:
        return [Trace(False, inside[0][0], 0)]
    inside += _listing_marks(db.execute(f"{_LISTINGS} AND {_SUBTREE} LIMIT {WITNESSES}", (lang, name)))
    return [Trace(False, mark, place.path.count("/") - name.count("/")) for mark, place in inside]


def _last_step(path: str) -> str:
    return path.rpartition("/")[2]


class Follower:
    """Made before a crawl changes anything. `follow` comes after it, in the same transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        # NOT IN would scan all the subjects for each trace that has none.
        unwanted = f"SELECT lang, name FROM traces EXCEPT SELECT * FROM ({_SUBJECTS})"
        db.execute(f"DELETE FROM traces WHERE (lang, name) IN ({unwanted})")
        subjects = db.execute(_SUBJECTS).fetchall()
        present = {subject: traces for subject in subjects if (traces := _traces(db, *subject))}
        marks = {trace.mark for traces in present.values() for trace in traces if not trace.mark.startswith("id ")}
        # What two listings share would lead from the one that is gone to the other.
        shared = {
            mark for mark, places in (_bearers(db, marks) if marks else {}).items() if len({p.url for p in places}) > 1
        }
        db.executemany("DELETE FROM traces WHERE lang = ? AND name = ?", present)
        db.executemany(
            "INSERT OR IGNORE INTO traces VALUES (?, ?, ?, ?, ?)",
            [(*subject, *trace) for subject, traces in present.items() for trace in traces if trace.mark not in shared],
        )
        self._paths = set(db.execute("SELECT lang, path FROM categories")) if subjects else set()
        self._names = self._names_by_id() if subjects else {}
        self._sources = {name for (name,) in db.execute("SELECT name FROM sources")}

    def _names_by_id(self) -> dict[tuple[str, str], str]:
        rows = self._db.execute("SELECT lang, external_id, name FROM categories WHERE external_id IS NOT NULL")
        return {(lang, own_id): name for lang, own_id, name in rows}

    def follow(self) -> int:
        """Returns the number of decisions that moved."""
        db = self._db
        rows = db.execute("SELECT lang, name, is_listing, mark, depth FROM traces ORDER BY lang, name").fetchall()
        noted = {subject: [Trace(*row[2:]) for row in own] for subject, own in groupby(rows, lambda row: row[:2])}
        sought = {
            subject: traces for subject, traces in noted.items() if _has_id(traces) or not self._is_there(*subject)
        }
        if not sought:
            return 0
        bearers = _bearers(db, {trace.mark for traces in sought.values() for trace in traces})
        steady = self._with_steady_ids()
        moves = {}
        for (lang, name), traces in sought.items():
            if _has_id(traces):
                now = self._by_id(lang, name, {place.path for place in bearers[traces[0].mark]}, lang in steady)
            else:
                now = self._by_votes(lang, traces, bearers)
            if now:
                moves[lang, name] = now
        return decisions.move(db, moves)

    def _is_there(self, lang: str, name: str) -> bool:
        return category_exists(self._db, lang, name) or lang in listing_languages(self._db, name)

    def _with_steady_ids(self) -> set[str]:
        """The languages in which an id means what it meant. An unrelated tree may count from 1 too."""
        tally = Counter(
            (key[0], name == self._names[key]) for key, name in self._names_by_id().items() if key in self._names
        )
        return {lang for lang, same in tally if same and 2 * tally[lang, True] >= tally[lang, False]}

    def _by_id(self, lang: str, path: str, holders: set[str], ids_are_steady: bool) -> str | None:
        """Ids that are row numbers shift from one old path to another, and then the path is what counts."""
        if path in holders:
            return None
        is_gone = not self._is_there(lang, path)
        fitting = []
        for holder in holders:
            is_new = (lang, holder) not in self._paths
            if _last_step(holder) == _last_step(path):
                fitting += [holder] * (is_gone or is_new)
            elif is_gone and is_new and (ids_are_steady or self._source_of(lang, holder) in self._sources):
                fitting.append(holder)
        return fitting[0] if len(fitting) == 1 else None

    def _source_of(self, lang: str, path: str) -> str | None:
        named = "SELECT (SELECT name FROM sources WHERE id = source_id) FROM categories WHERE lang = ? AND path = ?"
        return self._db.execute(named, (lang, path)).fetchone()[0]

    def _by_votes(self, lang: str, traces: list[Trace], bearers: dict[str, set[_Place]]) -> str | None:
        """Where most of the marks that are left lead, if a quarter are left. An older category is another one."""
        is_listing = traces[0].is_listing
        votes: Counter[str] = Counter()
        for trace in traces:
            names = {
                place.url if is_listing else place.path.rsplit("/", trace.depth)[0] for place in bearers[trace.mark]
            }
            votes.update(names if len(names) == 1 else ())
        for name, count in votes.most_common(1):
            if (
                2 * count > votes.total()
                and 4 * count >= len(traces)
                and (is_listing or (lang, name) not in self._paths)
            ):
                return name if self._is_there(lang, name) else None
        return None


def _has_id(traces: list[Trace]) -> bool:
    """Whether the traces are a category's own id."""
    return traces[0].mark.startswith("id ") and not traces[0].depth
