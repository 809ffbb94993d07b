"""Tables as users save them: TSV, CSV, JSON Lines or a workbook, with the header found by its column names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.rows import (
    OnDamage,
    Row,
    cell_text,
    delimited_rows,
    json_array_as_lines,
    json_records,
    refuse,
    refuse_huge,
)
from taiyaku.files.streams import as_text, open_binary
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets

if TYPE_CHECKING:
    import numpy as np

DELIMITERS = "\t,;|"
_JSON_LINES = re.compile(r'(?:\s|(?:#|//).*\n)*\{\s*"')
_NOT_IN_NAME = re.compile(r"[\s_\-\ufeff]+")


class MissingColumnsError(TaiyakuError):
    """The file is not a table with the required columns."""


def column_key(name: str) -> str:
    return _NOT_IN_NAME.sub("", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # in place of a column's own name, best first

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each column that `header` has."""
        keys = [column_key(cell[:200]) for cell in header[: limits.MAX_COLUMNS]]
        found = {}
        for name in self.names:
            for alias in map(column_key, self.aliases.get(name, [name])):
                if alias in keys:
                    found[name] = keys.index(alias)
                    break
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        found = self.locate(header)
        return [name for name in self.required if name not in found]


class Table(NamedTuple):
    """A file or one sheet of it."""

    name: str
    header: list[str]
    rows: Iterator[Row]  # those below the header
    keys: Sequence[str] = ()  # of the first records of JSON, whose `header` is all the wanted columns


def find_tables(stream: IO[bytes], name: str, columns: Columns, on_damage: OnDamage = refuse) -> Iterator[Table]:
    """The table in a text file, or every sheet of a workbook that has the required columns."""
    stream.seek(0)
    seen: list[list[str]] = []  # rows that were not the header

    def header_in(rows: Iterator[Row]) -> list[str] | None:
        for _, cells in islice(rows, limits.MAX_HEADER_LINE):
            if not columns.missing(cells):
                return cells
            seen.append(cells[: limits.MAX_COLUMNS])
        return None

    if stream.read(4) in WORKBOOK_MAGIC:
        found = False
        for sheet, rows in sheets(stream, name):
            if header := header_in(rows):
                found = True
                yield Table(f"{name}, sheet {sheet}", header, rows)
        if found:
            return
    else:
        text: Iterator[str] = as_text(stream, name)
        head = list(islice(text, limits.MAX_HEADER_LINE))
        if re.match(r"\s*\[\s*\{", "".join(line[:100] for line in head)):
            text = iter(json_array_as_lines("".join(chain(head, text)), name))
            head = list(islice(text, limits.MAX_HEADER_LINE))
        if _JSON_LINES.match("\n".join(line[:100] for line in head)):
            keys = [key for _, record in json_records(head, name, lambda *_: None) for key in record]
            if header_in(iter([(0, list(dict.fromkeys(keys)))])):
                yield Table(name, columns.names, _json_rows(chain(head, text), name, columns, on_damage), keys)
                return
        else:
            headers = {each: header_in(delimited_rows(head, each, name)) for each in DELIMITERS}
            delimiter = max(DELIMITERS, key=lambda each: len(columns.locate(headers[each] or [])))
            rows = delimited_rows(chain(head, text), delimiter, name)
            if headers[delimiter] and (header := header_in(rows)):
                yield Table(name, header, rows)
                return
    raise _missing_columns(name, columns, seen)


def _json_rows(lines: Iterator[str], name: str, columns: Columns, on_damage: OnDamage) -> Iterator[Row]:
    keys: list[str] = []
    sources: list[str | None] = []
    for number, record in json_records(lines, name, on_damage):
        if list(record) != keys or not sources:
            keys = list(record)
            found = columns.locate(keys)
            sources = [keys[found[column]] if column in found else None for column in columns.names]
        yield number, ["" if key is None else cell_text(record[key]) for key in sources]


def _missing_columns(name: str, columns: Columns, seen: list[list[str]]) -> MissingColumnsError:
    seen = [[cell.strip() for cell in cells if cell.strip()] for cells in seen]
    if not any(seen):
        return MissingColumnsError(f"{name} is empty")
    nearest = max(seen[:1] + seen, key=lambda cells: (len(columns.locate(cells)), min(len(cells), 2)))
    wanted = " or ".join(columns.aliases.get(column, [column])[0] for column in columns.missing(nearest))
    shown = "".join(filter(str.isprintable, ", ".join(nearest)[:100]))
    return MissingColumnsError(f"{name} has no column named {wanted}; its header seems to be: {shown}")


def records(table: Table, columns: Columns, on_damage: OnDamage = refuse) -> Iterator[Row]:
    """The cells of `columns.names` in each row, stripped. Empty rows and repeats of the header are left out."""
    width, found = len(table.header), columns.locate(table.header)
    positions = [found.get(name, width) for name in columns.names]
    for number, cells in table.rows:
        whole = "".join(cells)
        if not whole or whole.isspace() or cells == table.header:
            continue
        if len(whole) > limits.MAX_FIELD_CHARS:
            refuse_huge(f"{table.name}, line {number}")
        if len(cells) > width and "".join(cells[width:]).strip():
            on_damage(f"{table.name}, line {number}", f"{len(cells)} cells where the header has {width}")
        else:
            cells += [""] * (width + 1 - len(cells))
            yield number, [cells[position].strip() for position in positions]


def read_table(
    path: Path | str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and cells by column name. A missing cell or optional column is ""."""
    columns = Columns(required, optional, aliases or {})
    names = columns.names
    with open_binary(path) as stream:
        for table in find_tables(stream, str(path), columns):
            for number, cells in records(table, columns):
                yield number, dict(zip(names, cells, strict=True))


class Coded(NamedTuple):
    vocabulary: dict[str, list[str]]  # of each text column, in order of first appearance
    codes: "dict[str, np.ndarray]"  # int32, into the column's vocabulary
    numbers: "dict[str, np.ndarray]"  # float64, finite
    lines: "np.ndarray"  # each row's line number, for messages


def read_coded(
    path: Path | str, text: Sequence[str], numbers: Sequence[str] = (), defaults: Mapping[str, float] | None = None
) -> Coded:
    """A long table as arrays. No cell may be empty, except in a column of numbers that has one of the `defaults`."""
    import numpy as np

    defaults = defaults or {}
    columns = Columns([*text, *(name for name in numbers if name not in defaults)], list(defaults))
    seen: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in columns.names}
    parts = {name: [np.zeros(0, np.int32)] for name in columns.names}
    line_parts = [np.zeros(0, np.int64)]
    with open_binary(path) as stream:
        for table in find_tables(stream, str(path), columns):
            rows = records(table, columns)
            while batch := list(islice(rows, 512)):
                line_numbers, cells = zip(*batch, strict=True)
                line_parts.append(np.array(line_numbers))
                for name, values in zip(columns.names, zip(*cells, strict=True), strict=True):
                    parts[name].append(np.fromiter(map(seen[name].__getitem__, values), np.int32, len(values)))
    lines = np.concatenate(line_parts)
    codes = {name: np.concatenate(parts[name]) for name in columns.names}

    def fail(name: str, value: str, cause: str) -> None:
        refuse(f"{path}, line {lines[np.argmax(codes[name] == seen[name][value])]}", f"{name} {cause}")

    for name in columns.required:
        if "" in seen[name]:
            fail(name, "", "is empty")
    parsed = {}
    for name in numbers:
        amounts = np.array([_number(value) if value else defaults[name] for value in seen[name]], np.float64)
        for value, sound in zip(seen[name], np.isfinite(amounts), strict=True):
            if not sound:
                fail(name, value, f"is {value[:40]!r}, not a plain number such as 1234.5")
        parsed[name] = amounts[codes[name]]
    return Coded({name: list(seen[name]) for name in text}, {name: codes[name] for name in text}, parsed, lines)


def _number(text: str) -> float:
    """NaN for anything doubtful: 1,234 is a different number in London and in Berlin, but 0,5 is not."""
    if not re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        with suppress(ValueError):
            return float(unicodedata.normalize("NFKC", text).replace(",", "."))
    return float("nan")
