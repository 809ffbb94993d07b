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
    """A failure never takes the place of a text."""
    db.executemany(
        """INSERT INTO pages (url, text, digest, failure, retry, fetched_at) VALUES (?1, ?2, ?3, ?4, ?5, datetime())
           ON CONFLICT (url) DO UPDATE SET text = ?2, digest = ?3, failure = ?4, retry = ?5, fetched_at = datetime(),
               earlier_text = coalesce(earlier_text, iif(digest IS ?3, NULL, text)),
               earlier_digest = iif(earlier_text IS NULL, digest, earlier_digest)
           WHERE text IS NULL OR ?2 IS NOT NULL""",
        rows,
    )


def leave_out_copies(db: sqlite3.Connection) -> None:
    """A host that is down may show one notice for all its sites, and those go back to the text that they had."""
    copies = "SELECT digest FROM pages GROUP BY digest HAVING count(*) >= ?2"
    db.execute(
        f"""UPDATE pages SET text = earlier_text, failure = iif(earlier_text IS NULL, ?1, NULL),
                digest = iif(earlier_text IS NULL, digest, earlier_digest)
            WHERE text IS NOT NULL AND digest IN ({copies})""",
        (PARKED, FEWEST_COPIES),
    )
    db.execute("UPDATE pages SET earlier_text = NULL WHERE earlier_text IS NOT NULL")


def outcomes(db: sqlite3.Connection) -> dict[str | None, int]:
    """How many listed sites failed for each reason, the commonest first. None counts those with a text."""
    return dict(
        db.execute(
            """SELECT failure, count(*) FROM pages WHERE url IN (SELECT url FROM documents)
               GROUP BY failure ORDER BY 2 DESC, 1"""
        )
    )
