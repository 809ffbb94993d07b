"""Which sources a crawl reads, and with which options. Light, since `status` asks too."""

import hashlib
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from taiyaku import __version__
from taiyaku.db import runs
from taiyaku.db import sources as stored_sources
from taiyaku.db.connection import own_files
from taiyaku.db.sources import StoredSource
from taiyaku.errors import TaiyakuError
from taiyaku.files.urls import public_name
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.progress import log

CURLIE_DOWNLOAD = "https://curlie.org/directory-dl"
# These hold for one command. A source keeps the other options.
ACTIONS = ("add", "replace", "forget", "fetch", "refetch", "delay", "allow_private")


class Order(NamedTuple):
    """A source to read."""

    name: str  # as it is stored
    location: str  # as it was typed, with any password
    options: CrawlOptions
    stamp: str | None
    is_named: bool = True  # in this command
    replaced_lang: str | None = None


def is_remote(source: str) -> bool:
    return "://" in source or (source == "curlie" and not Path(source).exists())


def source_name(source: str) -> str:
    if is_remote(source):
        return public_name(source) if "://" in source else CURLIE_DOWNLOAD
    return str(Path(source).resolve()).encode(errors="replace").decode()


def kept_options(options: CrawlOptions) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if name not in ACTIONS}


def restored(values: Mapping[str, Any]) -> CrawlOptions:
    """From JSON, which has lists for tuples."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value

    return CrawlOptions(**{name: frozen(value) for name, value in values.items()})


def _stamp(db: sqlite3.Connection, source: str) -> str | None:
    """Changes with a source's files. None for a URL, a pipe, or what is not there."""
    from taiyaku.files.archives import files_in

    path = Path(source)
    if is_remote(source) or not (path.is_dir() or path.is_file()):
        return None
    state: list[object] = [__version__]
    path, ours = path.resolve(), own_files(db)
    for file in files_in(path) if path.is_dir() else [path]:
        if file not in ours:
            status = file.stat()
            state.append((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(repr(state).encode()).hexdigest()


def _order(db: sqlite3.Connection, location: str, stored: StoredSource | None, options: CrawlOptions) -> Order:
    given = {name: value for name, value in options.given().items() if name not in ACTIONS}
    kept = restored((stored and stored.options) or {})
    return Order(source_name(location), location, restored(kept_options(kept.changed(**given))), _stamp(db, location))


def named(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions) -> list[Order]:
    """Each of `sources`, with the options that it was last read with but for those that are given."""
    for source in sources:
        if not is_remote(source) and not Path(source).exists():
            raise TaiyakuError(f"{source} does not exist")
    stored = stored_sources.read(db)
    by_name = {source_name(source): source for source in sources}
    return [_order(db, source, stored.get(name), options) for name, source in by_name.items()]


def forgotten(db: sqlite3.Connection, options: CrawlOptions) -> list[str]:
    """The names of the sources that are to go."""
    stored = stored_sources.read(db)
    names = [source if source in stored else source_name(source) for source in map(str, options.forget)]
    for name in names:
        if name not in stored:
            raise TaiyakuError(f"--forget: {name} is not a source of this database; `taiyaku status` lists them")
    return names


def under_way(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions) -> dict[str, Any]:
    """A note of a crawl that begins. A database never makes a run send anything, so it leaves out what fetches."""
    given = {
        name: value for name, value in options.given().items() if name in ("add", "replace") or name not in ACTIONS
    }
    return {
        "sources": [source_name(source) for source in sources],
        "options": given | {"forget": forgotten(db, options)},
    }


def resumed(
    db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions
) -> tuple[Sequence[str], CrawlOptions]:
    """With those of a crawl that was cut off, unless this is a crawl of other sources."""
    note = runs.asked(db).get("crawl")
    if not note or (sources and set(map(source_name, sources)) != set(note["sources"])):
        return sources, options
    if not sources and (lost := [name for name in note["sources"] if is_remote(name) or not Path(name).exists()]):
        log.warning("A crawl of %s was cut off. Give its command again to go on with it.", lost[0])
        return sources, options
    overruled = ("add", "replace") if options.add or options.replace else ()
    earlier = {name: value for name, value in note["options"].items() if name not in overruled}
    return sources or note["sources"], restored(earlier | options.given())


def _is_current(order: Order, stored: StoredSource | None) -> bool:
    return bool(
        stored
        and order.stamp
        and (order.stamp, order.replaced_lang) == (stored.stamp, stored.replaced_lang)
        and order.options == restored(stored.options or {})
    )


def source_states(db: sqlite3.Connection) -> dict[str, str]:
    """Whether each source is current, changed or missing, or else is read only when it is named."""

    def state(source: StoredSource) -> str:
        if not source.stamp:
            return "unchecked"
        stamp = _stamp(db, source.name)
        return "missing" if not stamp else "current" if stamp == source.stamp else "changed"

    return {name: state(source) for name, source in stored_sources.read(db).items()}


def orders(db: sqlite3.Connection, sources: Sequence[str], options: CrawlOptions, refresh: bool) -> list[Order]:
    """What to read of `sources` and, with `refresh`, of the stored ones, which get `options` if none is named."""
    stored, wanted, leaving = stored_sources.read(db), named(db, sources, options), forgotten(db, options)
    if options.replace and not sources:
        raise TaiyakuError("--replace needs a SOURCE to put in the place of the others")
    names = {order.name for order in wanted}
    if both := names.intersection(leaving):
        raise TaiyakuError(f"{min(both)} is to be both read and forgotten")
    others = [source for name, source in stored.items() if name not in names and name not in leaving]
    if all(_is_current(order, stored.get(order.name)) for order in wanted) and not (options.replace and others):
        wanted = []
    if refresh and not options.replace:
        wanted += _refreshed(db, others, CrawlOptions() if sources else options)
    return wanted


def _refreshed(db: sqlite3.Connection, stored: list[StoredSource], options: CrawlOptions) -> list[Order]:
    """The files that changed, with those that were read with them: a dump's listings need its categories' file."""
    found = []
    for source in stored:
        order = _order(db, source.name, source, options)._replace(is_named=False, replaced_lang=source.replaced_lang)
        if source.stamp and order.stamp:
            found.append((order, source))
            continue
        kept = restored(source.options or {})
        if order.options != kept:
            refusal = f"{source.name} is read only when you name it, so give it with these options"
            if replace(order.options, encoding=kept.encoding, columns=kept.columns) != kept:
                raise TaiyakuError(refusal)
            log.warning("%s if they are meant for it", refusal)  # and not for a glossary
        if source.stamp:
            log.warning("%s is missing. What it brought stays, until you give --forget.", source.name)
    batches = {source.batch for order, source in found if not _is_current(order, source)}
    return [order for order, source in found if source.batch in batches]
