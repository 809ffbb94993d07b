"""The texts that `classify` is given, as users give them, and its answers."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from io import BufferedIOBase
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, headers_of
from taiyaku.files.grids import DELIMITERS
from taiyaku.files.language_tags import labelled
from taiyaku.files.markup import plain, without_ruby
from taiyaku.files.rows import cell_text, delimited_rows, refuse
from taiyaku.files.streams import BLOCK, open_text
from taiyaku.files.tables import open_tables
from taiyaku.parallel.batching import batched
from taiyaku.progress import log

BATCH_CHARACTERS = 900_000
ITEM_CHARACTERS = 450  # what even a short item counts, since each is measured against many categories
_ROLES = ("title", "text", "lang", "id")
_PLAIN_SUFFIXES = (".txt", ".text")


class Item(NamedTuple):
    id: str
    title: str = ""
    text: str = ""
    lang: str | None = None  # None: told from the text


class Placement(NamedTuple):
    """A place for an item. `status` is confident, doubtful or, with no category, nowhere."""

    id: str
    category: str | None
    category_id: str | None
    confidence: float
    status: str
    why: str


def _item(number: int, cells: Mapping[str, object], place: str) -> Item:
    title, text, lang, name = (cell_text(cells.get(column)) for column in _ROLES)
    if lang and not labelled(lang):
        refuse(place, f"lang is {lang[:20]!r}, not ja or en")
    return Item(name or str(number), without_ruby(plain(title)), without_ruby(plain(text)), labelled(lang))


def as_items(given: Iterable[str | Mapping[str, object]], numbers: Iterator[int] | None = None) -> Iterator[Item]:
    """Texts, or mappings with the keys of a table's columns. One without an id gets its number, from 1."""
    for each, number in zip(given, numbers or count(1), strict=False):
        cells = {"text": each} if isinstance(each, str) else each
        if not isinstance(cells, Mapping) or not cells.keys() & {"title", "text"}:
            raise TaiyakuError(f"item {number} is neither a text nor a mapping with the key title or text")
        yield _item(number, cells, f"item {number}")


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    return batched(items, lambda item: max(len(item.title) + len(item.text), ITEM_CHARACTERS), BATCH_CHARACTERS)


def _columns(named: Mapping[str, str]) -> Columns:
    source = headers_of("source")
    names = {role: source[role] for role in _ROLES} | {"id": source["id"] + source["url"]}
    return Columns(names, [["text"], ["title"]], list(named.items()))


def _is_table(line: str, named: Mapping[str, str]) -> bool:
    headers = [row for each in DELIMITERS for row in delimited_rows([line], each, "the first line")]
    return bool(named or _columns(named).heading(headers)) or line.lstrip().startswith(('{"', "[{"))


def read_file(path: Path, named: Mapping[str, str], name: str = "") -> Iterator[Item]:
    """A table, or a text file with an item on each line."""
    if path.suffix.lower() in _PLAIN_SUFFIXES:
        with open_text(path) as lines:
            if not any(_is_table(line, named) for line in islice(lines, limits.MAX_HEADER_LINE)):
                lines.seek(0)
                yield from _with_words(as_items(lines))
                return
    yield from _read_table(path, named, name or str(path))


def _read_table(path: Path, named: Mapping[str, str], name: str) -> Iterator[Item]:
    numbers, account = count(1), Account()
    with open_tables(path, _columns(named), "items", account, name) as tables:
        for table in tables:
            yield from (_item(next(numbers), row, table.place(line)) for line, row in table.records())
    for line in account.losses():
        log.info(line)


def _with_words(items: Iterable[Item]) -> Iterator[Item]:
    """An empty line is no item, but it has its number."""
    return (item for item in items if item.text.strip())


def read_stream(stream: BufferedIOBase, named: Mapping[str, str]) -> Iterator[list[Item]]:
    """Batches of the UTF-8 lines that have come so far, so that a program can wait for each answer. Or a table."""
    data, numbers = stream.readline(limits.MAX_LINE_BYTES), count(1)
    if _is_table(data.decode("utf-8-sig", "replace"), named):
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "items")).open("wb") as copy:
                copy.write(data)
                shutil.copyfileobj(stream, copy)
            yield from batches(read_file(path, named, "standard input"))
        return
    while data:
        if not data.endswith(b"\n"):
            data += stream.readline(limits.MAX_LINE_BYTES)
        try:
            lines = data.decode("utf-8-sig").removesuffix("\n").split("\n")
        except UnicodeDecodeError:
            raise TaiyakuError("standard input is not UTF-8: give it as a file, with --file") from None
        yield from batches(_with_words(as_items(lines, numbers)))
        data = stream.read1(BLOCK)
