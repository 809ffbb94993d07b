"""TSV, CSV, xlsx and JSON Lines."""

import io
import json
import tempfile
from datetime import datetime
from typing import BinaryIO

from taiyaku.errors import TaiyakuError
from taiyaku.files.formats.common import Export, as_utf8
from taiyaku.files.output import DECIMALS, guard, write_table

SHEET_ROWS = 1_048_576
# Empty columns for a reviewer to fill in; `review --import` reads them back.
REVIEW_COLUMNS = ["decision", "correction"]
_VERDICTS = ["accept", "reject", "synonym", "no counterpart", "not a term", "clear"]
_WIDTHS = {"ja": 36, "en": 40, "path": 60, "url": 40, "category": 36, "ja_example": 60, "en_example": 60}
_WIDTHS |= {"title": 36, "translated_title": 40, "translated_text": 60, "original_category": 36, "was": 40}


def _for_review(export: Export) -> list[str]:
    return REVIEW_COLUMNS if "status" in export.columns and export.columns[0] in ("ja", "url", "lang") else []


def _delimited(stream: BinaryIO, export: Export, delimiter: str) -> None:
    extra = _for_review(export)
    blanks = [""] * len(extra)
    with as_utf8(stream) as text:
        write_table(text, export.columns + extra, ([*map(guard, row), *blanks] for row in export.rows), delimiter)


def write_tsv(stream: BinaryIO, export: Export) -> None:
    _delimited(stream, export, "\t")


def write_csv(stream: BinaryIO, export: Export) -> None:
    stream.write(b"\xef\xbb\xbf")  # without it Excel takes UTF-8 for the local code page
    _delimited(stream, export, ",")


def write_jsonl(stream: BinaryIO, export: Export) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with as_utf8(stream) as text:
        text.writelines(f"{encode(record)}\n" for record in export.records())


def write_xlsx(stream: BinaryIO, export: Export) -> None:
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()  # a zip file that fails halfway complains again when it is collected
    try:
        _write_workbook(packed, export)
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError, such as a full disk
    stream.write(packed.getbuffer())


def _write_workbook(stream: BinaryIO, export: Export) -> None:
    from xlsxwriter import Workbook

    # The reviewer's columns stand beside the pair, where they can be seen together with it.
    extra = _for_review(export)
    header = export.columns[:2] + extra + export.columns[2:]
    places = [header.index(column) for column in export.columns]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        book.set_properties({"title": export.name, "created": datetime(2000, 1, 1)})  # the same rows, the same file
        sheet, as_text = book.add_worksheet(export.name), book.add_format({"num_format": "@"})
        for place, column in enumerate(header):
            sheet.set_column(place, place, _WIDTHS.get(column, 14), as_text if column == "correction" else None)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        number = 0
        for number, row in enumerate(export.rows, 1):
            if number == SHEET_ROWS:
                raise TaiyakuError(f"a sheet holds {SHEET_ROWS:,} rows and this export has more: use csv or --category")
            for place, cell in zip(places, row, strict=True):
                if isinstance(cell, str):
                    sheet.write_string(number, place, _inert(cell))
                elif cell is not None:
                    sheet.write_number(number, place, round(cell, DECIMALS))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, number, len(header) - 1)
        if extra and number:
            sheet.data_validation(1, 2, number, 2, {"validate": "list", "source": _VERDICTS})
        notices = book.add_worksheet("credits")
        for number, credit in enumerate(export.credits):
            notices.write_string(number, 0, _inert(credit))


def _inert(text: str) -> str:
    """XlsxWriter copies a string between <r> and </r> into the sheet's XML unescaped, as rich text."""
    return f"{text} " if text.endswith("</r>") else text
