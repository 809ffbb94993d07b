"""The rows of xlsx, xls and ods workbooks."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.rows import Row, cell_text
from taiyaku.files.streams import BLOCK, reading, zip_members

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,9})(\d{1,19})"[^<>/]{0,200}>')


def _check_extent(stream: IO[bytes], name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    with reading(name), zipfile.ZipFile(stream) as archive:
        for info in zip_members(archive, name, stream.seek(0, 2)):
            if "worksheets/" not in info.filename:
                continue
            height = width = 0
            with archive.open(info) as sheet:
                block = b""
                while more := sheet.read(BLOCK):
                    block = block[-256:] + more
                    if cells := _FILLED_CELL.findall(block):
                        height = max(height, *(int(row) for _, row in cells))
                        width = max(width, *map(_column_number, {column for column, _ in cells}))
            if height * width > limits.MAX_SHEET_CELLS:
                raise TaiyakuError(f"{name} has a sheet of {height:,} rows by {width:,} columns; save it as CSV")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: "CalamineSheet", merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> Iterator[Row]:
    """A cell that is merged downwards, as a category often is, counts for each of its rows."""
    starting: dict[int, dict[int, int]] = defaultdict(dict)  # by row and column: the last row
    for (top, column), (bottom, _) in merged:
        starting[top][column] = bottom
    carried: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(sheet.to_python(skip_empty_area=False)):
        cells = [cell_text(cell) for cell in row]
        for column, (bottom, text) in carried.items():
            if number <= bottom:
                cells[column] = text
        carried |= {
            column: (last, cells[column]) for column, last in starting.pop(number, {}).items() if column < len(cells)
        }
        yield number + 1, cells


def sheets(stream: IO[bytes], name: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

    stream.seek(0)
    if stream.read(4) == WORKBOOK_MAGIC[0]:
        _check_extent(stream, name)
    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                try:
                    merged = sheet.merged_cell_ranges
                except MergedCellsNotSupported:
                    merged = []
                yield about.name, _rows(sheet, merged)
    except (CalamineError, OSError) as error:
        raise TaiyakuError(f"{name} is not a readable workbook: {error}") from error
