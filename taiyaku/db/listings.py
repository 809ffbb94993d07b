"""Matching a crawl's listings with the stored ones by digest. In memory, as an index of digests is slow to keep up."""

import sqlite3
from array import array
from collections.abc import Collection
from itertools import compress

import numpy as np

from taiyaku.db.bulk import insert_rows

Row = tuple[
    int, int, str, str, str, str, bool, int
]  # category, source, url, title, text, structure, is synonym, digest
_COLUMNS = "category_id, source_id, url, title, text, structure, is_synonym, digest"
_STORED = np.dtype([("digest", np.int64), ("id", np.int64), ("category", np.int64), ("source", np.int64)])


class Listings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        stored = np.fromiter(
            db.execute("SELECT coalesce(digest, 0), id, category_id, source_id FROM documents"), _STORED
        )
        order = np.argsort(stored["digest"])
        self._stored = {name: stored[name][order] for name in _STORED.names or ()}
        self._seen = np.zeros(len(stored), bool)  # brought again by its own source
        self._first_id = int(stored["id"].max(initial=0)) + 1  # SQLite numbers new rows on from the highest
        self._new_digests = array("q")
        self._new_sources = array("i")
        self.known = len(stored)

    @property
    def added(self) -> int:
        return len(self._new_digests)

    def put(self, rows: list[Row]) -> None:
        if self.known and rows:
            rows = self._without_known(rows)
        self._new_digests.extend([row[-1] for row in rows])
        self._new_sources.extend([row[1] for row in rows])
        insert_rows(self._db, "documents", _COLUMNS, rows)

    def _without_known(self, rows: list[Row]) -> list[Row]:
        stored = self._stored
        category, source, digest = (np.array([row[field] for row in rows], np.int64) for field in (0, 1, -1))
        places = np.searchsorted(stored["digest"], digest).clip(max=self.known - 1)
        known = stored["digest"][places] == digest
        moved, own = stored["category"][places] != category, stored["source"][places] == source
        self._seen[places[known & own]] = True
        self._db.executemany(
            "UPDATE documents SET category_id = ? WHERE id = ?",
            np.column_stack([category, stored["id"][places]])[known & moved].tolist(),
        )
        self._share(stored["id"][places][known & ~own], source[known & ~own])
        return list(compress(rows, ~known))

    def _share(self, documents: np.ndarray, sources: np.ndarray) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO shared_documents VALUES (?, ?)",
            zip(documents.tolist(), sources.tolist(), strict=True),
        )

    def remove_repeats(self) -> None:
        """Of identical new listings, keep the first."""
        _, firsts, kinds = np.unique(np.asarray(self._new_digests), return_index=True, return_inverse=True)
        first, sources = firsts[kinds], np.asarray(self._new_sources)
        repeated, shared = np.flatnonzero(first != np.arange(self.added)), sources != sources[first]
        self._share(first[shared] + self._first_id, sources[shared])
        self._db.executemany("DELETE FROM documents WHERE id = ?", zip((repeated + self._first_id).tolist()))

    def unseen(self, sources: Collection[int]) -> list[tuple[int]]:
        """The ids of these sources' stored listings that they did not bring again."""
        gone = ~self._seen & np.isin(self._stored["source"], list(sources))
        return list(zip(np.sort(self._stored["id"][gone]).tolist()))
