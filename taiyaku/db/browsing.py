"""The review page's trees."""

import sqlite3
from typing import Any

from taiyaku.conventions import OTHER, check_languages
from taiyaku.db.reading import IN_FORCE, TRUSTED, dicts

PAGE = 100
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


def levels_down_to(db: sqlite3.Connection, lang: str, path: str) -> list[dict[str, Any]]:
    """The page of each level that holds the category or an ancestor. Without a category, the top level."""
    levels = []
    (category_id,) = db.execute("SELECT max(id) FROM categories WHERE lang = ? AND path = ?", [lang, path]).fetchone()
    while row := db.execute("SELECT parent_id, path FROM categories WHERE id = ?", [category_id]).fetchone():
        values = {"lang": lang, "parent": row[0], "path": row[1]}
        (place,) = db.execute(f"SELECT count(*) {_SIBLINGS} AND path < :path", values).fetchone()
        levels.append(children(db, lang, row[0], place - place % PAGE))
        category_id = row[0]
    return levels or [children(db, lang, None, 0)]
