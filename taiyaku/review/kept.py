"""What the server keeps of the results. Each list is read once a run, and again only where decisions have changed."""

import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple

from taiyaku.db import changes, exports, runs
from taiyaku.db.standings import (
    MOST_KEYS,
    QUEUES,
    Decided,
    Standing,
    decided_items,
    far_reaching_decisions,
    other_names,
    standings,
)
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.stages import plan
from taiyaku.review.finding import Searchable, searchable

Change = dict[str, Any]  # a row of `export changes`


class ListedItem(NamedTuple):
    queue: str
    lang: str
    standing: Standing
    change: Change | None = None


class KeptQueue:
    def __init__(self, name: str, lang: str) -> None:
        self.name, self.lang, self.queue = name, lang, QUEUES[name, lang]
        self.items: dict[str, ListedItem] = {}
        self.decided: dict[str, Decided] = {}
        self._far_reaching: list[tuple] | None = None
        self._searchables: dict[str, Searchable] = {}
        self._other_names: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def refresh(self, db: sqlite3.Connection) -> None:
        decided, far_reaching = decided_items(db, self.queue), far_reaching_decisions(db, self.queue)
        changed = {key for key, _ in decided.items() ^ self.decided.items()}
        is_whole = far_reaching != self._far_reaching or len(changed) > MOST_KEYS
        if is_whole or changed:
            found = standings(db, self.queue, None if is_whole else changed)
            for key in (self.items.keys() if is_whole else changed) - found.keys():
                self.items.pop(key, None)
            self.items |= {key: ListedItem(self.name, self.lang, standing) for key, standing in found.items()}
            for key in changed:
                self._searchables.pop(key, None)
        self.decided, self._far_reaching = decided, far_reaching

    def searchables(self, db: sqlite3.Connection) -> list[Searchable]:
        if not self._other_names:
            for key, names, text in other_names(db, self.name, self.lang):
                self._other_names[key].append((names, text))
        for key in self.items.keys() - self._searchables.keys():
            standing, others = self.items[key].standing, self._other_names.get(key, ())
            names = "\n".join(names for names, _ in others)
            text = " ".join([standing.answer, *(text for _, text in others)])
            decided = self.decided[key].answers if key in self.decided else ""
            # A translation is a name of its term. A category's counterpart is not.
            names, text = (f"{names}\n{decided}", text) if self.name == "term" else (names, f"{text} {decided}")
            self._searchables[key] = searchable(key, standing.name, names, text)
        return [self._searchables[key] for key in self.items]


class Kept:
    """For one thread at a time. Each method takes a connection that is in a snapshot."""

    def __init__(self) -> None:
        self._made_by: object = None
        self._queues: dict[tuple[str, str], KeptQueue] = {}
        self._changes: list[Change] | None = None

    def _forget_older_results(self, db: sqlite3.Connection) -> None:
        made_by = [(run.fingerprint, run.finished_at) for run in runs.read(db).values()], runs.collection_state(db)
        if made_by != self._made_by:
            self._made_by, self._queues, self._changes = made_by, {}, None

    def queue(self, db: sqlite3.Connection, name: str, lang: str) -> KeptQueue:
        if (name, lang) not in QUEUES:
            raise TaiyakuError(f"there is no list of the kind {name!r} in the language {lang!r}")
        self._forget_older_results(db)
        kept = self._queues.setdefault((name, lang), KeptQueue(name, lang))
        kept.refresh(db)
        return kept

    def changes(self, db: sqlite3.Connection) -> list[Change]:
        """Empty while there is nothing to compare."""
        self._forget_older_results(db)
        if self._changes is None:
            earlier, found = changes.earlier_edition(db, plan.collection_fingerprint(db)), exports.Rows([], [])
            if earlier and not plan.first_missing(db, "extract") and "extract" in runs.read(db):
                found = exports.select(db, "changes", exports.Selection(all=True), earlier)
            self._changes = [dict(zip(found.columns, row, strict=True)) for row in found.rows]
        return self._changes
