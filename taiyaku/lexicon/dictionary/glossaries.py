"""A user's glossary, as a table or as TBX."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO
from xml.etree.ElementTree import Element

from taiyaku.files.markup import plain
from taiyaku.files.output import unguard
from taiyaku.files.rows import OnDamage, Row, delimited_rows
from taiyaku.files.streams import as_text
from taiyaku.files.tables import DELIMITERS, Columns, MissingColumnsError, Table, find_tables, records
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets
from taiyaku.files.xml_records import xml_records
from taiyaku.lexicon.dictionary.entries import Entry, Sense
from taiyaku.spelling import is_japanese

COLUMNS = Columns(
    ["ja", "en"],
    ["reading", "status"],
    {
        "ja": ["ja", "japanese", "ja-JP", "jp", "jpn", "日本語", "和文"],
        "en": ["en", "english", "en-US", "en-GB", "eng", "英語", "英文", "英訳"],
        "reading": ["reading", "kana", "読み", "よみ", "ふりがな"],
        "status": ["verdict", "status"],
    },
)
_NOT_TO_USE = re.compile("rejected|deprecated|superseded|forbidden|notrecommended|obsolete", re.IGNORECASE)
_STATUS = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_SYNONYMS = re.compile(r"[;；\n](?![^()]{0,200}\))")
_SAMPLED_ROWS = 100


def _entry(word: str, reading: str, glosses: Iterable[str]) -> Entry:
    return Entry(word, reading, (Sense(tuple(glosses)),), True, "glossary")


def _synonyms(cell: str) -> list[str]:
    return [text for part in _SYNONYMS.split(plain(unguard(cell))) if (text := part.strip())]


def read_table(stream: IO[bytes], name: str, on_damage: OnDamage) -> Iterator[Entry]:
    for table in _tables(stream, name, on_damage):
        for line, (ja, en, reading, status) in records(table, COLUMNS, on_damage):
            if not _synonyms(ja) or not _synonyms(en):
                on_damage(f"{table.name}, line {line}", "one side of the pair is empty")
            elif not _NOT_TO_USE.match(status):
                yield from (_entry(word, reading, _synonyms(en)) for word in _synonyms(ja))


def _tables(stream: IO[bytes], name: str, on_damage: OnDamage) -> Iterator[Table]:
    try:
        yield from find_tables(stream, name, COLUMNS, on_damage)
    except MissingColumnsError:
        for rows in _ways_to_split(stream, name):
            if table := _told_by_script(rows, name):
                yield table
                return
        raise


def _ways_to_split(stream: IO[bytes], name: str) -> Iterator[Iterator[Row]]:
    stream.seek(0)
    if stream.read(4) in WORKBOOK_MAGIC:
        yield from (rows for _, rows in sheets(stream, name))
    elif not as_text(stream, name).read(100).lstrip().startswith(("{", "[")):
        yield from (delimited_rows(as_text(stream, name, "mark"), delimiter, name) for delimiter in DELIMITERS)


def _told_by_script(rows: Iterator[Row], name: str) -> Table | None:
    """A table without our header, if its first two columns are plainly Japanese and English, in either order."""
    head = [(line, cells) for line, cells in islice(rows, _SAMPLED_ROWS) if "".join(cells[1:]).strip()]
    width = max((len(cells) for _, cells in head), default=0)
    for ja, en in ((0, 1), (1, 0)):
        fits = [is_japanese(cells[ja]) and bool(re.fullmatch(r"[^\d\u3000-\uffff]+", cells[en])) for _, cells in head]
        if 2 * sum(fits) >= len(fits) and any(fits):
            header = ["ja", "en"] if ja == 0 else ["en", "ja"]
            first = head[0][1]
            has_header = not is_japanese(first[ja]) or is_japanese(first[en])
            if has_header and "reading" in COLUMNS.locate(first[:2]):
                return None
            return Table(name, header + [""] * (width - 2), chain(head[has_header:], rows))
    return None


def _usable_terms(section: Element) -> Iterator[str]:
    for group in section:
        notes = [note for note in group.iter() if note.get("type") in _STATUS or note.tag in _STATUS]
        if not any(_NOT_TO_USE.match((note.text or "").strip()) for note in notes):
            yield from filter(None, (" ".join("".join(term.itertext()).split()) for term in group.iter("term")))


def read_tbx(text: IO[str], name: str) -> Iterator[Entry]:
    """TBX of 2008 (termEntry, langSet) and of 2019 (conceptEntry, langSec). Deprecated terms are left out."""
    for _, concept in xml_records(text, name, ["termEntry", "conceptEntry"]):
        terms: dict[str, list[str]] = {"ja": [], "en": []}
        for section in concept:
            lang = re.split("[-_]", section.get("xml:lang", section.get("lang", "")).lower())[0]
            terms.get({"jpn": "ja", "eng": "en"}.get(lang, lang), []).extend(_usable_terms(section))
        if terms["en"]:
            yield from (_entry(word, "", dict.fromkeys(terms["en"])) for word in terms["ja"])
