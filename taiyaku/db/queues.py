"""What the review page lists: Japanese terms, categories and documents, each with its candidates."""

import json
import sqlite3
from dataclasses import asdict
from typing import Any, NamedTuple

from jaconv import kata2hira

from taiyaku import spelling
from taiyaku.conventions import CONFIDENT
from taiyaku.db.entries import examples
from taiyaku.db.reading import TRUSTED, dicts, find_category
from taiyaku.db.search import KeySearch, categories_containing
from taiyaku.errors import TaiyakuError

Item = dict[str, Any]
PAGE = 50
MOST_TITLES = 6
EXCERPT_CHARS = 600
_UNCERTAINTY = "best.confidence * (1 - best.confidence)"


class _Queue(NamedTuple):
    tables: str  # each item as `item`, with its best candidate as `best`
    key: str  # as in decisions.ja_key
    size: str  # how much hangs on the item
    worth: str  # of an answer on its best candidate
    in_scope: str  # a condition with a place for a query of category ids
    found: str  # a condition on the search


_QUEUES = {
    "term": _Queue(
        "terms item JOIN term_pairs best INDEXED BY term_pairs_best ON best.term_id = item.id AND best.rank = 1",
        "item.key",
        "item.frequency * best.is_new * item.is_term",
        "best.confidence",  # a glossary gains only by the pairs that are accepted
        "item.id IN (SELECT term_id FROM term_pairs WHERE category_id IN ({0}) OR id IN "
        "(SELECT pair_id FROM pair_categories WHERE category_id IN ({0})))",
        "item.id IN (SELECT id FROM terms WHERE key IN (SELECT value FROM json_each(:ja)) OR reading = :reading "
        "UNION SELECT term_id FROM term_pairs WHERE en_key IN (SELECT value FROM json_each(:en)))",
    ),
    "category": _Queue(
        "categories item LEFT JOIN category_links best ON best.ja_id = item.id AND best.rank = 1",
        "item.path",
        "1 + (SELECT count(*) FROM documents WHERE category_id = item.id) "
        "+ 3 * (SELECT count(*) FROM categories WHERE parent_id = item.id)",
        _UNCERTAINTY,
        "item.id IN ({0})",
        "(instr(lower(item.path), :text) OR best.en_id IN (SELECT value FROM json_each(:en)))",
    ),
    "document": _Queue(
        "document_pairs best CROSS JOIN documents item ON best.ja_id = item.id AND best.rank = 1",
        "item.url",
        "1",
        _UNCERTAINTY,
        "item.category_id IN ({0})",
        "(instr(lower(item.title), :text) OR instr(lower(item.url), :text))",
    ),
}


def _search_values(db: sqlite3.Connection, kind: str, search: str) -> dict[str, str]:
    text = spelling.normalise(search)
    values = {"text": search.lower(), "reading": kata2hira(text)}
    if kind == "category":
        values["en"] = json.dumps([row[0] for row in categories_containing(db, "en", search)])
    elif kind == "term":
        for lang in ("ja", "en"):
            values[lang] = json.dumps(list(KeySearch(db).containing("terms", lang, spelling.key(lang, text))))
    return values


def listing(db: sqlite3.Connection, kind: str, show: str, search: str, category: str, offset: int) -> dict[str, Any]:
    """A page of the items to `show`: doubtful, confident, unmatched, decided or all.

    Doubts come in order of what an answer is worth, times s / (s + 3) for the item's size s.
    """
    if kind not in _QUEUES:
        raise TaiyakuError(f"there is no kind {kind!r}")
    queue = _QUEUES[kind]
    decided = f"{queue.key} IN (SELECT ja_key FROM decisions WHERE kind = :kind)"
    views = {
        "doubtful": (
            f"best.confidence < {CONFIDENT} AND NOT {decided}",
            f"{queue.worth} * (1 - 3.0 / (3 + {queue.size}))",
        ),
        "confident": (f"best.confidence >= {CONFIDENT} AND NOT {decided}", queue.size),
        "unmatched": (
            f"item.id NOT IN (SELECT ja_category_id FROM links WHERE {TRUSTED})",
            queue.size,
        ),
        "decided": (decided, f"(SELECT max(decided_at) FROM decisions WHERE kind = :kind AND ja_key = {queue.key})"),
        "all": ("1", queue.size),
    }
    if show not in views or (show == "unmatched" and kind != "category"):
        raise TaiyakuError(f"there is no list {show!r}")
    condition, order = views[show]
    conditions, values = [condition], dict[str, Any](kind=kind, offset=offset)
    if kind == "category":
        conditions.append("item.lang = 'ja'")
    if search:
        conditions.append(queue.found)
        values |= _search_values(db, kind, search)
    if category:
        scope = find_category(db, category)
        conditions.append(queue.in_scope.format(scope.ids("ja")))
        values["scope"] = scope.path
    source = f"FROM {queue.tables} WHERE {' AND '.join(conditions)}"
    if show == "decided" and not search and not category:  # also the terms that the model no longer has
        sql = "SELECT ja_key FROM decisions WHERE kind = :kind GROUP BY ja_key"
        source, order = f"FROM ({sql})", "max(decided_at)"
        sql = f"{sql} ORDER BY {order} DESC, ja_key"
    else:
        sql = f"SELECT {queue.key} {source} ORDER BY {order} DESC, item.id"
    keys = [row[0] for row in db.execute(f"{sql} LIMIT {PAGE} OFFSET :offset", values)]
    total = offset + len(keys) if len(keys) < PAGE else db.execute(f"SELECT count(*) {source}", values).fetchone()[0]
    return {"total": total, "items": [item(db, kind, key) for key in keys]}


def item(db: sqlite3.Connection, kind: str, key: str) -> Item:
    """One item, with its candidates in the model's order after those that a reviewer added."""
    if kind not in _QUEUES:
        raise TaiyakuError(f"there is no kind {kind!r}")
    return {"kind": kind, "key": key} | {"term": _term, "category": _category, "document": _document}[kind](db, key)


def _term(db: sqlite3.Connection, key: str) -> Item:
    pairs = dicts(
        db,
        "SELECT ja, en, confidence, status, reading, kind, frequency, category, is_new, pair_id, "
        "(SELECT signals FROM term_pairs WHERE id = pair_id) AS evidence FROM lexicon WHERE ja_key = ? ORDER BY rank",
        [key],
    )
    for pair in pairs:
        pair["name"], pair["evidence"] = pair["en"], json.loads(pair["evidence"] or "{}")
        pair["examples"] = [asdict(example) for example in examples(db, pair["pair_id"])]
    first = pairs[0] if pairs else {"ja": key}
    facts = [first.get("reading"), first.get("kind"), first.get("frequency") and f"seen {first['frequency']:,} times"]
    return {"ja": first["ja"], "name": first["ja"], "about": " · ".join(filter(None, facts)), "candidates": pairs}


def _titles(db: sqlite3.Connection, category_id: int | None) -> str:
    """Some of the category's listings and subcategories."""
    rows = db.execute(
        "SELECT title FROM documents WHERE category_id = ?1 UNION ALL SELECT name FROM categories WHERE parent_id = ?1 "
        "LIMIT ?2",
        [category_id, MOST_TITLES],
    )
    return " · ".join(row[0] for row in rows)[:EXCERPT_CHARS]


def _category(db: sqlite3.Connection, path: str) -> Item:
    sql = "SELECT id, name FROM categories WHERE lang = 'ja' AND path = ?"
    category_id, name = db.execute(sql, [path]).fetchone() or (None, path)
    links = dicts(
        db,
        "SELECT en, en_name AS name, relation, confidence, status, evidence, en_category_id AS id FROM links "
        "WHERE ja_category_id = ? ORDER BY rank",
        [category_id],
    )
    titles = _titles(db, category_id)
    for link in links:
        link["evidence"], theirs = json.loads(link["evidence"]), _titles(db, link["id"])
        link["examples"] = [{"ja": titles, "en": theirs}] if titles or theirs else []
    return {"ja": path, "name": name, "about": path, "id": category_id, "candidates": links}


def _document(db: sqlite3.Connection, url: str) -> Item:
    excerpt = f"SELECT title, substr(text, 1, {EXCERPT_CHARS}) FROM documents WHERE url = ? ORDER BY id"
    title, text = db.execute(excerpt, [url]).fetchone() or (url, "")
    pairs = dicts(db, "SELECT en, en_title AS name, confidence, status FROM matches WHERE ja = ? ORDER BY rank", [url])
    for pair in pairs:
        theirs = db.execute(f"{excerpt} DESC", [pair["en"]]).fetchone()[1]
        pair |= {"name": pair["name"] or pair["en"], "evidence": {}, "examples": [{"ja": text, "en": theirs}]}
    return {"ja": url, "name": title or url, "about": url, "candidates": pairs}
