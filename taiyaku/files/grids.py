"""The grids of cells in a file: its sheets, its Markdown tables, its JSON records or its delimited lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, NamedTuple, TypeVar

from taiyaku import limits
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, word_key
from taiyaku.files.rows import (
    MARKDOWN_RULE,
    OnDamage,
    Row,
    cell_text,
    delimited_rows,
    json_as_lines,
    json_records,
    markdown_tables,
    refuse,
)
from taiyaku.files.streams import as_text
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets

T = TypeVar("T")
DELIMITERS = "\t,;|"
_JSON = re.compile(r'(?:\s|(?:#|//|```).*\n)*+(\[\s*\{|\{[ \t]*\n|\{\s*")')


class CellGrid(NamedTuple):
    name: str
    head: list[Row]  # the first rows, which a header is looked for in
    rest: Iterator[Row]
    sheet: str = ""


def _head(items: Iterator[T], text: Callable[[T], str]) -> list[T]:
    """Empty lines and comments do not count, since a mapping file may start with pages of them."""
    head, left = [], limits.MAX_HEADER_LINE
    for item in islice(items, 100 * limits.MAX_HEADER_LINE):
        head.append(item)
        if not (left := left - (text(item).strip()[:1] not in "#")):
            break
    return head


def _grid(name: str, rows: Iterator[Row], sheet: str = "") -> CellGrid:
    return CellGrid(name, _head(rows, lambda row: "".join(row[1])), rows, sheet)


def grids(stream: IO[bytes], name: str, columns: Columns, account: Account, on_damage: OnDamage) -> Iterator[CellGrid]:
    """`columns` show which delimiter a text has."""
    stream.seek(0)
    if stream.read(4) in WORKBOOK_MAGIC:
        for sheet, rows in sheets(stream, name):
            if rows is None:
                account.leave_out("hidden sheets", f"{name}, sheet {sheet}")
            else:
                yield _grid(f"{name}, sheet {sheet}", rows, sheet)
        return
    text = as_text(stream, name)
    head = _head(text, str)
    if start := _JSON.match("".join(line[:100].rstrip() + "\n" for line in head)):
        if start[1].endswith('"') and _is_json_lines(head):
            yield _grid(name, _json_rows(lambda: as_text(stream, name), name, on_damage))
        else:
            lines = json_as_lines("".join(chain(head, text)), name)
            yield _grid(name, _json_rows(lambda: lines, name, on_damage))
    elif name.lower().endswith((".md", ".markdown")) or any(map(MARKDOWN_RULE.fullmatch, head)):
        for number, table in enumerate(markdown_tables(chain(head, text)), 1):
            yield _grid(f"{name}, table {number}", iter(table))
    else:
        delimiter = max(DELIMITERS, key=lambda each: _merit(list(delimited_rows(head, each, name)), columns))
        yield _grid(name, delimited_rows(chain(head, text), delimiter, name))


def _merit(rows: Sequence[Row], columns: Columns) -> tuple[int, int, bool]:
    """How many columns a header names, and then how many rows have one width. One column needs no delimiter."""
    heading = columns.heading(rows)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    even = 0 if heading and len(heading.header) == 1 else max(widths.values(), default=0)
    return len(heading.places) if heading and not heading.is_guessed else 0, even, bool(heading)


def _is_json_lines(head: list[str]) -> bool:
    """One line alone may be a whole document that wraps the records."""
    filled = [line for line in head if line.strip()]
    whole = any(json_records(filled, "", lambda *_: None)) and any(line.startswith("{") for line in filled[1:])
    return whole or not re.search(r":\s*\[\s*(?:\{|$)|,\s*$", filled[0])


def _json_rows(lines: Callable[[], Iterable[str]], name: str, on_damage: OnDamage) -> Iterator[Row]:
    """The header has every key of the file, so the lines are read twice."""
    keys = dict.fromkeys(key for _, record in json_records(lines(), name, lambda *_: None) for key in record)
    header = {word_key(key): key for key in reversed(keys)}
    order = {key: place for place, key in enumerate(dict.fromkeys(map(word_key, keys)))}
    if len(order) > limits.MAX_COLUMNS:
        refuse(name, f"the records have over {limits.MAX_COLUMNS:,} different keys")
    places = {key: order[word_key(key)] for key in keys}
    yield 0, [cell_text(header[key]) for key in order]
    for number, record in json_records(lines(), name, on_damage):
        cells = [""] * len(order)
        for key, value in record.items():
            cells[places[key]] = cell_text(value)
        yield number, cells
