"""The crawl stage: sources in, categories and documents out. Readers are imported only when there is work."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from taiyaku.db import pages
from taiyaku.db.connection import transaction
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import decoding
from taiyaku.progress import log, track

if TYPE_CHECKING:
    from taiyaku.directories.sources.records import Part, Reading
    from taiyaku.directories.sources.subtrees import Subtrees
    from taiyaku.directories.sources.web.walk import Walk


@dataclass(frozen=True)
class CrawlOptions:
    only_ja: tuple[str, ...] = ()  # subtrees; none means all
    only_en: tuple[str, ...] = ()
    adult: bool = False
    lang: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # our name and the user's
    add: bool = False
    fetch: bool = False
    refetch: bool = False
    delay: float = 1.0
    allow_private: bool = False
    encoding: str | None = None  # of the files that are not Unicode


def _is_remote(source: str) -> bool:
    return "://" in source or (source == "curlie" and not Path(source).exists())


def fingerprint(sources: Sequence[str], options: CrawlOptions) -> str | None:
    """Changes when a crawl would give another result. None where only crawling can tell."""
    from taiyaku.files.archives import files_in

    if options.fetch or options.refetch or any(map(_is_remote, sources)):
        return None
    state: list[object] = [options]
    for path in map(Path, sources):
        if not (path.is_dir() or path.is_file()):
            return None
        for file in files_in(path) if path.is_dir() else [path]:
            status = file.stat()
            state.append((str(file.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(repr(state).encode()).hexdigest()


def crawl(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions) -> dict[str, object]:
    """Read `sources` into the database, all or nothing, and then fetch the listed sites if that is asked for."""
    from taiyaku.directories.sources.formats import read_paths
    from taiyaku.directories.sources.records import Reading
    from taiyaku.directories.sources.subtrees import Subtrees

    for source in sources:
        if not _is_remote(source) and not Path(source).exists():
            raise TaiyakuError(f"{source} does not exist")
    subtrees = Subtrees({"ja": options.only_ja, "en": options.only_en})
    reading = Reading(options.lang, options.columns, options.adult, subtrees.on_the_way)
    found = [_locate(source, options, subtrees) for source in dict.fromkeys(sources)]
    files = [each for each in found if isinstance(each, tuple)]
    walks = [each for each in found if not isinstance(each, tuple)]
    parts = chain(read_paths(files, reading), ((walk.source, walk.records(reading)) for walk in walks))
    with decoding(options.encoding) as encodings, transaction(db):
        replaced = _store(db, parts, subtrees, options.add, reading)
        for walk in walks:
            pages.save(db, [(url, None, None, error.reason, error.retry) for url, error in walk.failures.items()])
    for walk in walks:
        walk.finish()
    summary = _report(db, reading, replaced)
    if encodings:
        summary["read as"] = " and ".join(sorted(set(encodings.values())))
    if options.fetch or options.refetch:
        from taiyaku.pipeline.stages.fetching import fetch_listed_sites

        summary |= fetch_listed_sites(db, options.delay, options.allow_private, options.refetch)
    return summary


def _locate(source: str, options: CrawlOptions, subtrees: "Subtrees") -> "tuple[Path, str] | Walk":
    """A source as a file with its name, or as a finished walk."""
    if not _is_remote(source):
        return Path(source), source
    from taiyaku.pipeline.stages.fetching import fetch_source

    return fetch_source(
        source, options.delay, options.allow_private, lambda path: subtrees.leads_to(path, options.adult)
    )


def _report(db: sqlite3.Connection, reading: "Reading", replaced: list[str]) -> dict[str, object]:
    from taiyaku.db import collection

    notes = reading.lines()
    notes += [f"Replaced what was crawled from {name}; --add keeps earlier sources" for name in replaced]
    for note in notes:
        log.warning(note)
    summary: dict[str, object] = {}
    synonyms = collection.synonym_counts(db)
    for lang, (categories, documents) in collection.sizes(db).items():
        summary |= {f"{lang} categories": categories, f"{lang} documents": documents}
        if lang in synonyms:
            summary[f"{lang} synonyms"] = synonyms[lang]
    if reading.damage.count:
        summary["damaged records"] = reading.damage.count
    return summary


def _store(
    db: sqlite3.Connection, parts: Iterator["Part"], subtrees: "Subtrees", add: bool, reading: "Reading"
) -> list[str]:
    from taiyaku.db import collection
    from taiyaku.directories.sources import odp
    from taiyaku.directories.sources.records import Category, Listing, Synonym
    from taiyaku.directories.sources.vocabularies.sides import vocabulary_parts
    from taiyaku.files.markup import without_ruby

    writer = collection.CollectionWriter(db, add, odp.JAPANESE_ROOTS)

    def all_parts() -> Iterator["Part"]:
        yield from parts
        yield from vocabulary_parts(reading, writer.languages(), writer.earlier_sources(), add)

    for source, records in all_parts():
        writer.begin_source(*source)
        for record in track(subtrees.select(records), f"Reading {Path(source.name).name}", unit="records"):
            if isinstance(record, Listing):
                lang, path, url, title, text, structure = record
                writer.listing(lang, path, url, without_ruby(title), without_ruby(text), structure)
            elif isinstance(record, Category):
                writer.category(*record)
            elif isinstance(record, Synonym):
                writer.listing(record.lang, record.path, record.url, record.text, "", is_synonym=True)
            else:
                writer.link(record.kind, record.path, record.target)
    subtrees.check_all_found()
    if not writer.languages():
        causes = reading.damage.first[:1] + [f"left out {what}" for what in +reading.left_out]
        raise TaiyakuError("the sources hold nothing in Japanese or English" + (f" ({causes[0]})" if causes else ""))
    return writer.finish(odp.index_steps, odp.FORMATS)
