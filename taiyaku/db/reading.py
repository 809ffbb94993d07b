"""What every reader of results needs: one snapshot, the finished stages, and a category's subtree."""

import json
import sqlite3
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from taiyaku.db.search import categories_called, name_key
from taiyaku.db.transactions import transaction
from taiyaku.errors import TaiyakuError
from taiyaku.spelling import path_steps

IN_FORCE = "status NOT IN ('rejected', 'superseded')"
TRUSTED = "status IN ('accepted', 'confident')"


def snapshot(db: sqlite3.Connection) -> AbstractContextManager[None]:
    """All queries in the block see one result, even if a stage saves another meanwhile."""
    return transaction(db, "BEGIN")


def dicts(db: sqlite3.Connection, sql: str, values: Any = ()) -> list[dict[str, Any]]:
    cursor = db.execute(sql, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def require(db: sqlite3.Connection, stage: str) -> None:
    if not db.execute("SELECT 1 FROM runs WHERE stage = ?", [stage]).fetchone():
        raise TaiyakuError(f"{stage} has not run on this database: run `taiyaku run SOURCE` or `taiyaku {stage}` first")


def category_exists(db: sqlite3.Connection, lang: str, path: str) -> bool:
    return db.execute("SELECT 1 FROM categories WHERE lang = ? AND path = ?", [lang, path]).fetchone() is not None


def url_exists(db: sqlite3.Connection, url: str) -> bool:
    return db.execute("SELECT 1 FROM documents WHERE url = ?", [url]).fetchone() is not None


def listing_languages(db: sqlite3.Connection, url: str) -> list[str]:
    sides = "SELECT DISTINCT lang FROM listings CROSS JOIN categories ON categories.id = category_id WHERE url = ?"
    return [lang for (lang,) in db.execute(f"{sides} ORDER BY lang DESC", [url])]


def _subtree(lang: str) -> str:
    # "0" follows "/", so the index's range holds the descendants, and a few siblings that the last test drops.
    return (
        f"SELECT id FROM categories WHERE lang = '{lang}' AND path >= :scope AND path < :scope || '0' "
        "AND substr(path, length(:scope) + 1, 1) IN ('', '/')"
    )


class Scope(NamedTuple):
    """A category and all below it. Its conditions take the path as the SQL parameter `scope`."""

    lang: str
    path: str

    def ids(self, lang: str) -> str:
        """A query for its categories in `lang`. In the other language, those are the ones with a trusted link to it."""
        if lang == self.lang:
            return _subtree(lang)
        return f"SELECT {lang}_category_id FROM links WHERE {TRUSTED} AND {self.links()}"

    def links(self) -> str:
        """A condition on the `links` view."""
        return f"{self.lang}_category_id IN ({_subtree(self.lang)})"

    def pairs(self) -> str:
        """A condition on the `lexicon` view."""
        ids = self.ids("ja")
        return (
            f"(category IN (SELECT path FROM categories WHERE id IN ({ids})) "
            f"OR EXISTS (SELECT 1 FROM pair_categories WHERE pair_id = lexicon.pair_id AND +category_id IN ({ids})) "
            "OR status = 'accepted' "
            f"AND ja_key IN (SELECT ja_key FROM decided_fields WHERE category_id IN ({ids})))"
        )

    def sentences(self) -> str:
        """A condition on the `memory` view."""
        return f"category_id IN ({self.ids('ja')})"


def category_ids(db: sqlite3.Connection, scope: Scope, lang: str) -> set[int]:
    return {number for (number,) in db.execute(scope.ids(lang), {"scope": scope.path})}


def categories_named(db: sqlite3.Connection, lang: str, text: str, limit: int) -> list[tuple[int, str]]:
    """The id and path of the category at the path `text`, or else of those whose paths end so, shallowest first."""
    whole = "SELECT id, path FROM categories WHERE lang = ? AND path IN (?, ?)"
    path = "/".join(path_steps(text))
    if "/" in text or ">" in text:
        found = db.execute(whole, [lang, text, path]).fetchall()
        if found:
            return found
    rows = categories_called(db, lang, [name_key(path.rpartition("/")[2]).replace("／", "/")])
    return [row[:2] for row in rows if name_key(f"/{row[1]}").endswith(name_key(f"/{path}"))][:limit]


def find_category(db: sqlite3.Connection, text: str, langs: tuple[str, ...] = ("ja", "en")) -> Scope:
    """The category that a user means by a whole path or by its unambiguous end."""
    for path in dict.fromkeys([text, "/".join(path_steps(text))]):
        for lang in langs:
            if db.execute(_subtree(lang), {"scope": path}).fetchone():
                return Scope(lang, path)
    found = [Scope(lang, path) for lang in langs for _, path in categories_named(db, lang, text, 4)]
    if not found:
        raise TaiyakuError(f"there is no category {text!r}; `taiyaku lookup` finds a category by a part of its name")
    if len(found) > 1:
        raise TaiyakuError(f"{text!r} names several categories, such as {' and '.join(s.path for s in found[:3])}")
    return found[0]


def linked_first(db: sqlite3.Connection, ids: list[int], scope: Scope | None, limit: int) -> list[tuple[str, int]]:
    """Language and id of those categories that are in `scope`: first the ones with a counterpart, then by depth."""
    inside = f"AND (id IN ({scope.ids('ja')}) OR id IN ({scope.ids('en')}))" if scope else ""
    return db.execute(
        f"SELECT lang, id FROM categories WHERE id IN (SELECT value FROM json_each(:ids)) {inside} "
        "ORDER BY lang = 'ja' OR EXISTS (SELECT 1 FROM category_links WHERE en_id = id) DESC, length(path), path "
        "LIMIT :limit",
        {"ids": json.dumps(ids), "scope": scope and scope.path, "limit": limit},
    ).fetchall()
