"""How each item of a review stands. The rows are those of the views that the exports read."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from taiyaku.conventions import OTHER
from taiyaku.db import concepts
from taiyaku.db.reading import IN_FORCE
from taiyaku.db.terms import WORTH_AN_ENTRY

MOST_KEYS = 900  # in one query, for SQLite limits its parameters
# A listing with no title is known by the start of its text.
LISTING_NAME = "iif(title <> '', title, iif(length(text) > 80, substr(text, 1, 80) || '…', iif(text <> '', text, url)))"
_BEST = "confidence + (status = 'accepted') - rank * 1e-9"
# An item whose rows may all be right is settled only when each of them is.
_WEAKEST = "-confidence - (status = 'accepted')"
_TERM_STATUS = f"iif({WORTH_AN_ENTRY}, status, 'fragment')"
_TERM_FIELDS = """(SELECT group_concat(category_id) FROM (
    SELECT category_id FROM pair_categories WHERE pair_id = lexicon.pair_id
    UNION ALL SELECT id FROM categories WHERE lang = 'ja' AND path = lexicon.category
    UNION ALL SELECT category_id FROM decided_fields WHERE lexicon.status = 'accepted' AND ja_key = lexicon.ja_key))"""


class Queue(NamedTuple):
    kind: str  # of the decisions on its rows
    lang: str  # of its items
    items: str  # a query of every item's key, name, size and category, in their own order
    view: str  # with the items' candidates
    key: str  # the column that names the item
    row: str  # the state, the Japanese and the English side, the candidate's name, the relation, and its categories
    shown: str = _BEST  # an item stands as its row in force that has most of this
    emptied: str = "no candidate"  # the state of an item with no such row
    narrow: str = ""  # a condition that finds the rows of some keys faster than the key's column does
    reach: str = ""  # a query of the other items that a decision on the keys :ja and :en may change
    also_rests_on: str = ""  # another kind of decision


class Standing(NamedTuple):
    key: str
    name: str
    size: float  # how much hangs on the item
    categories: tuple[int, ...]  # its own, and those of the row that it stands as
    state: str  # a status, a dismissal, "no candidate", or "fragment" for a term that exports leave out
    confidence: float | None = None
    ja: str = ""
    en: str = ""
    answer: str = ""
    relation: str | None = None


def _categories(lang: str, view: str, model_links: str) -> Queue:
    items = (
        "SELECT path AS key, name, 1 + (SELECT count(*) FROM documents WHERE category_id = c.id) "
        "+ 3 * (SELECT count(*) FROM categories WHERE parent_id = c.id), id "
        f"FROM categories c WHERE lang = '{lang}' AND {{}} ORDER BY path"
    )
    other = OTHER[lang]
    row = f"status, ja, en, {other}_name, relation, {other}_category_id"
    reach = (
        f"SELECT own.path FROM categories other CROSS JOIN {model_links} ON {other}_id = other.id "
        f"CROSS JOIN categories own ON own.id = {lang}_id WHERE other.lang = '{other}' AND other.path = :{other}"
    )
    return Queue("category", lang, items, view, lang, row, reach=reach)


def _listings(lang: str) -> str:
    return (
        f"SELECT url AS key, {LISTING_NAME}, 1, category_id FROM listings "
        f"WHERE category_id IN (SELECT id FROM categories WHERE lang = '{lang}') AND {{}} ORDER BY id"
    )


def _placements(lang: str) -> Queue:
    sides = "url, category" if lang == "ja" else "category, url"
    row = f"status, {sides}, (SELECT name FROM categories WHERE id = place_id), NULL, place_id"
    view = f"(SELECT * FROM placements WHERE lang = '{lang}')"
    narrow = "document_id IN ({documents})"
    return Queue("placement", lang, _listings(lang), view, "url", row, narrow=narrow)


# Each `items` has a place for a condition on `key`.
QUEUES = {
    ("category", "ja"): _categories("ja", "links", "category_links"),
    ("category", "en"): _categories("en", "english_links", "english_category_links"),
    ("term", "ja"): Queue(
        "term",
        "ja",
        """SELECT * FROM (
            SELECT key, ja, keyness, NULL FROM terms
            UNION ALL SELECT ja_key, ja, 0, iif(en_key = '', category_id, NULL)
            FROM decisions LEFT JOIN decided_fields USING (ja_key) WHERE kind = 'term'
        ) WHERE {} ORDER BY keyness DESC, ja""",
        "lexicon",
        "ja_key",
        f"{_TERM_STATUS}, ja, en, en, NULL, {_TERM_FIELDS}",
    ),
    ("concept", "ja"): Queue(
        "term",
        "ja",
        """SELECT * FROM (
            SELECT CAST(concept AS TEXT) AS key, replace(group_concat(DISTINCT ja), ',', '、'), max(keyness) AS size,
                   NULL
            FROM (SELECT * FROM concepts ORDER BY place) JOIN terms ON terms.key = ja_key GROUP BY concept
        ) WHERE {} ORDER BY size DESC""",
        f"""(SELECT *, CAST({concepts.of_pair("concept")} AS TEXT) AS concept FROM lexicon
            WHERE ja_key IN (SELECT ja_key FROM concept_pairs)) lexicon""",
        "concept",
        f"status, ja, en, en, NULL, {_TERM_FIELDS}",
        _WEAKEST,
        reach="SELECT CAST(concept AS TEXT) FROM concept_pairs WHERE ja_key = :ja",
    ),
    ("placement", "ja"): _placements("ja"),
    ("placement", "en"): _placements("en"),
    ("document", "ja"): Queue(
        "document",
        "ja",
        _listings("ja"),
        "matches",
        "ja",
        f"""status, ja, en, (SELECT {LISTING_NAME} FROM documents WHERE url = en ORDER BY id DESC), NULL, (
            SELECT group_concat(category_id) FROM documents CROSS JOIN categories c ON c.id = category_id
            WHERE url = en AND lang = 'en')""",
    ),
    ("sentence", "ja"): Queue(
        "sentence",
        "ja",
        "SELECT ja AS key, ja, 1, category_id FROM memory WHERE {} ORDER BY place NULLS LAST",
        "memory",
        "ja",
        "status, ja, en, en, NULL, NULL",
        _WEAKEST,
        emptied="rejected",
        reach="SELECT ja FROM sentence_pairs WHERE :kind = 'document' AND ja_url = :ja",
        also_rests_on="document",
    ),
}


def read(db: sqlite3.Connection, queue: Queue, keys: Collection[str] | None = None) -> dict[str, Standing]:
    """Of all the items, or of up to MOST_KEYS."""
    values, marks = list(keys or ()), ", ".join("?" * len(keys or ()))
    found: dict[str, Standing] = {}
    for key, name, size, category in db.execute(
        queue.items.format("1" if keys is None else f"key IN ({marks})"), values
    ):
        own = (category,) if category else ()
        if key not in found:
            found[key] = Standing(key, name, size, own, queue.emptied)
        elif own and category not in found[key].categories:
            found[key] = found[key]._replace(categories=found[key].categories + own)

    condition = "1" if keys is None else f"{queue.key} IN ({marks})"
    if queue.narrow and keys is not None:
        documents = db.execute(f"SELECT group_concat(id) FROM documents WHERE url IN ({marks})", values).fetchone()[0]
        condition += f" AND {queue.narrow.format(documents=documents or '')}"
    for key, _, confidence, state, *pair, categories in db.execute(
        f"SELECT {queue.key}, max({queue.shown}), confidence, {queue.row} FROM {queue.view} "
        f"WHERE {IN_FORCE} AND {condition} GROUP BY 1",
        values,
    ):
        if key in found:
            item = found[key]
            ids = map(int, str(categories).split(",")) if categories else ()
            found[key] = Standing(key, item.name, item.size, (*item.categories, *ids), state, confidence, *pair)

    dismissals = f"SELECT {queue.lang}_key, verdict FROM decisions WHERE kind = ? AND {OTHER[queue.lang]}_key = ''"
    for key, verdict in db.execute(dismissals, [queue.kind]):
        if key in found and queue.key != "concept":
            found[key] = found[key]._replace(state=verdict)
    return found


def verdicts(db: sqlite3.Connection, queue: Queue) -> set[tuple[str, ...]]:
    """The decisions that bear on the queue, each as its kind, keys, verdict and relation."""
    sql = "SELECT kind, ja_key, en_key, verdict, relation FROM decisions WHERE kind IN (?, ?)"
    return set(db.execute(sql, [queue.kind, queue.also_rests_on]))


def reached_by(db: sqlite3.Connection, queue: Queue, changed: Iterable[tuple[str, ...]]) -> set[str]:
    """The keys of the items that may stand otherwise after a change of these `verdicts`."""
    found = set()
    for kind, ja, en, *_ in changed:
        values = {"kind": kind, "ja": ja, "en": en}
        found |= {values[queue.lang], *(key for (key,) in db.execute(queue.reach, values))}
    return found


def decided_items(db: sqlite3.Connection, queue: Queue) -> dict[str, tuple[str, str]]:
    """For each: the time of its latest decision, and their other sides, one a line."""
    rows = db.execute(
        f"SELECT {queue.lang}_key, max(decided_at), group_concat({OTHER[queue.lang]}, char(10)) "
        "FROM decisions WHERE kind = ? GROUP BY 1",
        [queue.kind],
    )
    return {key: (time, answers) for key, time, answers in rows}


def document_count(db: sqlite3.Connection, lang: str) -> int:
    sql = "SELECT count(*) FROM documents WHERE category_id IN (SELECT id FROM categories WHERE lang = ?)"
    return db.execute(sql, [lang]).fetchone()[0]


def _category_names(lang: str) -> str:
    synonyms = "SELECT group_concat(synonym, char(10)) FROM synonyms WHERE category_id = c.id"
    return f"SELECT path, external_id, ({synonyms}), path FROM categories c WHERE lang = '{lang}'"


def _listing_names(lang: str) -> str:
    return f"SELECT url, url, '', '' FROM listings JOIN categories c ON c.id = category_id WHERE lang = '{lang}'"


_TERM_NAMES = """reading, (SELECT group_concat(en, char(10)) FROM term_pairs
    WHERE term_id = terms.id AND (rank = 1 OR confidence >= 0.2)), ''"""
# For each item: its key, two columns of what else it is called, one a line, and a text that it is also found by.
_OTHER_NAMES = {
    ("category", "ja"): _category_names("ja"),
    ("category", "en"): _category_names("en"),
    ("term", "ja"): f"SELECT key, {_TERM_NAMES} FROM terms",
    ("concept", "ja"): f"SELECT CAST(concept AS TEXT), ja || char(10) || {_TERM_NAMES} "
    "FROM concept_pairs JOIN terms ON key = ja_key",
    ("placement", "ja"): _listing_names("ja"),
    ("placement", "en"): _listing_names("en"),
    ("document", "ja"): _listing_names("ja"),
    ("sentence", "ja"): "SELECT ja, en, '', ja_url || ' ' || en_url FROM sentence_pairs",
}


def other_names(db: sqlite3.Connection, name: str, lang: str) -> Iterator[tuple[str, str, str]]:
    """An item's key, its other names, one a line, and a text that it is also found by. An item may come again."""
    for key, first, second, text in db.execute(_OTHER_NAMES[name, lang]):
        yield key, f"{first or ''}\n{second or ''}", text
