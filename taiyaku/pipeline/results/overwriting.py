"""The files that an export must not replace: the database's own inputs, and sheets with a reviewer's work."""

import os
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from taiyaku.db import sources
from taiyaku.db.connection import own_files
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, headers_of
from taiyaku.files.formats.tabular import REVIEW_COLUMNS
from taiyaku.files.streams import open_binary
from taiyaku.files.tables import MissingColumnsError, find_tables
from taiyaku.pipeline.results.sheets import holds_unsaved_work
from taiyaku.pipeline.settings import option_name
from taiyaku.pipeline.stages import plan

_DATABASE_MAGIC = b"SQLite format 3\0"
_GZIP_MAGIC = b"\x1f\x8b"
SAME_EXPORT = 0.8  # the share of an export's columns that a sheet made from it still has


def check_target(db: sqlite3.Connection, target: Path, columns: Collection[str]) -> None:
    """`columns` are those that the export will write."""
    place = target.resolve()
    for path, what in _inputs(db):
        if place == path or (place.exists() and path.exists() and place.samefile(path)):
            raise TaiyakuError(f"{target} is {what}, and an export would replace it: name another file")
        if place.is_relative_to(path):
            raise TaiyakuError(f"{target} is inside {path}, {what}, and would be crawled: name a place outside it")
    if not target.is_file():
        return
    with target.open("rb") as stream:
        head = stream.read(len(_DATABASE_MAGIC))
    if head == _DATABASE_MAGIC:
        raise TaiyakuError(f"{target} is a database, and an export would replace it: name another file")
    # An export takes the file's place, which the file's own permissions would not prevent.
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise TaiyakuError(f"{target} is read-only: name another file")
    if head and not head.startswith((b"<", _GZIP_MAGIC)):
        _check_sheet(db, target, columns)


def _inputs(db: sqlite3.Connection) -> Iterator[tuple[Path, str]]:
    yield from ((file, "a database, or its log or lock") for file in own_files(db))
    yield from ((Path(name), "a source of the database") for name in sources.read(db) if Path(name).is_absolute())
    for settings in (plan.last_settings(db), plan.asked_settings(db)):
        for name in plan.FILE_SETTINGS:
            yield from ((path, f"in use as --{option_name(name)}") for path in getattr(settings, name))


def _check_sheet(db: sqlite3.Connection, target: Path, columns: Collection[str]) -> None:
    try:
        added = _additions(target, columns)
        is_unsaved = holds_unsaved_work(db, target)
    except MissingColumnsError:
        return
    except TaiyakuError as error:
        raise TaiyakuError(
            f"{target} may hold a reviewer's work, so name another file or delete it ({error})"
        ) from None
    if is_unsaved:
        raise TaiyakuError(
            f"{target} holds decisions that the database lacks: run `taiyaku review --import {target}` first, "
            "or name another file"
        )
    if added:
        raise TaiyakuError(f"{target} has {added[0]}, which an export would lose: name another file, or delete it")


def _additions(path: Path, columns: Collection[str]) -> list[str]:
    """The filled columns and the sheets that someone has added to a table of pairs."""
    pairs, account, added = Columns(headers_of("decisions"), [["ja", "en"]]), Account(), []
    with open_binary(path) as stream:
        for table in find_tables(stream, str(path), pairs, account):
            filled = {table.header[place] for _, cells in table.rows() for place, cell in enumerate(cells) if cell}
            is_export = not {"confidence", "decided_at"}.isdisjoint(table.header)
            if not is_export or len(set(columns).intersection(table.header)) >= SAME_EXPORT * len(columns):
                added += [f"the column {name!r}" for name in sorted(filled.difference(columns, REVIEW_COLUMNS))]
    sheets = [name for what, names in account.examples.items() if "sheets" in what for name in names]
    return added + [f"the {name.removeprefix(f'{path}, ')}" for name in sheets if not name.endswith(", sheet credits")]
