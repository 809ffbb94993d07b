"""The sources of the collection: how each was read, what it holds, and taking that away."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

Side = tuple[int, str]  # a source's id and a language

_SIDES = """
    SELECT held.source_id, lang FROM category_sources held JOIN categories ON id = category_id
    UNION SELECT held.source_id, lang FROM document_sources held JOIN categories ON id = category_id
"""
_BELOW = "substr({0} || '/', 1, length(:path) + 1) = :path || '/'"


class StoredSource(NamedTuple):
    id: int
    name: str
    options: dict[str, Any] | None
    stamp: str | None
    batch: int
    replaced_lang: str | None


def read(db: sqlite3.Connection) -> dict[str, StoredSource]:
    rows = map(StoredSource._make, db.execute(f"SELECT {', '.join(StoredSource._fields)} FROM sources ORDER BY id"))
    return {row.name: row._replace(options=row.options and json.loads(str(row.options))) for row in rows}


def record(db: sqlite3.Connection, read_now: Iterable[tuple[str, dict[str, Any], str | None, str | None]]) -> None:
    """The name, options, stamp and replaced language of the sources that a crawl read together."""
    (batch,) = db.execute("SELECT coalesce(max(batch), 0) + 1 FROM sources").fetchone()
    db.executemany(
        "UPDATE sources SET options = ?, stamp = ?, replaced_lang = ?, batch = ? WHERE name = ?",
        [(json.dumps(options), stamp, lang, batch, name) for name, options, stamp, lang in read_now],
    )


def sides(db: sqlite3.Connection) -> list[Side]:
    """The languages in which each source holds something."""
    return db.execute(f"{_SIDES} ORDER BY 1, 2").fetchall()


def is_shared(db: sqlite3.Connection, side: Side, others: Collection[int]) -> bool:
    """Whether the `others` hold every category and document of this side, just as it is."""
    return not any(
        db.execute(
            f"""SELECT {column} FROM {table} held JOIN categories ON id = category_id
                WHERE held.source_id = ? AND lang = ?
                EXCEPT SELECT {column} FROM {table} WHERE source_id IN ({", ".join(map(str, others))}) LIMIT 1""",
            side,
        ).fetchone()
        for table, column in (("category_sources", "category_id"), ("document_sources", "document_id"))
    )


def release(db: sqlite3.Connection, documents: list[tuple[int]]) -> None:
    """These documents' source has them no longer. Each passes to another source that brought it, or is deleted."""
    db.executemany(
        "DELETE FROM documents WHERE id = ? AND NOT EXISTS (SELECT 1 FROM shared_documents WHERE document_id = id)",
        documents,
    )
    db.executemany(
        "UPDATE documents SET source_id = (SELECT min(source_id) FROM shared_documents WHERE document_id = id) "
        "WHERE id = ?",
        documents,
    )
    db.execute(
        "DELETE FROM shared_documents WHERE source_id = (SELECT source_id FROM documents WHERE id = document_id)"
    )


def drop(db: sqlite3.Connection, dropped: Collection[Side]) -> None:
    """Take these sides from their sources, and remove a source that has no other."""
    inside = "category_id IN (SELECT id FROM categories WHERE lang = ?2)"
    db.executemany(f"DELETE FROM category_sources WHERE source_id = ?1 AND {inside}", dropped)
    db.executemany(
        f"""DELETE FROM shared_documents
            WHERE source_id = ?1 AND EXISTS (SELECT 1 FROM documents WHERE id = document_id AND {inside})""",
        dropped,
    )
    for side in dropped:
        release(db, db.execute(f"SELECT id FROM documents WHERE source_id = ?1 AND {inside}", side).fetchall())
    left = {source for source, _ in sides(db)} if dropped else set()
    for source, lang in dropped:
        if source in left:
            db.execute(
                "UPDATE sources SET fingerprint = fingerprint || '-part', replaced_lang = ? WHERE id = ?",
                (lang, source),
            )
        else:
            db.execute("DELETE FROM sources WHERE id = ?", (source,))
    if dropped:
        sweep(db)


def sweep(db: sqlite3.Connection) -> None:
    """Delete the categories that no source names, and that have nothing in them."""
    while db.execute(
        """DELETE FROM categories WHERE NOT EXISTS (SELECT 1 FROM category_sources WHERE category_id = categories.id)
           AND NOT EXISTS (SELECT 1 FROM documents WHERE category_id = categories.id)
           AND NOT EXISTS (SELECT 1 FROM categories child WHERE child.parent_id = categories.id)"""
    ).rowcount:
        pass


class Subtree(NamedTuple):
    categories: list[tuple[str, str, str, str]]  # lang, path, id, description
    listings: list[tuple[str, str, str, str, str]]  # lang, path, url, title, text
    links: list[tuple[str, str, str]]  # kind, path, target


def subtree(db: sqlite3.Connection, source: int, path: str) -> Subtree:
    """What a source brought at and below `path`. An index letter's listings are among those of its parent."""
    values = {"source": source, "path": path, "parent": path.rpartition("/")[0]}
    is_letter = "length(:path) - length(:parent) <= 3 AND NOT EXISTS (SELECT 1 FROM categories WHERE path = :path)"
    queries = (
        f"""SELECT lang, path, coalesce(external_id, ''), description FROM category_sources held
            JOIN categories ON id = category_id WHERE held.source_id = :source AND {_BELOW.format("path")}""",
        f"""SELECT lang, path, url, title, text FROM document_sources held
            JOIN documents d ON d.id = document_id JOIN categories c ON c.id = d.category_id
            WHERE held.source_id = :source AND ({_BELOW.format("path")} OR path = :parent AND {is_letter})""",
        f"""SELECT kind, path, target FROM editor_links WHERE source_id = :source
            AND ({_BELOW.format("path")} OR kind = 'altlang' AND {_BELOW.format("target")})""",
    )
    return Subtree(*(db.execute(query, values).fetchall() for query in queries))


class Sample(NamedTuple):
    paths: list[tuple[str, str | None]]  # every category, with its parent
    total: int  # of listings
    listings: list[tuple[str, str, str, str]]  # path, url, title, text


def sample(db: sqlite3.Connection, sources: Collection[int], lang: str, size: int) -> Sample:
    """One side of these sources: the tree, the number of listings, and `size` of them from first to last."""
    ours = f"source_id IN ({', '.join(map(str, sources))})"
    paths = db.execute(
        f"""WITH RECURSIVE held(id) AS (
                SELECT category_id FROM category_sources WHERE {ours}
                UNION SELECT category_id FROM document_sources WHERE {ours}
                UNION SELECT parent_id FROM held JOIN categories USING (id))
            SELECT c.path, parent.path FROM held JOIN categories c USING (id)
            LEFT JOIN categories parent ON parent.id = c.parent_id WHERE c.lang = ? ORDER BY c.id""",
        [lang],
    ).fetchall()
    listed = f"""FROM listings l JOIN categories c ON c.id = l.category_id
                 WHERE lang = ? AND l.id IN (SELECT document_id FROM document_sources WHERE {ours})"""
    ids = [each for (each,) in db.execute(f"SELECT l.id {listed} ORDER BY 1", [lang])]
    chosen = {ids[(len(ids) - 1) * place // (size - 1)] for place in range(size)} if ids else set()
    one = "SELECT path, url, title, text FROM listings l JOIN categories c ON c.id = category_id WHERE l.id = ?"
    return Sample(paths, len(ids), [db.execute(one, [each]).fetchone() for each in sorted(chosen)])
