"""The links, placements and terms that are new, gone or different since the results before the last crawl."""

import sqlite3

from taiyaku.conventions import CONFIDENT
from taiyaku.db.reading import IN_FORCE, TRUSTED

# A category's key is its source's id if no other has that id, and else its path.
_KEYS = """
category_keys AS MATERIALIZED (
    SELECT id, iif(external_id IS NOT NULL AND count(*) OVER (PARTITION BY lang, external_id) = 1,
                   'id ' || external_id, 'path ' || path) AS key
    FROM categories
)"""
# With max(), SQLite takes a group's other columns from the row that has it.
_BEST = "max(confidence - rank * 1e-9) AS best"
_PRESENT = f"""
SELECT 'category' AS kind, own.key AS item, other.key AS answer, 'ja' AS lang, ja, en, relation, confidence, status,
       NULL AS title, ja AS category, {_BEST}
FROM links JOIN category_keys own ON own.id = ja_category_id JOIN category_keys other ON other.id = en_category_id
WHERE {IN_FORCE} AND relation <> 'narrower' GROUP BY own.key
UNION ALL
SELECT 'placement', lang || ' ' || url, key, lang, iif(lang = 'ja', url, category), iif(lang = 'ja', category, url),
       NULL, confidence, status, title, original_category, {_BEST}
FROM placements JOIN category_keys ON id = place_id WHERE {IN_FORCE} GROUP BY lang, url
UNION ALL
SELECT 'term', ja_key, en_key, 'ja', ja, en, NULL, confidence, status, NULL, category, {_BEST}
FROM lexicon WHERE confidence >= {CONFIDENT} AND {TRUSTED} GROUP BY ja_key
"""
_COLUMNS = "kind, item, answer, lang, ja, en, relation, confidence, status, title, category"
# What the reviewer rejected or dismissed is no news when it is gone.
_RULED_OUT = """EXISTS (
    SELECT 1 FROM decisions WHERE kind = past.kind AND verdict <> 'accepted'
    AND ja_key IN (iif(past.kind = 'term', past.item, past.ja), iif(past.lang = 'en', '', NULL))
    AND en_key IN (iif(past.kind = 'term', past.answer, past.en), iif(past.lang = 'ja', '', NULL))
)"""
# A row that is gone shows what it was.
CHANGES = f"""
WITH {_KEYS}, present AS MATERIALIZED ({_PRESENT}), changes AS (
    SELECT now.ja, now.en, iif(past.item IS NULL, 'new', 'different') AS change, now.kind, now.relation,
           now.confidence, now.status, iif(now.lang = 'ja', past.en, past.ja) AS was, past.relation AS was_relation,
           past.confidence AS was_confidence, now.title, now.category, now.lang
    FROM present now
    LEFT JOIN past_results past ON edition = :earlier AND past.kind = now.kind AND past.item = now.item
    WHERE (now.answer, now.relation, now.status = 'doubtful')
          IS NOT (past.answer, past.relation, past.status = 'doubtful')
    AND (now.status = 'accepted' OR NOT {_RULED_OUT})
    UNION ALL
    SELECT ja, en, 'gone', kind, relation, NULL, NULL, iif(lang = 'ja', en, ja), relation, confidence, title, category,
           lang
    FROM past_results past WHERE edition = :earlier AND kind || item NOT IN (SELECT kind || item FROM present)
    AND NOT {_RULED_OUT}
)
SELECT * FROM changes"""


def remember(db: sqlite3.Connection, fingerprint: str) -> None:
    """Keep the present results, which are made from the collection with this fingerprint."""
    db.execute("DELETE FROM editions WHERE fingerprint = ?", [fingerprint])
    edition = db.execute("INSERT INTO editions (fingerprint) VALUES (?)", [fingerprint]).lastrowid
    db.execute(
        f"WITH {_KEYS} INSERT INTO past_results (edition, {_COLUMNS}) SELECT ?, {_COLUMNS} FROM ({_PRESENT})", [edition]
    )


def earlier_edition(db: sqlite3.Connection, fingerprint: str) -> int | None:
    """The last one before the collection with this fingerprint."""
    return db.execute("SELECT max(id) FROM editions WHERE fingerprint <> ?", [fingerprint]).fetchone()[0]


def keep_earlier_edition(db: sqlite3.Connection, fingerprint: str) -> None:
    db.execute("DELETE FROM editions WHERE id IS NOT ?", [earlier_edition(db, fingerprint)])
