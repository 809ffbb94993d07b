"""Rows of cells from delimited text, JSON Lines and workbooks. tables.py finds the columns in them."""

import csv
import json
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import IO

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.streams import zip_members

Row = tuple[int, list[str]]  # the line where it starts, and its cells
OnDamage = Callable[[str, str], None]  # called with the place and the cause, for a record that is then skipped

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
csv.field_size_limit(limits.MAX_LINE_BYTES)


def refuse(place: str, cause: str) -> None:
    raise TaiyakuError(f"{place}: {cause}")


def delimited_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """Cells quoted as `csv` does. A quote that is never closed properly is plain text, and swallows no rows."""
    numbered = enumerate(lines, 1)
    waiting: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    reread = 0

    def record() -> Iterator[str]:
        yield line
        while following := waiting.popleft() if waiting else next(numbered, None):
            taken.append(following)
            yield following[1]

    for first in numbered:
        waiting.append(first)
        while waiting:
            number, line = waiting.popleft()
            if '"' in line:
                try:
                    cells = next(csv.reader(record(), delimiter=delimiter, strict=True, skipinitialspace=True))
                except csv.Error:
                    cells = line.split(delimiter)
                    waiting.extendleft(reversed(taken))
                    reread += len(taken)
                    if reread > limits.MAX_REREAD_LINES:
                        refuse(f"{name}, line {number}", "too many quotes are never closed")
                taken.clear()
                yield number, cells
            else:
                yield number, line.split(delimiter)


def cell_text(value: object) -> str:
    """A spreadsheet or JSON value as a CSV file would hold it. A list is the steps of a path."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return " > ".join(str(step) for step in value)
    return str(value).encode("utf-8", "surrogatepass").decode("utf-8", "ignore")  # JSON allows lone surrogates


def json_records(text: Iterable[str], name: str, on_damage: OnDamage) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(text, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield number, record
        else:
            on_damage(f"{name}, line {number}", "not a JSON object")


def sheets(stream: IO[bytes], name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet of an xlsx, xls or ods workbook."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(stream):
            zip_members(zipfile.ZipFile(stream), name, stream.seek(0, 2))
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                yield about.name, enumerate(([cell_text(cell) for cell in row] for row in rows), 1)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TaiyakuError(f"{name} is not a readable workbook: {error}") from error
