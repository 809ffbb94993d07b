"""A judge's stored answers, and the text that it is shown."""

import json
import sqlite3
from collections import defaultdict
from typing import NamedTuple


class StoredAnswer(NamedTuple):
    question: str
    shown: list[str]
    choice: str | None


def read_answers(db: sqlite3.Connection, model: str) -> dict[str, list[StoredAnswer]]:
    """By Japanese path, the oldest first."""
    answers = defaultdict(list)
    query = "SELECT ja, question, shown, choice FROM judge_answers WHERE model = ? ORDER BY rowid"
    for ja, question, shown, choice in db.execute(query, [model]):
        answers[ja].append(StoredAnswer(question, json.loads(shown), choice))
    return answers


def save_answer(db: sqlite3.Connection, model: str, ja: str, answer: StoredAnswer) -> None:
    db.execute(
        "INSERT OR REPLACE INTO judge_answers (model, ja, question, shown, choice) VALUES (?, ?, ?, ?, ?)",
        (model, ja, answer.question, json.dumps(answer.shown, ensure_ascii=False), answer.choice),
    )


def category_texts(db: sqlite3.Connection, category_id: int) -> tuple[str, list[str], list[str]]:
    """Its description, its children's names, and its listings' titles."""
    (description,) = db.execute("SELECT description FROM categories WHERE id = ?", [category_id]).fetchone()
    names = db.execute("SELECT name FROM categories WHERE parent_id = ?", [category_id])
    titles = db.execute("SELECT coalesce(nullif(title, ''), text) FROM listings WHERE category_id = ?", [category_id])
    return description, [name for (name,) in names], [title for (title,) in titles]
