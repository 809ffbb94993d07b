"""Matching a crawl's listings with the stored ones by digest. In memory, as an index of digests is slow to keep up."""

import sqlite3
from array import array
from collections.abc import Iterator
from itertools import compress

import numpy as np

Row = tuple[
    int, int, str, str, str, str, bool, int
]  # category, source, url, title, text, structure, is synonym, digest
_STORED = np.dtype([("digest", np.int64), ("id", np.int64), ("category", np.int64), ("source", np.int64)])


class Listings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        stored = np.fromiter(
            db.execute("SELECT coalesce(digest, 0), id, category_id, source_id FROM documents"), _STORED
        )
        order = np.argsort(stored["digest"])
        self._stored = {name: stored[name][order] for name in _STORED.names or ()}
        self._seen = np.zeros(len(stored), bool)
        self._first_id = int(stored["id"].max(initial=0)) + 1  # SQLite numbers new rows on from the highest
        self._new_digests = array("q")
        self.known = len(stored)

    @property
    def added(self) -> int:
        return len(self._new_digests)

    def put(self, rows: list[Row]) -> None:
        if self.known and rows:
            rows = self._without_known(rows)
        self._new_digests.extend([row[-1] for row in rows])
        self._db.executemany(
            "INSERT INTO documents (category_id, source_id, url, title, text, structure, is_synonym, digest) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            rows,
        )

    def _without_known(self, rows: list[Row]) -> list[Row]:
        stored = self._stored
        category, source, digest = (np.array([row[field] for row in rows], np.int64) for field in (0, 1, -1))
        places = np.searchsorted(stored["digest"], digest).clip(max=self.known - 1)
        known = stored["digest"][places] == digest
        moved = known & ((stored["category"][places] != category) | (stored["source"][places] != source))
        self._seen[places[known]] = True
        self._db.executemany(
            "UPDATE documents SET category_id = ?, source_id = ? WHERE id = ?",
            np.column_stack([category, source, stored["id"][places]])[moved].tolist(),
        )
        return list(compress(rows, ~known))

    def remove_repeats(self) -> None:
        """Of identical new listings, keep the first."""
        repeated = np.ones(self.added, bool)
        repeated[np.unique(np.asarray(self._new_digests), return_index=True)[1]] = False
        self._db.executemany(
            "DELETE FROM documents WHERE id = ?", zip((np.flatnonzero(repeated) + self._first_id).tolist())
        )

    def unseen(self) -> Iterator[tuple[int]]:
        """The ids of the stored listings that the crawl did not bring."""
        return zip(np.sort(self._stored["id"][~self._seen]).tolist())
