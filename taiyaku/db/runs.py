"""The record of what made each stage's current result, and of what the user has asked for."""

import json
import sqlite3
from typing import Any, NamedTuple

from taiyaku import __version__


class Run(NamedTuple):
    stage: str
    settings: dict[str, Any]
    fingerprint: str
    basis: str
    seconds: float
    summary: dict[str, Any]
    finished_at: str = ""
    version: str = __version__

    def describe(self) -> str:
        """The summary's plain figures on one line."""
        return ", ".join(
            f"{name.replace('_', ' ')} {value:{',' if isinstance(value, int) else ''}}"
            for name, value in self.summary.items()
            if isinstance(value, int | float | str)
        )


def read(db: sqlite3.Connection) -> dict[str, Run]:
    rows = db.execute(f"SELECT {', '.join(Run._fields)} FROM runs")
    return {row[0]: Run(*row)._replace(settings=json.loads(row[1]), summary=json.loads(row[5])) for row in rows}


def record(db: sqlite3.Connection, run: Run) -> None:
    db.execute(
        """INSERT OR REPLACE INTO runs (stage, version, settings, fingerprint, basis, seconds, summary, finished_at)
        VALUES (:stage, :version, :settings, :fingerprint, :basis, :seconds, :summary,
                strftime('%Y-%m-%dT%H:%M:%SZ'))""",
        run._asdict() | {name: json.dumps(getattr(run, name), default=str) for name in ("settings", "summary")},
    )


def outdate(db: sqlite3.Connection, stage: str) -> None:
    db.execute("UPDATE runs SET fingerprint = '' WHERE stage = ?", [stage])


def asked(db: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in db.execute("SELECT name, value FROM settings")}


def ask(db: sqlite3.Connection, values: dict[str, Any]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO settings VALUES (?, ?)",
        [(name, json.dumps(value, default=str)) for name, value in values.items()],
    )


def collection_state(db: sqlite3.Connection) -> list[tuple]:
    """Changes whenever the categories, documents or fetched text do; empty before the first crawl."""
    sources = db.execute("SELECT name, fingerprint FROM sources ORDER BY name").fetchall()
    return (
        sources and sources + db.execute("SELECT count(*), total(digest) FROM pages WHERE text IS NOT NULL").fetchall()
    )
