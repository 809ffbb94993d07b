"""A reviewer's decisions: the one thing in the database that cannot be recomputed."""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from taiyaku.db.reading import Scope
from taiyaku.db.transactions import transaction
from taiyaku.spelling import english_key, japanese_key, normalise

KINDS = ("term", "category", "document", "placement", "sentence")
# These are on an item alone, and leave the other side empty. With each, the kinds that it is for.
DISMISSALS = {"no counterpart": ("term", "category", "document", "placement"), "not a term": ("term",)}
VERDICTS = ("accepted", "rejected", "cleared", *DISMISSALS)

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
_NOTE_FIELDS = """
INSERT OR IGNORE INTO decided_fields
SELECT c.category_id, key FROM terms CROSS JOIN term_pairs p ON term_id = terms.id
CROSS JOIN pair_categories c ON pair_id = p.id WHERE key = ?
"""
_COLUMNS = "kind, ja, en, verdict, relation"


class Decision(NamedTuple):
    kind: str  # term, category, document, placement or sentence
    ja: str  # a text, a category path or a URL; a placement has a URL and a path, each on the side of its language
    en: str
    verdict: str  # one of VERDICTS; "cleared" withdraws a decision, and is never stored
    relation: str | None = None  # of an accepted category link

    def subject(self) -> tuple[str, str]:
        """What the decision is about: a decision on a term holds for all its spellings."""
        if self.kind == "term":
            return japanese_key(normalise(self.ja)), english_key(normalise(self.en))
        return self.ja, self.en


def read(db: sqlite3.Connection, kind: str) -> list[Decision]:
    """Every decision of one kind, in a fixed order."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM decisions WHERE kind = ? ORDER BY ja, en", [kind])
    return [Decision(*row) for row in rows]


def earliest(db: sqlite3.Connection, kind: str, count: int) -> list[Decision]:
    """As `read` gave them when there were only so many, unless one has been withdrawn since."""
    first = "SELECT * FROM decisions WHERE kind = ? ORDER BY decided_at LIMIT ?"
    return [Decision(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM ({first}) ORDER BY ja, en", [kind, count])]


def on_item(db: sqlite3.Connection, kind: str, lang: str, item_key: str) -> list[Decision]:
    """Those that have this key on the side of `lang`."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM decisions WHERE kind = ? AND {lang}_key = ?", [kind, item_key])
    return [Decision(*row) for row in rows]


def stored(db: sqlite3.Connection, decision: Decision) -> Decision:
    """The decision that is in force on the same subject, which is "cleared" if there is none."""
    row = db.execute(f"SELECT {_COLUMNS} FROM decisions WHERE {_ONE}", _values(decision)).fetchone()
    return Decision(*row) if row else decision._replace(verdict="cleared", relation=None)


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
            if (before := stored(db, decision)) != decision:
                values = _values(decision)
                db.execute(f"DELETE FROM decisions WHERE {_ONE}" if decision.verdict == "cleared" else _SAVE, values)
                undo.append(before)
            if decision.kind == "term":
                db.execute(_NOTE_FIELDS, decision.subject()[:1])
    return undo[::-1]


def note_field(db: sqlite3.Connection, decision: Decision, scope: Scope) -> None:
    """A term that was decided in a field belongs to it, also if the model has it elsewhere or not at all."""
    ids = scope.ids("ja")
    db.execute(
        f"INSERT INTO decided_fields SELECT id, :key FROM categories WHERE id IN ({ids}) AND NOT EXISTS "
        f"(SELECT 1 FROM decided_fields WHERE ja_key = :key AND +category_id IN ({ids})) ORDER BY path LIMIT 1",
        {"key": decision.subject()[0], "scope": scope.path},
    )


def dormant_count(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM dormant_decisions").fetchone()[0]


def move(db: sqlite3.Connection, moves: Mapping[tuple[str, str], str]) -> int:
    """Put decisions on the new paths and URLs, given by language and old name. Returns how many moved."""
    rows, count = [], 0
    for decision, category, decided_at in _whole_rows(db) if moves else ():
        if decision.kind not in ("term", "sentence"):
            ja, en = moves.get(("ja", decision.ja), decision.ja), moves.get(("en", decision.en), decision.en)
            count += (ja, en) != (decision.ja, decision.en)
            decision = decision._replace(ja=ja, en=en)
        rows.append((decision, category and moves.get(("ja", category), category), decided_at))
    if moves:
        _store(db, rows)
    return count


def renew_keys(db: sqlite3.Connection) -> None:
    _store(db, _whole_rows(db))
    db.executemany(_NOTE_FIELDS, db.execute("SELECT ja_key FROM decisions WHERE kind = 'term'").fetchall())


def _whole_rows(db: sqlite3.Connection) -> list[tuple[Decision, str | None, str]]:
    rows = db.execute(f"SELECT {_COLUMNS}, category, decided_at FROM decisions")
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


def dismissed(decided: Iterable[Decision]) -> frozenset[str]:
    """The keys of the Japanese items for which nothing is to be proposed."""
    return frozenset(decision.subject()[0] for decision in decided if not decision.en)
