"""Writing a crawl over the collection, so that whatever is unchanged keeps its id."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import count

from taiyaku.db import sources
from taiyaku.db.listings import Listings, Row

BATCH = 2000
BULK_ROWS = 20_000
CACHE_KIB = 80_000  # holds the index of paths; building an index takes as much again

_INSERT_CATEGORY = """
    INSERT INTO categories (id, parent_id, external_id, description, source_id, lang, path, name)
    VALUES (?, ?, nullif(?, ''), ?, ?, ?, ?, ?)
"""
# With ?6, the crawl adds to what other sources say of the category.
_ADDS = "?6 AND EXISTS (SELECT 1 FROM category_sources WHERE category_id = ?1)"
_RENEW_CATEGORY = f"""
    UPDATE categories SET
        parent_id = ?2,
        external_id = iif(?3 = '' AND {_ADDS}, external_id, nullif(?3, '')),
        description = iif(?4 = '' AND {_ADDS}, description, ?4),
        source_id = ?5,
        name = iif(?3 = '' AND {_ADDS}, name, ?7)
    WHERE id = ?1 AND (parent_id, external_id, description, source_id, name) IS NOT (?2, nullif(?3, ''), ?4, ?5, ?7)
"""
_DESCRIBE_CATEGORY = """
    UPDATE categories
    SET external_id = coalesce(nullif(?1, ''), external_id), description = iif(?2 = '', description, ?2)
    WHERE id = ?3
"""


class CollectionWriter:
    """Used inside one transaction: `begin_source`, its records, the next source and so on, then `finish`.

    What the sources of these `names` bring takes the place of what they had brought. Other sources lose nothing.
    Unless `add`, their ids and descriptions give way to none. `roots` are paths that are no category's parent.
    """

    def __init__(self, db: sqlite3.Connection, names: Sequence[str], add: bool, roots: Collection[str]) -> None:
        self._db, self._add, self._roots = db, add, roots
        self._ids: dict[str, dict[str, int]] = {"ja": {}, "en": {}}  # of the categories in this crawl
        self._sources = {name: self._renew_source(name) for name in names}
        self._hashes = {source: hashlib.blake2b(digest_size=16) for source in self._sources.values()}
        self._formats: dict[int, dict[str, str]] = defaultdict(dict)  # of each source's parts, by their credit
        self._source = 0
        self._categories: list[tuple[object, ...]] = []
        self._renewed: list[tuple[object, ...]] = []
        self._descriptions: list[tuple[str, str, int]] = []
        self._named: list[tuple[int, int]] = []  # categories, and the sources that name them
        self._documents: list[Row] = []
        self._unseen = {
            lang: dict(db.execute("SELECT path, id FROM categories WHERE lang = ?", (lang,))) for lang in self._ids
        }
        self._new_ids = count(db.execute("SELECT coalesce(max(id), 0) + 1 FROM categories").fetchone()[0])
        (self._usual_cache,) = db.execute("PRAGMA cache_size").fetchone()
        db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        self._listings = Listings(db)
        self._new_categories = 0
        # Past this many new rows it is quicker to drop the indexes and sort once than to keep them up.
        self._bulk_rows = BULK_ROWS + self._listings.known // 4
        self._indexes: list[tuple[str, str]] | None = None

    def _renew_source(self, name: str) -> int:
        (source,) = self._db.execute(
            """INSERT INTO sources (name, format, fingerprint) VALUES (?, '', '')
               ON CONFLICT (name) DO UPDATE SET credit = '' RETURNING id""",
            (name,),
        ).fetchone()
        for table in ("editor_links", "category_sources", "shared_documents"):
            self._db.execute(f"DELETE FROM {table} WHERE source_id = ?", (source,))
        return source

    def languages(self) -> list[str]:
        return [lang for lang, ids in self._ids.items() if ids]

    def begin_source(self, name: str, format: str, credit: str) -> None:
        self._source = self._sources[name]
        self._formats[self._source][credit] = format

    def _digest(self, *fields: str) -> bytes:
        digest = hashlib.blake2b("\0".join(fields).encode(), digest_size=8).digest()
        self._hashes[self._source].update(digest)
        return digest

    def _create(self, lang: str, path: str, external_id: str = "", description: str = "", name: str = "") -> int:
        above, _, step = path.rpartition("/")
        name = (name or step).replace("_", " ").replace("／", "/")
        ids = self._ids[lang]
        parent = (ids.get(above) or self._create(lang, above)) if above and above not in self._roots else None
        stored = self._unseen[lang].pop(path, None)
        ids[path] = stored or next(self._new_ids)
        row = ids[path], parent, external_id, description, self._source
        if stored:
            self._renewed.append((*row, self._add, name))
        else:
            self._categories.append((*row, lang, path, name))
        return ids[path]

    def category(self, lang: str, path: str, external_id: str, description: str, name: str = "") -> None:
        if path in self._roots:  # has a row only if it has listings
            return
        self._digest(lang, path, external_id, description)
        if path not in self._ids[lang]:
            self._create(lang, path, external_id, description, name)
        elif external_id or description:
            self._descriptions.append((external_id, description, self._ids[lang][path]))
        self._named.append((self._ids[lang][path], self._source))
        if len(self._named) >= BATCH:
            self._flush()

    def listing(
        self, lang: str, path: str, url: str, title: str, text: str, structure: str = "", is_synonym: bool = False
    ) -> None:
        category = self._ids[lang].get(path) or self._create(lang, path)
        content = f"{text}\0{structure}" if structure else text
        digest = int.from_bytes(self._digest(lang, path, url, title, content), signed=True)
        self._documents.append((category, self._source, url, title, text, structure, is_synonym, digest))
        if len(self._documents) >= BATCH or len(text) > 10_000:
            self._flush()

    def link(self, kind: str, path: str, target: str) -> None:
        self._digest(kind, path, target)
        self._db.execute("INSERT OR IGNORE INTO editor_links VALUES (?, ?, ?, ?)", (self._source, kind, path, target))

    def _flush(self) -> None:
        self._new_categories += len(self._categories)
        self._db.executemany(_INSERT_CATEGORY, self._categories)
        self._db.executemany(_RENEW_CATEGORY, self._renewed)
        self._db.executemany(_DESCRIBE_CATEGORY, self._descriptions)
        self._db.executemany("INSERT OR IGNORE INTO category_sources VALUES (?, ?)", self._named)
        self._listings.put(self._documents)
        self._categories, self._renewed, self._descriptions, self._named, self._documents = [], [], [], [], []
        if self._indexes is None and self._listings.added + self._new_categories > self._bulk_rows:
            self._indexes = self._db.execute(
                """SELECT name, sql FROM sqlite_schema
                   WHERE type = 'index' AND tbl_name IN ('categories', 'documents') AND sql IS NOT NULL"""
            ).fetchall()
            for name, _ in self._indexes:
                self._db.execute(f"DROP INDEX {name}")

    def finish(self, index_steps: Callable[[list[str]], list[str]], indexed_formats: Sequence[str]) -> None:
        self._flush()
        for _, definition in self._indexes or []:
            self._db.execute(definition)
        self._listings.remove_repeats()
        sources.release(self._db, self._listings.unseen(self._hashes))
        sources.sweep(self._db)
        for source, content in self._hashes.items():
            formats = self._formats[source] or {"": ""}
            self._db.execute(
                "UPDATE sources SET fingerprint = ?, format = ?, credit = ? WHERE id = ?",
                (content.hexdigest(), formats[max(formats)], " ".join(filter(None, formats)), source),
            )
        self._fold_indexes(index_steps, indexed_formats)
        self._db.execute(f"PRAGMA cache_size = {self._usual_cache}")

    def _fold_indexes(self, index_steps: Callable[[list[str]], list[str]], formats: Sequence[str]) -> None:
        """Hand the listings and subcategories of each index letter to its parent."""
        db = self._db
        children: dict[int, dict[str, int]] = defaultdict(dict)
        for parent, name, category in db.execute(
            f"""SELECT parent_id, name, id FROM categories
                WHERE parent_id IN (SELECT parent_id FROM categories WHERE length(name) <= 2)
                AND source_id IN (SELECT id FROM sources WHERE format IN ({", ".join("?" * len(formats))}))
                ORDER BY path DESC""",
            formats,
        ):
            children[parent][name] = category
        letters = [(named[name],) for named in children.values() for name in index_steps(list(named))]
        parent_of_letter = "(SELECT parent_id FROM categories WHERE id = ?1)"
        for letter in letters:
            db.execute(f"UPDATE documents SET category_id = {parent_of_letter} WHERE category_id = ?1", letter)
            db.execute(f"UPDATE categories SET parent_id = {parent_of_letter} WHERE parent_id = ?1", letter)
            db.execute("DELETE FROM categories WHERE id = ?1", letter)


def sizes(db: sqlite3.Connection) -> dict[str, tuple[int, int]]:
    """The categories and listings of each language."""
    rows = db.execute(
        """SELECT lang, count(*), sum((SELECT count(*) FROM listings WHERE category_id = categories.id))
           FROM categories GROUP BY lang"""
    )
    return {"ja": (0, 0), "en": (0, 0)} | {lang: (categories, documents) for lang, categories, documents in rows}


def synonym_counts(db: sqlite3.Connection) -> dict[str, int]:
    """For the languages that have any."""
    return dict(
        db.execute("SELECT lang, count(*) FROM synonyms CROSS JOIN categories ON id = category_id GROUP BY lang")
    )
