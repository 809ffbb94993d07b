"""A reviewer's decisions: the one thing in the database that cannot be recomputed."""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from taiyaku.db.transactions import transaction
from taiyaku.spelling import english_key, japanese_key, normalise

KINDS = ("term", "category", "document", "placement")
VERDICTS = ("accepted", "rejected", "cleared")

_ONE = "kind = :kind AND ja_key = :ja_key AND en_key = :en_key"
_SAVE = """
INSERT OR REPLACE INTO decisions VALUES (
    :kind, :ja, :en, :ja_key, :en_key, :verdict, :relation,
    CASE :kind WHEN 'term' THEN (
        SELECT category FROM lexicon WHERE ja_key = :ja_key AND category IS NOT NULL
        ORDER BY en_key <> :en_key, rank LIMIT 1
    ) END,
    strftime('%Y-%m-%dT%H:%M:%SZ')
)
"""


class Decision(NamedTuple):
    kind: str  # term, category, document or placement
    ja: str  # a term, a category path or a URL; a placement has a URL and a path, each on the side of its language
    en: str
    verdict: str  # accepted or rejected; "cleared" withdraws a decision, and is never stored
    relation: str | None = None  # of an accepted category link

    def subject(self) -> tuple[str, str]:
        """What the decision is about: a decision on a term holds for all its spellings."""
        if self.kind == "term":
            return japanese_key(normalise(self.ja)), english_key(normalise(self.en))
        return self.ja, self.en


def read(db: sqlite3.Connection, kind: str) -> list[Decision]:
    """Every decision of one kind, in a fixed order."""
    rows = db.execute("SELECT kind, ja, en, verdict, relation FROM decisions WHERE kind = ? ORDER BY ja, en", [kind])
    return [Decision(*row) for row in rows]


def _values(decision: Decision) -> dict[str, object]:
    ja_key, en_key = decision.subject()
    return decision._asdict() | {"ja_key": ja_key, "en_key": en_key}


def is_settled(db: sqlite3.Connection, decision: Decision, made_at: float) -> bool:
    """Whether this decision is in force, or one on the same pair that was made after the Unix time `made_at`."""
    row = db.execute(
        "SELECT verdict = :verdict AND relation IS :relation OR strftime('%s', decided_at) + 0 > :made_at "
        f"FROM decisions WHERE {_ONE}",
        _values(decision) | {"made_at": made_at},
    ).fetchone()
    return bool(row[0]) if row else decision.verdict == "cleared"


def record(db: sqlite3.Connection, decisions: Iterable[Decision]) -> list[Decision]:
    """Store all of `decisions` or none. Returns those that would put things back as they were."""
    undo = []
    with transaction(db):
        for decision in decisions:
            values = _values(decision)
            row = db.execute(f"SELECT kind, ja, en, verdict, relation FROM decisions WHERE {_ONE}", values).fetchone()
            before = Decision(*row) if row else decision._replace(verdict="cleared")
            if before != decision:
                db.execute(f"DELETE FROM decisions WHERE {_ONE}" if decision.verdict == "cleared" else _SAVE, values)
                undo.append(before)
    return undo[::-1]


def dormant_count(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM dormant_decisions").fetchone()[0]


def move(db: sqlite3.Connection, moves: Mapping[tuple[str, str], str]) -> int:
    """Put decisions on the new paths and URLs, given by language and old name. Returns how many moved."""
    rows, count = [], 0
    for decision, category, decided_at in _stored(db) if moves else ():
        if decision.kind != "term":
            ja, en = moves.get(("ja", decision.ja), decision.ja), moves.get(("en", decision.en), decision.en)
            count += (ja, en) != (decision.ja, decision.en)
            decision = decision._replace(ja=ja, en=en)
        rows.append((decision, category and moves.get(("ja", category), category), decided_at))
    if moves:
        _store(db, rows)
    return count


def renew_keys(db: sqlite3.Connection) -> None:
    _store(db, _stored(db))


def _stored(db: sqlite3.Connection) -> list[tuple[Decision, str | None, str]]:
    rows = db.execute("SELECT kind, ja, en, verdict, relation, category, decided_at FROM decisions")
    return [(Decision(*row[:5]), row[5], row[6]) for row in rows]


def _store(db: sqlite3.Connection, rows: list[tuple[Decision, str | None, str]]) -> None:
    """In place of all. Of two on one pair the later holds, but to reject boxes was not to withdraw box."""
    db.execute("DELETE FROM decisions")
    by_strength = sorted(rows, key=lambda row: (row[0].kind == "term" and row[0].verdict == "accepted", row[2]))
    for decision, category, decided_at in reversed(by_strength):
        if not db.execute(
            "INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*decision[:3], *decision.subject(), *decision[3:], category, decided_at),
        ).rowcount:
            db.execute("INSERT INTO displaced_decisions VALUES (?, ?, ?, ?, ?, ?)", (*decision, decided_at))


def subjects(decided: Iterable[Decision], verdict: str) -> frozenset[tuple[str, str]]:
    """The keys of the pairs that have this verdict."""
    return frozenset(decision.subject() for decision in decided if decision.verdict == verdict)
