"""Whether new sources are a later edition of a stored one, under another name."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

# A file's URL starts with the name of the folder that was crawled.
ADDRESS = "iif(format = 'folder', substr(url, instr(url, '/')), url)"
_LISTINGS = """
    FROM document_sources held JOIN sources s ON s.id = held.source_id JOIN documents d ON d.id = document_id
    JOIN categories c ON c.id = d.category_id WHERE held.source_id IN ({}) AND lang = ? AND NOT is_synonym"""
_CATEGORIES = """
    SELECT path, external_id, name FROM categories WHERE lang = ?1 AND id IN (
        SELECT category_id FROM category_sources WHERE source_id IN ({0})
        UNION SELECT category_id FROM document_sources WHERE source_id IN ({0}))"""


class Overlap(NamedTuple):
    """What the new sources lack of the old one."""

    listings: int
    categories: int


def as_edition(db: sqlite3.Connection, old: int, new: Collection[int], lang: str) -> Overlap | None:
    """None unless most of the old listings come again or, where neither has listings, most of the categories' names."""
    both = str(old), ", ".join(map(str, new))
    before, now = (db.execute(f"SELECT count(*) {_LISTINGS.format(ids)}", [lang]).fetchone()[0] for ids in both)
    if bool(before) != bool(now) or 2 * now < before:
        return None
    lost = 0
    if before:
        earlier, later = (_listing_marks(db, ids, lang) for ids in both)
        content, titled, address = (np.isin(earlier[:, place], later[:, place]) for place in range(3))
        if 2 * np.count_nonzero(content | titled) <= before:
            return None
        lost = int(np.count_nonzero(~(content | address)))
    were, are = (db.execute(_CATEGORIES.format(ids), [lang]).fetchall() for ids in both)
    paths, ids, names = ({row[place] for row in are} - {None} for place in range(3))
    parents = {path.rpartition("/")[0] for path, _, _ in were}
    leaves = [row for row in were if row[0] not in parents]
    if not before and 2 * sum(name in names for _, _, name in leaves) <= len(leaves):
        return None
    return Overlap(lost, sum(path not in paths and own_id not in ids for path, own_id, _ in leaves))


def _listing_marks(db: sqlite3.Connection, sources: str, lang: str) -> np.ndarray:
    """Hashes of each listing's content, of its address with its title, and of its address."""
    rows = db.execute(f"SELECT {ADDRESS}, title, text {_LISTINGS.format(sources)}", [lang])
    marks = (
        (hash((title, text or address)), hash((address, title or text)), hash(address)) for address, title, text in rows
    )
    return np.fromiter(marks, np.dtype((np.int64, 3)))
