"""Tables with a Japanese and an English column."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from taiyaku.directories.sources.aligned.units import FUZZY, GivenUnit
from taiyaku.directories.sources.records import Reading
from taiyaku.directories.sources.user_tables import ALIASES
from taiyaku.files.rows import Row, delimited_rows
from taiyaku.files.streams import as_text
from taiyaku.files.tables import DELIMITERS, Columns, MissingColumnsError, Table, find_tables, records
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets
from taiyaku.spelling import is_japanese

_NAMES = {
    "ja": ["ja", "ja-JP", "jp", "jpn", "japanese", "日本語", "和文", "日本文", "和訳"],
    "en": ["en", "en-US", "en-GB", "eng", "english", "英語", "英文", "英訳"],
    "source": ["source", "source_text", "src", "msgid", "original", "原文"],
    "target": ["target", "target_text", "tgt", "msgstr", "translation", "訳文", "翻訳"],
    "id": ["id", "key"],
    "category": ALIASES["category"],
}
_BY_LANGUAGE, _BY_ROLE = (
    Columns(pair, ["id", "category", "fuzzy"], _NAMES) for pair in (["ja", "en"], ["source", "target"])
)
_OF_DOCUMENTS = Columns([], ["lang", "title", "text", "url"], ALIASES)
_ENGLISH_WORD = re.compile(r"(?<![\w./:-])[A-Za-z]{2,}(?![\w/:]|[.-]\w*\d)")
SAMPLED_ROWS = 200
CLEAR_MAJORITY = 0.6


def read_pairs(stream: IO[bytes], name: str, reading: Reading, headless: bool) -> Iterator[GivenUnit] | None:
    """None unless the file is such a table. With `headless`, two columns need no header if their text tells."""
    for columns in (_BY_LANGUAGE, _BY_ROLE):
        try:
            first = next(tables := find_tables(stream, name, columns, reading.damage))
        except MissingColumnsError:
            continue
        if not headless and _OF_DOCUMENTS.locate(first.keys or first.header):
            return None
        rows: Iterator[Row] = chain.from_iterable(
            records(table, columns, reading.damage) for table in chain([first], tables)
        )
        sample = list(islice(rows, SAMPLED_ROWS))
        side = 0 if columns is _BY_LANGUAGE else _japanese_column(sample)
        return None if side is None else _units(chain(sample, rows), side)
    for rows in _readings(stream, name) if headless else ():
        sample = list(islice((row for row in rows if any(map(str.strip, row[1]))), SAMPLED_ROWS))
        pairs = [row for row in sample if len(row[1]) > 1 and not any(map(str.strip, row[1][2:]))]
        if len(pairs) > CLEAR_MAJORITY * len(sample) and (side := _japanese_column(pairs)) is not None:
            reading.notes.append(f"Read {name} as pairs of Japanese and English, with no header")
            return _units(records(Table(name, ["ja", "en"], chain(sample, rows)), _BY_LANGUAGE, reading.damage), side)
    return None


def _readings(stream: IO[bytes], name: str) -> Iterator[Iterator[Row]]:
    """The rows of each sheet, or those that each delimiter gives."""
    stream.seek(0)
    if stream.read(4) in WORKBOOK_MAGIC:
        return (rows for _, rows in sheets(stream, name))
    return (delimited_rows(as_text(stream, name), delimiter, name) for delimiter in DELIMITERS)


def _japanese_column(rows: list[Row]) -> int | None:
    """Of the first two, if the other is English."""
    filled = [cells for _, cells in rows if cells[0] and cells[1] and cells[0] != cells[1]]
    for side in (0, 1):
        fitting = sum(
            is_japanese(cells[side])
            and not is_japanese(cells[1 - side])
            and bool(_ENGLISH_WORD.search(cells[1 - side]))
            for cells in filled
        )
        if fitting > CLEAR_MAJORITY * len(filled):
            return side
    return None


def _units(rows: Iterator[Row], side: int) -> Iterator[GivenUnit]:
    for _, (*texts, id, category, fuzzy) in rows:
        yield GivenUnit(texts[side], texts[1 - side], id, category, FUZZY * (fuzzy.lower() in ("true", "yes", "1")))
