"""What the server keeps of the results. Each list is read once a run, and again only where decisions have changed."""

import sqlite3
from typing import Any, NamedTuple

from taiyaku.db import changes, exports, runs, standings
from taiyaku.db.standings import MOST_KEYS, QUEUES, Standing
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
        self._verdicts: set[tuple[str, ...]] | None = None
        self._searchables: dict[str, Searchable] = {}
        self._other_names: dict[str, tuple[str, str]] = {}

    def refresh(self, db: sqlite3.Connection) -> None:
        now = standings.verdicts(db, self.queue)
        changed = None if self._verdicts is None else now ^ self._verdicts
        keys = None if changed is None or len(changed) > MOST_KEYS else standings.reached_by(db, self.queue, changed)
        if keys is None or len(keys) > MOST_KEYS:
            self.items, self._searchables = self._listed(standings.read(db, self.queue)), {}
        elif keys:
            found = self._listed(standings.read(db, self.queue, keys))
            for key in keys:
                self._searchables.pop(key, None)
                if key not in found:
                    self.items.pop(key, None)
            self.items |= found
        self._verdicts = now

    def _listed(self, found: dict[str, Standing]) -> dict[str, ListedItem]:
        return {key: ListedItem(self.name, self.lang, standing) for key, standing in found.items()}

    def searchables(self, db: sqlite3.Connection) -> list[Searchable]:
        if not self._other_names:
            for key, names, text in standings.other_names(db, self.name, self.lang):
                earlier = self._other_names.get(key)
                self._other_names[key] = (
                    (f"{earlier[0]}\n{names}", f"{earlier[1]} {text}") if earlier else (names, text)
                )
        if len(self._searchables) < len(self.items):
            decided = standings.decided_items(db, self.queue)
            for key in self.items.keys() - self._searchables.keys():
                standing, (names, text) = self.items[key].standing, self._other_names.get(key, ("", ""))
                answers = decided[key][1] if key in decided else ""
                if self.name == "term":  # a translation names its term, as a counterpart does not its category
                    names += f"\n{answers}"
                self._searchables[key] = searchable(key, standing.name, names, f"{text} {standing.answer} {answers}")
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

    def adopt(self, db: sqlite3.Connection, queue: KeptQueue) -> None:
        """One that was read through `db`. It catches up with later decisions when it is next asked for."""
        self._forget_older_results(db)
        self._queues[queue.name, queue.lang] = queue

    def changes(self, db: sqlite3.Connection) -> list[Change]:
        """Empty while there is nothing to compare."""
        self._forget_older_results(db)
        if self._changes is None:
            earlier, found = changes.earlier_edition(db, plan.collection_fingerprint(db)), exports.Rows([], [])
            if earlier and not plan.first_missing(db, "extract") and "extract" in runs.read(db):
                found = exports.select(db, "changes", exports.Selection(all=True), earlier)
            self._changes = [dict(zip(found.columns, row, strict=True)) for row in found.rows]
        return self._changes
