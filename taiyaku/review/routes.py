"""What each request of the page asks of the database."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from taiyaku.db import browsing, queues
from taiyaku.db.decisions import Decision
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.results.decide import decide
from taiyaku.pipeline.results.lookup import look_up

Query = Mapping[str, str]  # a missing parameter is ""


def _number(query: Query, name: str) -> int | None:
    text = query[name]
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise TaiyakuError(f"{name} must be a whole number")
    return int(text) if text else None


READS: dict[str, Callable[[sqlite3.Connection, Query], object]] = {
    "/api/overview": lambda db, _: browsing.overview(db),
    "/api/items": lambda db, query: queues.listing(
        db, query["kind"], query["show"], query["q"].strip(), query["category"].strip(), _number(query, "offset") or 0
    ),
    "/api/item": lambda db, query: queues.item(db, query["kind"], query["key"]),
    "/api/children": lambda db, query: browsing.children(
        db, query["lang"], _number(query, "parent"), _number(query, "offset") or 0
    ),
    "/api/levels": lambda db, query: browsing.levels_down_to(db, query["lang"], _number(query, "id")),
    "/api/categories": lambda db, query: browsing.find_categories(db, query["lang"], query["q"]),
    "/api/word": lambda db, query: asdict(look_up(db, query["q"])),
}


def save(db: sqlite3.Connection, body: object) -> list[dict[str, Any]]:
    """Store a list of decisions, and answer with the list that undoes them."""
    if not isinstance(body, list) or not all(isinstance(each, dict) for each in body):
        raise TaiyakuError("the body must be a list of decisions")
    rows = [[each.get(name) or "" for name in Decision._fields] for each in body]
    if not all(isinstance(cell, str) for row in rows for cell in row):
        raise TaiyakuError("each field of a decision must be text")
    return [undo._asdict() for undo in decide(db, [Decision(*row) for row in rows])]
