"""The rows of xlsx, xls and ods workbooks, as their sheets show them."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import StringIO
from pathlib import PurePosixPath
from typing import IO

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.rows import Row, cell_text
from taiyaku.files.streams import BLOCK, as_text, reading, zip_members
from taiyaku.files.xml_records import Element, xml_records

_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
WORKBOOK_MAGIC = (b"PK\x03\x04", _XLS_MAGIC)
Formats = dict[tuple[int, int], str]  # of the cells that show a number with added zeros, by row and column from 0
Sheet = tuple[str, list[Row] | None]  # a hidden one has no rows

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,9})(\d{1,19})"(?:[^<>/]{0,100}? s="(\d{1,9})")?[^<>/]{0,200}>')
_CODE_FORMAT = re.compile(r"0[0-]*(?:\.0+)?")  # such as 0000, 000-0000 or 0.00


def sheets(stream: IO[bytes], name: str, account: Account) -> Iterator[tuple[str, list[Row]]]:
    """The name and rows of each visible sheet. A cell that is merged downwards counts for each of its rows."""
    for sheet, rows in _all_sheets(stream, name):
        if rows is None:
            account.leave_out("hidden sheets", f"{name}, sheet {sheet}")
        else:
            yield sheet, rows


def _all_sheets(stream: IO[bytes], name: str) -> list[Sheet]:
    stream.seek(0)
    if stream.read(4) == _XLS_MAGIC:
        return _excel_sheets(stream, name, _xls_formats(stream, name))
    with reading(name), zipfile.ZipFile(stream) as archive:
        parts = {info.filename for info in zip_members(archive, name, stream.seek(0, 2))}
        if "content.xml" in parts:
            return list(_ods_sheets(archive, name))
        return _excel_sheets(stream, name, _xlsx_formats(archive, parts, name))


def _check_extent(height: int, width: int, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    if height * width > limits.MAX_SHEET_CELLS:
        raise TaiyakuError(f"{name} has a sheet of {height:,} rows by {width:,} columns; save it as CSV")


def _elements(archive: zipfile.ZipFile, part: str, name: str, *tags: str) -> Iterator[Element]:
    with archive.open(part) as content:
        yield from xml_records(as_text(content, name), name, tags)


def _attributes(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.attrib.items()}


def _xls_formats(stream: IO[bytes], name: str) -> dict[str, Formats]:
    """By the name of the sheet. calamine does not give them."""
    import xlrd

    stream.seek(0)
    try:
        book = xlrd.open_workbook(
            file_contents=stream.read(),
            formatting_info=True,
            ragged_rows=True,
            logfile=StringIO(),
            ignore_workbook_corruption=True,
        )
        codes = [_code_format(book.format_map[style.format_key].format_str) for style in book.xf_list]
        return {
            sheet.name: {
                (row, column): codes[cell.xf_index]
                for row, cells in enumerate(sheet.get_rows())
                for column, cell in enumerate(cells)
                if codes[cell.xf_index]
            }
            for sheet in book
        }
    except Exception as error:  # xlrd has no one class for damage
        raise TaiyakuError(f"{name} is not a readable workbook: {error}") from error


def _xlsx_formats(archive: zipfile.ZipFile, parts: set[str], name: str) -> dict[str, Formats]:
    """By the name of the sheet. calamine does not give them."""

    def found(part: str, tag: str) -> Iterator[Element]:
        return _elements(archive, part, name, tag) if part in parts else iter(())

    codes = {"2": "0.00"} | {each.get("numFmtId"): each.get("formatCode") for each in found("xl/styles.xml", "numFmt")}
    shown = [codes.get(style.get("numFmtId")) for group in found("xl/styles.xml", "cellXfs") for style in group]
    styles = {b"%d" % number: code for number, code in enumerate(map(_code_format, shown)) if code}
    files = {PurePosixPath(part).name: _scan(archive, part, styles, name) for part in parts if "worksheets/" in part}
    by_id = {
        each.get("Id"): files.get(PurePosixPath(each.get("Target", "")).name, {})
        for each in found("xl/_rels/workbook.xml.rels", "Relationship")
    }
    return {each.get("name"): by_id.get(_attributes(each).get("id"), {}) for each in found("xl/workbook.xml", "sheet")}


def _scan(archive: zipfile.ZipFile, part: str, styles: Mapping[bytes, str], name: str) -> Formats:
    """Checks a sheet's size, and finds its cells of these styles. Parsing it would take longer than calamine does."""
    formats, height, width, block = Formats(), 0, 0, b""
    with archive.open(part) as sheet:
        while more := sheet.read(BLOCK):
            block = block[-256:] + more
            if cells := _FILLED_CELL.findall(block):
                height = max(height, *(int(row) for _, row, _ in cells))
                width = max(width, *map(_column_number, {column for column, _, _ in cells}))
                _check_extent(height, width, name)
                formats |= {(int(row) - 1, _column_number(at) - 1): styles[s] for at, row, s in cells if s in styles}
    return formats


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _code_format(number_format: str | None) -> str:
    """Without its escapes and spacing, or empty if it adds no zeros."""
    code = re.sub(r'[\\"]|_.', "", number_format or "")
    return code if _CODE_FORMAT.fullmatch(code) else ""


def _shown(value: object, code: str | None) -> str:
    """0111 for 111 in the format 0000. No digit is rounded away."""
    text = cell_text(value)
    if not code or not re.fullmatch(r"\d+(?:\.\d+)?", text) or isinstance(value, str):
        return text
    (whole, _, fraction), (pattern, _, places) = text.partition("."), code.partition(".")
    digits = list(whole.zfill(pattern.count("0")))
    padded = "".join(reversed([digits.pop() if mark == "0" else mark for mark in reversed(pattern)]))
    return "".join(digits) + padded + f".{fraction.ljust(len(places), '0')}" * bool(fraction or places)


def _excel_sheets(stream: IO[bytes], name: str, formats: Mapping[str, Formats]) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def rows(title: str) -> list[Row]:
        sheet, codes = workbook.get_sheet_by_name(title, load_merged_cells=True), formats.get(title, {})
        cells = [
            [_shown(value, codes.get((row, column))) for column, value in enumerate(values)]
            for row, values in enumerate(sheet.to_python(skip_empty_area=False))
        ]
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            for below in cells[top + 1 : bottom + 1]:
                below[column : column + 1] = cells[top][column : column + 1]
        return list(enumerate(cells, 1))

    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
        return [
            (about.name, rows(about.name) if about.visible == SheetVisibleEnum.Visible else None)
            for about in workbook.sheets_metadata
        ]
    except (CalamineError, OSError) as error:
        raise TaiyakuError(f"{name} is not a readable workbook: {error}") from error


def _ods_sheets(archive: zipfile.ZipFile, name: str) -> Iterator[Sheet]:
    """calamine gives neither the merged cells of ods nor its text as shown, and loads a sheet of any size."""
    hidden, rows = set[str | None](), defaultdict[int, list[str]](list)  # by line
    line, width = 1, 0
    for element in _elements(archive, "content.xml", name, "table-properties", "table-row", "table"):
        tag, own = element.tag.rpartition("}")[2], _attributes(element)
        if tag == "table-properties" and own.get("display") == "false":
            hidden.add(_attributes(element.getparent()).get("name", ""))
        elif tag == "table":
            yield own.get("name", ""), None if own.get("style-name") in hidden else sorted(rows.items())
            rows, line, width = defaultdict(list), 1, 0
        elif tag == "table-row":
            repeats = _times(own, "number-rows-repeated")
            for start, end, height, text in _ods_cells(element):
                below, width = line + max(repeats, height), max(width, end)
                _check_extent(below - 1, width, name)
                for cells in map(rows.__getitem__, range(line, below)):
                    cells += [""] * (end - len(cells))
                    cells[start:end] = [text] * (end - start)
            line += repeats


def _ods_cells(row: Element) -> Iterator[tuple[int, int, int, str]]:
    """Of each filled cell: its first column, the one after its last, the rows that it spans, and its text."""
    end = 0
    for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
        about = _attributes(cell)
        start, end = end, end + _times(about, "number-columns-repeated")
        if text := "\n".join(map(_ods_text, cell.iterchildren("{*}p"))):
            yield start, end, _times(about, "number-rows-spanned"), text


def _times(attributes: Mapping[str, str], key: str) -> int:
    return int(value[:12]) if (value := attributes.get(key, "")).isdecimal() else 1


def _ods_text(element: Element) -> str:
    tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
    if (sign := {"s": " ", "tab": "\t", "line-break": "\n", "ruby-text": "", "": ""}.get(tag)) is not None:
        return sign
    return (element.text or "") + "".join(_ods_text(child) + (child.tail or "") for child in element)
