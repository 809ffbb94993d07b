"""What a reviewer judges an item by: what it and its candidates hold, and what the model had to go on."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from taiyaku.conventions import LIKELY, OTHER
from taiyaku.db import runs
from taiyaku.db.entries import examples
from taiyaku.db.reading import IN_FORCE, dicts
from taiyaku.db.standings import LISTING_NAME
from taiyaku.errors import TaiyakuError

Record = dict[str, Any]
FIRST_LISTINGS = 30
MOST_LISTINGS = 2000
EXCERPT_CHARS = 500
CONTEXT_CHARS = {"ja": 150, "en": 300}
MOST_COUNTED = 150_000  # documents, in which senses are counted while a reviewer types
MOST_PLACES = 5  # of a sense
# The model's candidates keep their numbers when a reviewer adds one.
_ORDER = "ORDER BY rank = 0, rank, ja, en"


def category(db: sqlite3.Connection, lang: str, path: str, most: int = FIRST_LISTINGS) -> Record:
    """With up to `most` of its subcategories and of its listings, whose texts are cut."""
    found = dicts(
        db,
        "SELECT id, lang, path, name, external_id, description, "
        "(SELECT count(*) FROM categories WHERE parent_id = c.id) AS child_count, "
        "(SELECT count(*) FROM listings WHERE category_id = c.id) AS listing_count "
        "FROM categories c WHERE lang = ? AND path = ?",
        [lang, path],
    )
    if not found:
        raise TaiyakuError(f"there is no category {path!r}")
    values = {"id": found[0]["id"], "most": most}
    excerpt = f"iif(length(text) > {EXCERPT_CHARS}, substr(text, 1, {EXCERPT_CHARS}) || '…', text)"
    return found[0] | {
        "synonyms": [name for (name,) in db.execute("SELECT synonym FROM synonyms WHERE category_id = :id", values)],
        "children": dicts(db, "SELECT name, path FROM categories WHERE parent_id = :id ORDER BY 2 LIMIT :most", values),
        "listings": dicts(
            db, f"SELECT url, title, {excerpt} AS text FROM listings WHERE category_id = :id LIMIT :most", values
        ),
    }


def document(db: sqlite3.Connection, lang: str, url: str) -> Record:
    found = dicts(
        db,
        f"SELECT listings.id, lang, url, title, text, {LISTING_NAME} AS name, path AS category, category_id "
        "FROM listings CROSS JOIN categories c ON c.id = category_id WHERE url = ? AND lang = ? ORDER BY 1",
        [url, lang],
    )
    if not found:
        raise TaiyakuError(f"there is no document {url!r}")
    return found[0]


def source(db: sqlite3.Connection, lang: str, name: str) -> Record:
    """Of an example: a document, or the category whose name or description it is."""
    try:
        return document(db, lang, name)
    except TaiyakuError:
        return category(db, lang, name, MOST_LISTINGS)


def _link(db: sqlite3.Connection, ja_id: int, en_id: int) -> Record | None:
    sql = "SELECT relation, confidence, evidence FROM links WHERE ja_category_id = ? AND en_category_id = ?"
    return next(iter(dicts(db, f"{sql} AND {IN_FORCE}", [ja_id, en_id])), None)


def _category(db: sqlite3.Connection, lang: str, path: str) -> Record:
    own, other = category(db, lang, path), OTHER[lang]
    links = dicts(
        db,
        f"SELECT ja, en, {other}_name AS name, relation, confidence, status, (SELECT evidence FROM category_links "
        "WHERE ja_id = ja_category_id AND en_id = en_category_id) AS evidence "
        f"FROM {'links' if lang == 'ja' else 'english_links'} WHERE {lang}_category_id = ? {_ORDER}",
        [own["id"]],
    )
    for link in links:
        link |= {"evidence": json.loads(link["evidence"] or "{}"), "side": category(db, other, link[other])}
    return {"side": own, "candidates": links}


def _placement(db: sqlite3.Connection, lang: str, url: str) -> Record:
    own, other = document(db, lang, url), OTHER[lang]
    places = dicts(
        db,
        f"SELECT url AS {lang}, category AS {other}, confidence, status FROM placements WHERE document_id = ? {_ORDER}",
        [own["id"]],
    )
    partners = (
        f"SELECT {LISTING_NAME} AS title, confidence FROM document_pairs CROSS JOIN documents ON id = {other}_id "
        f"WHERE {lang}_id = ? AND category_id = ? AND confidence >= {LIKELY}"
    )
    for place in places:
        side = category(db, other, place[other])
        ends = (own["category_id"], side["id"])[:: 1 if lang == "ja" else -1]
        evidence = {"link": _link(db, *ends), "partners": dicts(db, partners, [own["id"], side["id"]])}
        place |= {"name": side["name"], "side": side, "evidence": evidence}
    return {"side": own, "candidates": places}


def _document(db: sqlite3.Connection, lang: str, url: str) -> Record:
    own = document(db, lang, url)
    pairs = dicts(db, f"SELECT ja, en, confidence, status FROM matches WHERE ja = ? {_ORDER}", [url])
    similarity = (
        "SELECT max(similarity) FROM documents j CROSS JOIN document_pairs ON ja_id = j.id "
        "CROSS JOIN documents e ON e.id = en_id WHERE j.url = :ja AND e.url = :en"
    )
    pairs = list({pair["en"]: pair for pair in pairs}.values())  # a URL may be listed twice
    for pair in pairs:
        side = document(db, "en", pair["en"])
        evidence = {
            "similarity": db.execute(similarity, pair).fetchone()[0],
            "link": _link(db, own["category_id"], side["category_id"]),
        }
        pair |= {"name": side["name"], "side": side, "evidence": evidence}
    return {"side": own, "candidates": pairs}


def is_sentence_pair(db: sqlite3.Connection, ja: str, en: str) -> bool:
    """An example that is not may be two unrelated uses."""
    sql = f"SELECT 1 FROM memory WHERE ja = ? AND instr(en, ?) AND confidence >= {LIKELY} AND {IN_FORCE}"
    return db.execute(sql, [ja, en]).fetchone() is not None


def pair_examples(db: sqlite3.Connection, pair_id: int | None) -> list[Record]:
    return [vars(each) | {"is_pair": is_sentence_pair(db, each.ja, each.en)} for each in examples(db, pair_id)]


def _term_pairs(db: sqlite3.Connection, condition: str, values: list[str]) -> list[Record]:
    pairs = dicts(
        db,
        "SELECT ja, en, en AS name, confidence, status, reading, kind AS part_of_speech, frequency, is_new, category, "
        "pair_id, (SELECT signals FROM term_pairs WHERE id = pair_id) AS evidence "
        f"FROM lexicon WHERE {condition} {_ORDER}",
        values,
    )
    for pair in pairs:
        pair |= {"evidence": json.loads(pair["evidence"] or "{}"), "examples": pair_examples(db, pair.pop("pair_id"))}
    return pairs


def _term(db: sqlite3.Connection, lang: str, key: str) -> Record:
    return {"candidates": _term_pairs(db, "ja_key = ?", [key])}


def _concept(db: sqlite3.Connection, lang: str, number: str) -> Record:
    members = db.execute("SELECT ja_key, en_key FROM concept_pairs WHERE concept = ? ORDER BY place", [number])
    pairs = [pair for keys in members.fetchall() for pair in _term_pairs(db, "ja_key = ? AND en_key = ?", keys)]
    return {"candidates": [pair | {"name": f"{pair['ja']} = {pair['en']}"} for pair in pairs]}


def _context(db: sqlite3.Connection, lang: str, url: str | None, sentence: str) -> tuple[str, str]:
    """What stands before and after it in its document."""
    texts = db.execute("SELECT text FROM listings WHERE url = ? AND instr(text, ?)", [url, sentence]).fetchone() or [""]
    (before, _, after), most = texts[0].partition(sentence), CONTEXT_CHARS[lang]
    return "…" * (len(before) > most) + before[-most:], after[:most] + "…" * (len(after) > most)


def _sentence(db: sqlite3.Connection, lang: str, ja: str) -> Record:
    pairs = dicts(
        db,
        "SELECT ja, en, en AS name, max(confidence) AS confidence, status, ja_url, en_url, count(*) AS uses "
        "FROM memory WHERE ja = ? GROUP BY en "
        "ORDER BY (SELECT min(id) FROM sentence_pairs s WHERE s.ja = memory.ja AND s.en = memory.en) NULLS LAST, en",
        [ja],
    )
    for pair in pairs:
        documents = db.execute("SELECT max(confidence) FROM matches WHERE ja = :ja_url AND en = :en_url", pair)
        pair["evidence"] = {"documents": documents.fetchone()[0], "uses": pair.pop("uses")}
        around = {side: _context(db, side, pair[f"{side}_url"], pair[side]) for side in OTHER}
        own = {name: pair[name] for name in ("ja", "en", "ja_url", "en_url")}
        pair["examples"] = [own | {"is_pair": True, "around": around}]
    return {"candidates": pairs}


# By the name of a queue: from an item's language and key to its candidates.
DETAILS: dict[str, Callable[[sqlite3.Connection, str, str], Record]] = {
    "category": _category,
    "term": _term,
    "concept": _concept,
    "placement": _placement,
    "document": _document,
    "sentence": _sentence,
}


def counted_share(db: sqlite3.Connection, lang: str) -> float:
    """Of a side's documents, those in which senses are counted."""
    crawl = runs.read(db).get("crawl")
    return MOST_COUNTED / max(crawl.summary.get(f"{lang} documents", 0) if crawl else 0, MOST_COUNTED)


def sense_uses(db: sqlite3.Connection, lang: str, word_key: str) -> list[Record]:
    """Each translation that the texts give a word, the commonest first, with the categories that have it most."""
    senses = "SELECT senses.id FROM words CROSS JOIN senses ON word_id = words.id WHERE key = ? AND +lang = ?"
    ids = [number for (number,) in db.execute(senses, [word_key, lang])]
    # A word's senses have neighbouring ids, and searching for their first digits spares unpacking the other documents.
    holding = " OR ".join(f"instr(choices, '{start}')" for start in {number // 10 or number for number in ids}) or "0"
    places: dict[str, list[Record]] = defaultdict(list)
    for translation, path, documents in db.execute(
        "SELECT translation, (SELECT path FROM documents d JOIN categories c ON c.id = category_id "
        "WHERE d.id = document_id), count(DISTINCT document_id) FROM translations "
        "WHERE document_id IN (SELECT document_id FROM (SELECT d.id FROM categories c CROSS JOIN documents d "
        f"ON category_id = c.id WHERE lang = ? LIMIT {MOST_COUNTED}) CROSS JOIN document_senses ON document_id = id "
        f"WHERE {holding}) "
        f"AND +sense_id IN ({', '.join(map(str, ids))}) GROUP BY 1, 2 ORDER BY 3 DESC, 2",
        [lang],
    ):
        places[translation].append({"path": path, "documents": documents})
    uses = [
        {"translation": text, "documents": sum(each["documents"] for each in own), "places": own[:MOST_PLACES]}
        for text, own in places.items()
    ]
    return sorted(uses, key=itemgetter("documents"), reverse=True)
