"""Reading a crawl's sources into the collection, each with its own options."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from taiyaku.conventions import LANGUAGES
from taiyaku.db import pages, sources
from taiyaku.db.collection import CollectionWriter
from taiyaku.db.following import Follower
from taiyaku.directories.sources import odp
from taiyaku.directories.sources.formats import read_paths
from taiyaku.directories.sources.records import Category, EditorLink, Listing, Part, Reading, Record, Source, Synonym
from taiyaku.directories.sources.subtrees import Subtrees
from taiyaku.directories.sources.vocabularies.sides import vocabulary_parts
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import decoding
from taiyaku.files.markup import without_ruby
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.pipeline.stages import replacing
from taiyaku.pipeline.stages.crawl_plan import Order, forgotten, is_remote, kept_options
from taiyaku.progress import track

if TYPE_CHECKING:
    from taiyaku.directories.sources.web.walk import Walk


class _Group:
    """Sources with the same options, which are read together. Making it downloads and walks the remote ones."""

    def __init__(self, orders: list[Order], actions: CrawlOptions) -> None:
        self.orders, self.options = orders, orders[0].options
        options = self.options
        self.subtrees = Subtrees({"ja": options.only_ja, "en": options.only_en})
        self.reading = Reading(
            lang=options.lang, columns=options.columns, adult=options.adult, wanted=self.subtrees.on_the_way
        )
        self.files: list[tuple[Path, str]] = []
        self.walks: dict[str, Walk] = {}
        for order in orders:
            if not is_remote(order.location):
                self.files.append((Path(order.location), order.location))
                continue
            from taiyaku.pipeline.stages.fetching import fetch_source

            found = fetch_source(
                order.location,
                actions.delay,
                actions.allow_private,
                lambda path: self.subtrees.leads_to(path, options.adult),
            )
            if isinstance(found, Path):
                self.files.append((found, order.name))
            else:
                self.walks[order.name] = found


class Intake:
    def __init__(self, orders: Sequence[Order], options: CrawlOptions) -> None:
        self._orders, self._options = {order.name: order for order in orders}, options
        alike = defaultdict(list)
        for order in orders:
            alike[order.options].append(order)
        self._groups = [_Group(each, options) for each in alike.values()]
        self._walks = {name: walk for group in self._groups for name, walk in group.walks.items()}
        self._encodings: set[str] = set()

    def account(self) -> list[str]:
        """What was read, and what was left out."""
        return [line for group in self._groups for line in group.reading.lines()]

    def store(self, db: sqlite3.Connection) -> list[str]:
        """Call it in a transaction. Returns what the user should know of it."""
        follower = Follower(db)
        notes = replacing.forget(db, forgotten(db, self._options))
        if self._orders:
            notes = self._read(db) + notes
        if moved := follower.follow():
            notes.append(f"Decisions that followed a renamed category or listing: {moved:,}")
        return notes

    def finish(self) -> None:
        for walk in self._walks.values():
            walk.finish()

    def summary(self) -> dict[str, object]:
        figures = {
            "damaged records": sum(group.reading.damage.count for group in self._groups),
            "read as": " and ".join(sorted(self._encodings)),
        }
        return {name: figure for name, figure in figures.items() if figure}

    def _read(self, db: sqlite3.Connection) -> list[str]:
        earlier, sides = sources.read(db), sources.sides(db)
        held = {lang: {name for name, each in earlier.items() if (each.id, lang) in sides} for lang in LANGUAGES}
        kept = {name: _behind_failures(db, walk, earlier.get(name)) for name, walk in self._walks.items()}
        writer = CollectionWriter(db, list(self._orders), not self._options.replace, odp.JAPANESE_ROOTS)
        for group in self._groups:
            with decoding(group.options.encoding) as encodings:
                for source, records in self._parts(group, kept, writer, held):
                    self._write(writer, source, group.subtrees.select(records))
            self._encodings.update(encodings.values())
            group.subtrees.check_all_found(self._checked_sides(group, held))
        if not writer.languages() and any(order.is_named for order in self._orders.values()):
            reading = self._groups[0].reading
            causes = reading.damage.first[:1] + [f"left out {what}" for what in +reading.left_out]
            raise TaiyakuError(
                "the sources hold nothing in Japanese or English" + (f" ({causes[0]})" if causes else "")
            )
        writer.finish(odp.index_steps, odp.FORMATS)
        sources.record(db, [(o.name, kept_options(o.options), o.stamp, o.replaced_lang) for o in self._orders.values()])
        notes = []
        for name, walk in self._walks.items():
            pages.save(db, [(url, None, None, error.reason, error.retry) for url, error in walk.failures.values()])
            if count := sum(isinstance(record, Listing) for record in kept[name]):
                notes.append(f"Kept the stored listings of the pages that failed, and of those below them: {count:,}")
        named = [name for name, order in self._orders.items() if order.is_named]
        return notes + replacing.make_way(db, named, earlier, writer.languages(), self._options)

    def _parts(
        self, group: _Group, kept: dict[str, list[Record]], writer: CollectionWriter, held: dict[str, set[str]]
    ) -> Iterator[Part]:
        yield from read_paths(group.files, group.reading)
        for name, walk in group.walks.items():
            yield Source(name, "pages", odp.PAGES_CREDIT), chain(walk.records(group.reading), kept[name])
        yield from vocabulary_parts(group.reading, writer.languages(), held, not self._options.replace)

    def _write(self, writer: CollectionWriter, source: Source, records: Iterable[Record]) -> None:
        writer.begin_source(*source)
        replaced = self._orders[source.name].replaced_lang
        for record in track(records, f"Reading {Path(source.name).name}", unit="records"):
            if record.lang == replaced:
                continue
            if isinstance(record, Listing):
                lang, path, url, title, text, structure = record
                writer.listing(lang, path, url, without_ruby(title), without_ruby(text), structure)
            elif isinstance(record, Category):
                writer.category(*record)
            elif isinstance(record, Synonym):
                writer.listing(record.lang, record.path, record.url, record.text, "", is_synonym=True)
            else:
                writer.link(record.kind, record.path, record.target)

    def _checked_sides(self, group: _Group, held: dict[str, set[str]]) -> Collection[str]:
        """Where a subtree that is not found is an error: not on a side that these sources never had."""
        names = {order.name for order in group.orders}
        given = self._options.given() if len(self._groups) == 1 else {}
        is_new = not any(names & each for each in held.values())
        return [lang for lang in LANGUAGES if is_new or names & held[lang] or f"only_{lang}" in given]


def _behind_failures(db: sqlite3.Connection, walk: "Walk", source: sources.StoredSource | None) -> list[Record]:
    """What is stored for the pages that failed and below them, to be taken as read."""
    records: list[Record] = []
    for found in (sources.subtree(db, source.id, path) for path in walk.failures) if source else ():
        records += [Category(*row) for row in found.categories] + [Listing(*row) for row in found.listings]
        records += [
            EditorLink(odp.language(path, True) or "en", path, kind, target) for kind, path, target in found.links
        ]
    return records
