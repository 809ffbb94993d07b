"""The rows of xlsx, xls and ods workbooks, as their sheets show them."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.rows import Row, cell_text
from taiyaku.files.streams import BLOCK, as_text, reading, zip_members
from taiyaku.files.xml_records import Element, xml_records

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
Cell = tuple[int, int]  # row and column, from 0
Sheet = tuple[str, Iterator[Row] | None]  # a hidden one has no rows

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,9})(\d{1,19})"(?:[^<>/]{0,100}? s="(\d{1,9})")?[^<>/]{0,200}>')
_CODE_FORMAT = re.compile(r"0[0-]*(?:\.0+)?")  # such as 0000, 000-0000 or 0.00


def sheets(stream: IO[bytes], name: str) -> Iterator[Sheet]:
    stream.seek(0)
    formats = {}
    if stream.read(4) == WORKBOOK_MAGIC[0]:
        with reading(name), zipfile.ZipFile(stream) as archive:
            parts = {info.filename for info in zip_members(archive, name, stream.seek(0, 2))}
            if "content.xml" in parts:
                yield from _ods_sheets(archive, name)
                return
            formats = _survey_xlsx(archive, parts, name)
    yield from _excel_sheets(stream, name, formats)


def _check_extent(height: int, width: int, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    if height * width > limits.MAX_SHEET_CELLS:
        raise TaiyakuError(f"{name} has a sheet of {height:,} rows by {width:,} columns; save it as CSV")


def _elements(archive: zipfile.ZipFile, part: str, name: str, *tags: str) -> Iterator[Element]:
    with archive.open(part) as content:
        yield from xml_records(as_text(content, name), name, tags)


def _attributes(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.attrib.items()}


def _survey_xlsx(archive: zipfile.ZipFile, parts: set[str], name: str) -> dict[str, dict[Cell, str]]:
    """Checks each sheet's size, and finds its cells that show a number with added zeros, which calamine does not."""

    def found(part: str, tag: str) -> list[dict[str, str]]:
        return [_attributes(each) for each in _elements(archive, part, name, tag)] if part in parts else []

    codes = {"2": "0.00"} | {
        each.get("numFmtId"): each.get("formatCode", "") for each in found("xl/styles.xml", "numFmt")
    }
    styles = {}
    for group in _elements(archive, "xl/styles.xml", name, "cellXfs") if "xl/styles.xml" in parts else ():
        shown = (re.sub(r'[\\"]|_.', "", codes.get(style.get("numFmtId"), "")) for style in group)
        styles = {b"%d" % number: code for number, code in enumerate(shown) if _CODE_FORMAT.fullmatch(code)}
    files = {each.get("Id"): each.get("Target", "") for each in found("xl/_rels/workbook.xml.rels", "Relationship")}
    titles = {
        PurePosixPath(files.get(each.get("id"), "")).name: each.get("name", "")
        for each in found("xl/workbook.xml", "sheet")
    }
    formats: dict[str, dict[Cell, str]] = defaultdict(dict)
    for part in (part for part in parts if "worksheets/" in part):
        height = width = 0
        own = formats[titles.get(PurePosixPath(part).name, "")]
        with archive.open(part) as sheet:
            block = b""
            while more := sheet.read(BLOCK):
                block = block[-256:] + more
                if cells := _FILLED_CELL.findall(block):
                    height = max(height, *(int(row) for _, row, _ in cells))
                    width = max(width, *map(_column_number, {column for column, _, _ in cells}))
                    _check_extent(height, width, name)
                    own |= {(int(row) - 1, _column_number(at) - 1): styles[s] for at, row, s in cells if s in styles}
    return formats


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _shown(value: object, code: str | None) -> str:
    """0111 for 111 in the format 0000. No digit is rounded away."""
    text = cell_text(value)
    if not code or not re.fullmatch(r"\d+(?:\.\d+)?", text) or isinstance(value, str):
        return text
    (whole, _, fraction), (pattern, _, places) = text.partition("."), code.partition(".")
    digits = list(whole.zfill(pattern.count("0")))
    padded = "".join(reversed([digits.pop() if mark == "0" else mark for mark in reversed(pattern)]))
    return "".join(digits) + padded + f".{fraction.ljust(len(places), '0')}" * bool(fraction or places)


def _excel_sheets(stream: IO[bytes], name: str, formats: Mapping[str, Mapping[Cell, str]]) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def rows(sheet: "CalamineSheet") -> Iterator[Row]:
        codes = formats.get(sheet.name, {})
        for number, row in enumerate(sheet.to_python(skip_empty_area=False)):
            yield number + 1, [_shown(cell, codes.get((number, column))) for column, cell in enumerate(row)]

    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                yield about.name, None
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
            yield about.name, _filled_down(rows(sheet), {top: bottom for top, (bottom, _) in sheet.merged_cell_ranges})
    except (CalamineError, OSError) as error:
        raise TaiyakuError(f"{name} is not a readable workbook: {error}") from error


def _filled_down(rows: Iterator[Row], merged: Mapping[Cell, int]) -> Iterator[Row]:
    """A cell that is merged downwards, as a category often is, counts for each of its rows, up to the one given."""
    starting: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, column), bottom in merged.items():
        starting[top][column] = bottom
    carried: dict[int, tuple[int, str]] = {}
    for line, cells in rows:
        for column, (bottom, text) in carried.items():
            if line - 1 <= bottom:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        carried |= {at: (last, cells[at]) for at, last in starting.pop(line - 1, {}).items() if at < len(cells)}
        yield line, cells


def _ods_sheets(archive: zipfile.ZipFile, name: str) -> Iterator[Sheet]:
    """calamine gives neither the merged cells of ods nor its text as shown, and loads a sheet of any size."""
    hidden, rows, merged = set[str](), list[Row](), dict[Cell, int]()
    height = width = 0
    for element in _elements(archive, "content.xml", name, "table-properties", "table-row", "table"):
        tag, own = element.tag.rpartition("}")[2], _attributes(element)
        if tag == "table-properties" and own.get("display") == "false":
            hidden.add(_attributes(element.getparent()).get("name", ""))
        elif tag == "table":
            yield own.get("name", ""), None if own.get("style-name") in hidden else _filled_down(iter(rows), merged)
            rows, merged, height, width = [], {}, 0, 0
        elif tag == "table-row":
            cells, column, repeats = list[str](), 0, _times(own, "number-rows-repeated")
            for cell in element.iterchildren("{*}table-cell", "{*}covered-table-cell"):
                about = _attributes(cell)
                end = column + _times(about, "number-columns-repeated")
                if text := "\n".join(map(_ods_text, cell.iterchildren("{*}p"))):
                    width = max(width, end)
                    _check_extent(height + repeats, width, name)
                    cells += [""] * (column - len(cells)) + [text] * (end - column)
                    if (span := _times(about, "number-rows-spanned")) > 1:
                        merged[height, column] = height + span - 1
                column = end
            rows += [(height + each + 1, cells.copy()) for each in range(repeats if cells else 0)]
            height += repeats


def _times(attributes: Mapping[str, str], key: str) -> int:
    return int(value[:12]) if (value := attributes.get(key, "")).isdecimal() else 1


def _ods_text(element: Element) -> str:
    tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
    if (sign := {"s": " ", "tab": "\t", "line-break": "\n", "ruby-text": "", "": ""}.get(tag)) is not None:
        return sign
    return (element.text or "") + "".join(_ods_text(child) + (child.tail or "") for child in element)
