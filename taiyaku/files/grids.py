"""The grids of cells in a file: its sheets, its Markdown tables, its JSON records or its delimited lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import IO

from taiyaku import limits
from taiyaku.files import rows
from taiyaku.files.account import Account
from taiyaku.files.columns import word_key
from taiyaku.files.rows import OnDamage, Row
from taiyaku.files.streams import as_text
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets

DELIMITERS = "\t,;|"
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class CellGrid:
    """`rows` reads it from the top, as often as it is called. A header is looked for in `head`."""

    def __init__(self, name: str, rows: Callable[[], Iterable[Row]], sheet: str = "") -> None:
        self.name, self.rows, self.sheet = name, rows, sheet
        self.head: list[Row] = []
        left = limits.MAX_HEADER_LINE
        # Empty lines and comments do not count, since a mapping file may start with pages of them.
        for line, cells in islice(rows(), 100 * limits.MAX_HEADER_LINE):
            self.head.append((line, cells))
            left -= "".join(cells).strip()[:1] not in ("", "#")
            if not left:
                break


def grids(stream: IO[bytes], name: str, account: Account, on_damage: OnDamage) -> list[CellGrid]:
    """Delimited text gives a grid of one name for each delimiter, since only a header can show which is right."""
    stream.seek(0)
    if stream.read(4) in WORKBOOK_MAGIC:
        visible = sheets(stream, name, account)
        return [CellGrid(f"{name}, sheet {sheet}", partial(iter, cells), sheet) for sheet, cells in visible]
    text = as_text(stream, name)

    def lines() -> IO[str]:
        text.seek(0)
        return text

    def delimited(delimiter: str) -> Iterator[Row]:
        return rows.delimited_rows(lines(), delimiter, name)

    head = list(islice(text, limits.MAX_HEADER_LINE))
    if _JSON.match(start := rows.NO_JSON.sub("", "".join(head))):
        if _is_json_lines(start):
            return [_json_grid(lambda: rows.json_line_values(lines()), name, on_damage)]
        return [_json_grid(partial(iter, rows.json_array_values(lines().read(), name)), name, on_damage)]
    if name.lower().endswith((".md", ".markdown")) or any(map(rows.MARKDOWN_RULE.fullmatch, head)):
        tables = enumerate(rows.markdown_tables(lines()), 1)
        return [CellGrid(f"{name}, table {number}", partial(iter, table)) for number, table in tables]
    return [CellGrid(name, partial(delimited, delimiter)) for delimiter in DELIMITERS]


def _is_json_lines(start: str) -> bool:
    """In a whole document, only the first line starts with a brace."""
    return start.lstrip().startswith("{") and len(re.findall(r"^\ufeff?\{", start, re.MULTILINE)) > 1


def _json_grid(values: Callable[[], Iterable[tuple[int, object]]], name: str, on_damage: OnDamage) -> CellGrid:
    """Its header has every key of the file, in the first of its spellings."""
    keys = dict.fromkeys(key for _, record in rows.json_records(values(), name, on_damage) for key in record)
    if len(keys) > limits.MAX_COLUMNS:
        rows.refuse(name, f"the records have over {limits.MAX_COLUMNS:,} different keys")
    spellings: dict[str, str] = {}
    columns = {key: spellings.setdefault(word_key(key), key) for key in keys}

    def cells() -> Iterator[Row]:
        yield 0, list(map(rows.cell_text, spellings.values()))
        for number, record in rows.json_records(values(), name, rows.ignore):
            by_column = {columns[key]: value for key, value in record.items()}
            yield number, [rows.cell_text(by_column.get(column)) for column in spellings.values()]

    return CellGrid(name, cells)
