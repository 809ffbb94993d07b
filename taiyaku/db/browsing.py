"""The review page's trees and overview."""

import sqlite3
from typing import Any

from taiyaku.conventions import CONFIDENT, OTHER, check_languages
from taiyaku.db.exports import credits
from taiyaku.db.reading import IN_FORCE, TRUSTED, dicts
from taiyaku.db.search import categories_containing, name_key
from taiyaku.spelling import path_steps

PAGE = 100
BINS = 20
MOST_FOUND = 12
MOST_NAMES = 500
_SIBLINGS = "FROM categories c INDEXED BY categories_parent WHERE parent_id IS :parent AND lang = :lang"


def children(db: sqlite3.Connection, lang: str, parent: int | None, offset: int) -> dict[str, Any]:
    """A page of one level of a tree. A Japanese node has its best link, and an English one its trusted links."""
    check_languages(lang)
    other = OTHER[lang]
    nodes = dicts(
        db,
        "SELECT id, name, path, EXISTS (SELECT 1 FROM categories WHERE parent_id = c.id) AS has_children "
        f"{_SIBLINGS} ORDER BY path LIMIT {PAGE + 1} OFFSET :offset",
        {"lang": lang, "parent": parent, "offset": offset},
    )
    for node in nodes:
        node["links"] = dicts(
            db,
            f"SELECT {other}_category_id AS id, {other}_name AS name, {other} AS path, relation, status FROM links "
            f"WHERE {lang}_category_id = ? AND {IN_FORCE if lang == 'ja' else TRUSTED} "
            f"ORDER BY confidence DESC LIMIT {1 if lang == 'ja' else 3}",
            [node["id"]],
        )
    following = offset + PAGE if len(nodes) > PAGE else None
    previous = max(offset - PAGE, 0) if offset else None
    return {"parent": parent, "offset": offset, "previous": previous, "next": following, "nodes": nodes[:PAGE]}


def levels_down_to(db: sqlite3.Connection, lang: str, category_id: int | None) -> list[dict[str, Any]]:
    """The page of each level that holds the category or an ancestor. Without a category, the top level."""
    levels = []
    while row := db.execute("SELECT parent_id, path FROM categories WHERE id = ?", [category_id]).fetchone():
        values = {"lang": lang, "parent": row[0], "path": row[1]}
        (place,) = db.execute(f"SELECT count(*) {_SIBLINGS} AND path < :path", values).fetchone()
        levels.append(children(db, lang, row[0], place - place % PAGE))
        category_id = row[0]
    return levels or [children(db, lang, None, 0)]


def find_categories(db: sqlite3.Connection, lang: str, text: str) -> list[dict[str, Any]]:
    """Categories whose name holds the last step of `text`, and whose path holds the steps before it."""
    check_languages(lang)
    *above, name = path_steps(name_key(text)) or [""]
    if not name:
        return []
    found: list[dict[str, Any]] = [
        {"id": category_id, "path": path, "name": whole_name}
        for category_id, path, whole_name in categories_containing(db, lang, name, MOST_NAMES)
        if all(step in name_key(path) for step in above)
    ]
    return sorted(found, key=lambda row: name_key(row["name"]) != name)[:MOST_FOUND]


def overview(db: sqlite3.Connection) -> dict[str, Any]:
    """For each kind: how many Japanese items there are, and a histogram of their best candidates' confidence."""
    japanese = "SELECT id FROM categories WHERE lang = 'ja'"
    kinds = {}
    for kind, pairs, items in (
        ("category", "category_links", japanese),
        ("term", "term_pairs INDEXED BY term_pairs_best", "SELECT id FROM terms"),
        ("document", "document_pairs", f"SELECT id FROM documents WHERE category_id IN ({japanese})"),
    ):
        bins = dict(
            db.execute(
                f"SELECT min(CAST(confidence * {BINS} AS INTEGER), {BINS - 1}), count(*) FROM {pairs} "
                "WHERE rank = 1 GROUP BY 1"
            )
        )
        kinds[kind] = {
            "total": db.execute(f"SELECT count(*) FROM ({items})").fetchone()[0],
            "bins": [bins.get(place, 0) for place in range(BINS)],
            "decided": dict(db.execute("SELECT verdict, count(*) FROM decisions WHERE kind = ? GROUP BY 1", [kind])),
        }
    return {"kinds": kinds, "credits": credits(db), "confident": CONFIDENT}
