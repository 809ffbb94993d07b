"""When a crawl removes an earlier source: on the user's word, or where a new source is that one under another name."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from taiyaku.conventions import LANGUAGES
from taiyaku.db import sources
from taiyaku.db.overlap import as_edition
from taiyaku.db.sources import Side, StoredSource
from taiyaku.errors import TaiyakuError
from taiyaku.files.urls import without_credentials
from taiyaku.pipeline.settings import CrawlOptions


class UnclearEditionError(TaiyakuError):
    """A new source may be meant to replace a stored one, or to join it."""


def forget(db: sqlite3.Connection, names: Sequence[str]) -> list[str]:
    """Returns what to tell the user."""
    stored = sources.read(db)
    if names:
        sources.drop(db, [(stored[name].id, lang) for name in names for lang in LANGUAGES])
    return [f"Removed what was crawled from {name}" for name in names]


def make_way(
    db: sqlite3.Connection,
    named: Sequence[str],
    earlier: Mapping[str, StoredSource],
    langs: Collection[str],
    options: CrawlOptions,
) -> list[str]:
    """Remove what the `named` sources, which are stored by now, take the place of. Returns what to tell the user."""
    others = {source.id: name for name, source in earlier.items() if name not in named}
    sides = [side for side in sources.sides(db) if side[0] in others and side[1] in langs] if others else []
    new = {name: source.id for name, source in sources.read(db).items() if name not in earlier}
    dropped = sides if options.replace else []
    if new and not (options.replace or options.add):
        dropped = list(_superseded(db, sides, others, new))
    sources.drop(db, dropped)
    left = {source.id for source in sources.read(db).values()}
    why = "" if options.replace else ", of which this is a later edition"
    notes = [
        f"Replaced {f'the {LANGUAGES[lang]} side of ' * (source in left)}{others[source]}{why}"
        for source, lang in dropped
    ]
    if staying := list(
        dict.fromkeys(others[source] for source, lang in sides if new and (source, lang) not in dropped)
    ):
        more = f" and {len(staying) - 1:,} more" * (len(staying) > 1)
        notes.append(f"Kept what was crawled from {staying[0]}{more}; --forget SOURCE removes a source")
    return list(dict.fromkeys(notes))


def _superseded(
    db: sqlite3.Connection, sides: list[Side], names: Mapping[int, str], new: Mapping[str, int]
) -> Iterator[Side]:
    """A later edition replaces a source that is gone, or that loses nothing by it. Otherwise the user has to say."""
    for source in dict.fromkeys(source for source, _ in sides):
        name, langs = names[source], [lang for each, lang in sides if each == source]
        editions = {lang: found for lang in langs if (found := as_edition(db, source, new.values(), lang))}
        if not _has_moved(name, new):
            listings, categories = (sum(found[place] for found in editions.values()) for place in (0, 1))
            if listings or categories:
                raise UnclearEditionError(
                    f"{next(iter(new))} looks like a later edition of {name}, but lacks {listings:,} of its listings "
                    f"and {categories:,} of its categories: give --forget {name} to replace that, or --add to keep both"
                )
            if all(sources.is_shared(db, (source, lang), new.values()) for lang in editions):
                continue  # nothing of it is outdated
        yield from ((source, lang) for lang in editions)


def _has_moved(name: str, new: Collection[str]) -> bool:
    """Whether a file is no longer there, or a URL has come again with another token."""
    if "://" in name:
        return without_credentials(name) in map(without_credentials, new)
    return not Path(name).exists()
