"""The fetched sites, and why the others failed."""

import sqlite3
from collections.abc import Iterable

PARKED = "the same page as other sites (a parked domain)"
BOTH_SIDES = "listed in both languages"
FEWEST_COPIES = 3  # two URLs with one text are often one real site

Row = tuple[str, str | None, int | None, str | None, bool]  # url, text, digest, failure, retry


def to_fetch(db: sqlite3.Connection, again: bool) -> list[tuple[str, str | None]]:
    """Each listed URL that is not settled, with its language, or None if it is listed in both."""
    return db.execute(
        """SELECT url, iif(min(lang) = max(lang), min(lang), NULL)
           FROM documents JOIN categories ON categories.id = category_id LEFT JOIN pages USING (url)
           WHERE url LIKE '%://%' AND (? OR coalesce(retry, 1)) GROUP BY url""",
        (again,),
    ).fetchall()


def save(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    """A failure that may pass never takes the place of a text."""
    db.executemany(
        """INSERT INTO pages (url, text, digest, failure, retry, fetched_at) VALUES (?1, ?2, ?3, ?4, ?5, datetime())
           ON CONFLICT (url) DO UPDATE SET text = ?2, digest = ?3, failure = ?4, retry = ?5, fetched_at = datetime()
           WHERE text IS NULL OR NOT ?5""",
        rows,
    )


def leave_out_copies(db: sqlite3.Connection) -> None:
    db.execute(
        """UPDATE pages SET text = NULL, failure = ? WHERE text IS NOT NULL
           AND digest IN (SELECT digest FROM pages GROUP BY digest HAVING count(*) >= ?)""",
        (PARKED, FEWEST_COPIES),
    )


def outcomes(db: sqlite3.Connection) -> dict[str | None, int]:
    """How many listed sites failed for each reason, the commonest first. None counts those with a text."""
    return dict(
        db.execute(
            """SELECT failure, count(*) FROM pages WHERE url IN (SELECT url FROM documents)
               GROUP BY failure ORDER BY 2 DESC, 1"""
        )
    )
