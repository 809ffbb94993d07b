"""Rows of cells from delimited text, JSON Lines and workbooks. tables.py finds the columns in them."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import tee

from taiyaku import limits
from taiyaku.errors import TaiyakuError

Row = tuple[int, list[str]]  # the line where it starts, and its cells
OnDamage = Callable[[str, str], None]  # called with the place and the cause, for a record that is then skipped

csv.field_size_limit(limits.MAX_LINE_BYTES)


def refuse(place: str, cause: str) -> None:
    raise TaiyakuError(f"{place}: {cause}")


def refuse_huge(place: str) -> None:
    refuse(place, f"the record has over {limits.MAX_FIELD_CHARS:,} characters")


def delimited_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """Cells quoted as `csv` does. A quote that is never closed properly is plain text, and swallows no rows."""
    number, reread = 1, 0
    while True:
        lines, unread = tee(lines)
        reader, first = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True), number
        with suppress(csv.Error):
            for cells in reader:
                yield number, cells or [""]
                while number < first + reader.line_num:
                    next(unread)
                    number += 1
            return
        yield number, next(csv.reader(unread, delimiter=delimiter, quoting=csv.QUOTE_NONE))
        lines, number, reread = unread, number + 1, reread + first + reader.line_num - number - 1
        if reread > limits.MAX_REREAD_LINES:
            refuse(f"{name}, line {number - 1}", "too many quotes are never closed")


def cell_text(value: object) -> str:
    """A spreadsheet or JSON value as a CSV file would hold it. A list is the steps of a path."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        value = " > ".join(map(str, value))
    return str(value).encode("utf-8", "surrogatepass").decode("utf-8", "ignore")  # JSON allows lone surrogates


def json_array_as_lines(text: str, name: str) -> list[str]:
    try:
        return [json.dumps(record) for record in json.loads(text, strict=False)]
    except (ValueError, RecursionError) as error:
        raise TaiyakuError(f"{name} is damaged JSON: {error}") from None


def json_records(text: Iterable[str], name: str, on_damage: OnDamage) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(text, 1):
        line = line.strip().removesuffix(",")
        if not line or line.startswith(("#", "//")):
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield number, record
        else:
            on_damage(f"{name}, line {number}", "not a JSON object")
