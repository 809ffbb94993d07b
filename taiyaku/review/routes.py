"""What each request of the page asks of the database."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

from taiyaku.db import browsing, decisions, details, exports
from taiyaku.db.connection import connect
from taiyaku.db.decisions import Decision
from taiyaku.db.reading import find_category, snapshot
from taiyaku.db.standings import QUEUES, document_count
from taiyaku.db.transactions import transaction
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.results.decide import checked, last_on_each, store, undoing
from taiyaku.pipeline.results.lookup import look_up
from taiyaku.review import downloads, lists
from taiyaku.review.evidence import reasons
from taiyaku.review.kept import Kept, KeptQueue, ListedItem
from taiyaku.review.rerun import Rerun
from taiyaku.spelling import key

Query = Mapping[str, str]  # a missing parameter is ""
PAGE = 100
DEEPEST_PLACE = 3000  # a list is lengthened to reach the item that the address names, if that is not further down
MOST_PREPARED = 300_000  # a side with more listings is read only when it is asked for


def _number(query: Query, name: str) -> int | None:
    text = query[name]
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise TaiyakuError(f"{name} must be a whole number")
    return int(text) if text else None


def _wanted(query: Query) -> lists.Wanted:
    return lists.Wanted(
        query["kind"], query["lang"] or "ja", query["show"] or "all", query["q"].strip(), query["field"]
    )


def _row(item: ListedItem) -> dict[str, Any]:
    row = item.standing._asdict()
    del row["size"], row["categories"]
    return row | {"queue": item.queue, "kind": QUEUES[item.queue, item.lang].kind, "lang": item.lang}


class Review:
    """One database, as the page sees it."""

    def __init__(self, path: Path) -> None:
        self.path, self.rerun = path, Rerun(path, self.prepare)
        self._kept, self._lock = Kept(), threading.Lock()

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with connect(self.path) as db, snapshot(db):
            yield db

    @contextmanager
    def _keeping(self) -> Iterator[sqlite3.Connection]:
        """The lock comes before the snapshot, so what is kept never goes back to an older state."""
        with self._lock, self._reading() as db:
            yield db

    def prepare(self) -> None:
        """Read the lists before they are asked for, the Japanese ones first. No request waits for this."""
        with suppress(TaiyakuError):  # the page is told when it asks
            for name, lang in sorted(QUEUES, key=lambda each: each[1] == "en"):
                with self._reading() as db:
                    if name not in ("placement", "document") or document_count(db, lang) <= MOST_PREPARED:
                        (queue := KeptQueue(name, lang)).refresh(db)
                        queue.searchables(db)
                        with self._lock:
                            self._kept.adopt(db, queue)
            with self._keeping() as db:
                self._kept.changes(db)

    def overview(self, query: Query) -> object:
        with self._keeping() as db:
            return lists.overview(db, self._kept)

    def items(self, query: Query) -> object:
        limit = _number(query, "limit")
        with self._keeping() as db:
            lang, items, counts = lists.listed(db, self._kept, _wanted(query))
        keys = [item.standing.key for item in items[:DEEPEST_PLACE]] if query["item"] else []
        reach = keys.index(query["item"]) + PAGE // 2 if query["item"] in keys else 0
        rows = [_row(item) | {"change": item.change} for item in items[: max(PAGE if limit is None else limit, reach)]]
        return {"lang": lang, "total": len(items), "counts": counts, "items": rows}

    def item(self, query: Query) -> object:
        name, lang = query["kind"], query["lang"] or "ja"
        with self._keeping() as db:
            if not (item := self._kept.queue(db, name, lang).items.get(query["key"])):
                return None
            found = details.DETAILS[name](db, lang, query["key"])
        for candidate in found["candidates"]:
            candidate["reasons"] = reasons(name, candidate)
        return _row(item) | found

    def rows(self, body: Any) -> object:
        """How some items stand now, each given as its queue, language and key. One that is gone is null."""
        if not _are_texts(body, 3):
            raise TaiyakuError("the body must be a list of items")
        with self._keeping() as db:
            queues = {own: self._kept.queue(db, *own).items for own in {(name, lang) for name, lang, _ in body}}
            return [(item := queues[name, lang].get(item_key)) and _row(item) for name, lang, item_key in body]

    def source(self, query: Query) -> object:
        with self._reading() as db:
            return details.source(db, query["lang"], query["name"])

    def children(self, query: Query) -> object:
        with self._reading() as db:
            return browsing.children(db, query["lang"], _number(query, "parent"), _number(query, "offset") or 0)

    def levels(self, query: Query) -> object:
        with self._reading() as db:
            return browsing.levels_down_to(db, query["lang"], query["path"])

    def word(self, query: Query) -> object:
        with self._reading() as db:
            found = asdict(look_up(db, query["q"]))
            for entry in found["entries"]:
                lang, is_whole = entry["lang"], entry["match"] not in ("prefix", "substring")
                entry["uses"] = details.sense_uses(db, lang, key(lang, entry["word"])) if is_whole else []
                entry["counted"] = is_whole and details.counted_share(db, lang)
                for example in (each for own in entry["dictionary"] + entry["mined"] for each in own["examples"]):
                    example["is_pair"] = details.is_sentence_pair(db, example["ja"], example["en"])
        return found

    def download(self, query: Query, folder: Path) -> Path:
        what, keep = query["what"], None
        if query["rows"] == "list":
            with self._keeping() as db:
                lang, items, _ = lists.listed(db, self._kept, _wanted(query))
            what, selection, keep = downloads.of_list(_wanted(query), lang, items)
        else:
            selection = downloads.selection_of(what, query["rows"] or "trusted", query["side"], query["field"])
        with connect(self.path) as db:
            return downloads.write(db, folder, what, selection, query["format"] or "tsv", keep)

    def exports(self, query: Query) -> object:
        with self._reading() as db:
            credits = exports.credits(db)
        return {"exports": downloads.choices(), "of_list": downloads.export_of(_wanted(query)), "credits": credits}

    def progress(self, query: Query) -> object:
        with self._reading() as db:
            return self.rerun.progress(db)

    def decide(self, body: Any, *, undo: bool = False) -> object:
        """Store a list of decisions, each maybe with the field in which it was made.

        The answer has them as they are stored, the list that undoes them, and the earlier ones that they replaced.
        """
        if not isinstance(body, list) or not all(isinstance(each, dict) for each in body):
            raise TaiyakuError("the body must be a list of decisions")
        rows = [[each.get(name) or "" for name in (*Decision._fields, "field")] for each in body]
        if not _are_texts(rows, len(Decision._fields) + 1):
            raise TaiyakuError("each field of a decision must be text")
        with connect(self.path) as db, transaction(db):
            batch = [checked(db, Decision(*row[:-1]), dormant=undo) for row in rows]
            before, scope = store(db, batch), cache(partial(find_category, db))
            for decision, (*_, field) in zip(batch, rows, strict=True):
                if field and decision.kind == "term":
                    decisions.note_field(db, decision, scope(field))
            return {
                "saved": [each._asdict() for each in last_on_each(batch)],
                "undo": [each._asdict() for each in undoing(db, before)],
                "replaced": [each._asdict() for each in before if each.verdict != "cleared"],
            }


def _are_texts(rows: Any, width: int) -> bool:
    return isinstance(rows, list) and all(
        isinstance(row, list) and len(row) == width and all(isinstance(cell, str) for cell in row) for row in rows
    )


READS: dict[str, Callable[[Review, Query], object]] = {
    "/api/overview": Review.overview,
    "/api/items": Review.items,
    "/api/item": Review.item,
    "/api/source": Review.source,
    "/api/children": Review.children,
    "/api/levels": Review.levels,
    "/api/word": Review.word,
    "/api/exports": Review.exports,
    "/api/run": Review.progress,
}
POSTS: dict[str, Callable[[Review, Any], object]] = {
    "/api/rows": Review.rows,
    "/api/decisions": Review.decide,
    "/api/undo": lambda review, body: review.decide(body, undo=True),
    "/api/run": lambda review, _: review.rerun.start(),
    "/api/stop": lambda review, _: review.rerun.stop(),
}
