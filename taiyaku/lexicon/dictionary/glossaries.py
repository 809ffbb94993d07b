"""A user's glossary, as a table, UTX or TBX."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from taiyaku.files.markup import plain
from taiyaku.files.output import unguard
from taiyaku.files.rows import OnDamage, Row, delimited_rows
from taiyaku.files.streams import as_text
from taiyaku.files.tables import DELIMITERS, Columns, MissingColumnsError, Table, find_tables, records
from taiyaku.files.workbooks import WORKBOOK_MAGIC, sheets
from taiyaku.files.xml_records import XML_LANG, Element, xml_records
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Sense
from taiyaku.spelling import is_japanese

COLUMNS = Columns(
    ["ja", "en"],
    ["reading", "status", "decision", "correction"],
    {
        "ja": ["ja", "japanese", "ja-JP", "jp", "jpn", "日本語", "和文"],
        "en": ["en", "english", "en-US", "en-GB", "eng", "英語", "英文", "英訳"],
        "reading": ["reading", "kana", "読み", "よみ", "ふりがな"],
        "status": ["verdict", "status", "term status", "ステータス", "状態"],
    },
)
_NOT_TO_USE = re.compile(
    r"reject|deprecated|superseded|forbidden|prohibited|obsolete|not.?recommended|do.?n.?t.?use|(?:r|no?|ng|false)$"
    "|(?:使用)?(?:禁止|不可)|却下|不採用|非推奨|廃止|いいえ|[×✕✗]",
    re.IGNORECASE,
)
_STATUS = ("administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus")
_UTX_LANGUAGES = re.compile(r";\s*(?:lang:\s*)?([a-z]{2})[-\w]*/([a-z]{2})", re.IGNORECASE)
_SYNONYMS = re.compile(r"[;；\n](?![^()]{0,200}\))")
_SAMPLED_ROWS = 100


def _entry(word: str, reading: str, glosses: Iterable[str]) -> DictionaryEntry:
    return DictionaryEntry(word, reading, (Sense(tuple(glosses)),), True, "glossary")


def _forbidden(word: str, glosses: Iterable[str] = ()) -> DictionaryEntry:
    return DictionaryEntry(word, "", (Sense(tuple(glosses)),), origin="forbidden")


def _synonyms(cell: str) -> list[str]:
    return [text for part in _SYNONYMS.split(plain(unguard(cell))) if (text := part.strip())]


def read_table(stream: IO[bytes], name: str, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    for table in _tables(stream, name, on_damage):
        yield from _table_entries(table, on_damage)


def read_utx(text: IO[str], name: str, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    """UTX is a table whose first line names its languages, and whose last comment names its columns."""
    languages = _UTX_LANGUAGES.search(text.readline())
    source, target = (languages[1].lower(), languages[2].lower()) if languages else ("ja", "en")
    rows = [(number, line.rstrip("\r\n").split("\t")) for number, line in enumerate(text, 2)]
    names = next((cells for _, cells in rows if cells[0].startswith(("#src", "#term"))), ["src", "tgt"])
    # Version 1.20 writes term:ja or src:ja-JP, and earlier ones src and tgt.
    header = [re.sub(r"^(?:term|src|tgt):([a-z]{2})(?:-\w+)?$|:.*", r"\1", each.lstrip("#")) for each in names]
    header = [{"src": source, "tgt": target}.get(each, each) for each in header]
    if not COLUMNS.missing(header):
        yield from _table_entries(Table(name, header, (row for row in rows if row[1][0][:1] != "#")), on_damage)


def _table_entries(table: Table, on_damage: OnDamage) -> Iterator[DictionaryEntry]:
    """A reviewer's decision counts before the status, and a correction takes the place of the translation."""
    for line, (ja, en, reading, status, decision, correction) in records(table, COLUMNS, on_damage):
        words, glosses, corrected = _synonyms(ja), _synonyms(en), _synonyms(correction)
        if not words or not (glosses or corrected):
            on_damage(f"{table.name}, line {line}", "one side of the pair is empty")
            continue
        wrong = _NOT_TO_USE.match(decision or status) or (corrected and not decision)
        usable = corrected + ([] if wrong else glosses)
        for word in words:
            if wrong and (unusable := [gloss for gloss in glosses if gloss not in corrected]):
                yield _forbidden(word, unusable)
            if usable:
                yield _entry(word, reading, usable)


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
        yield from (delimited_rows(as_text(stream, name), delimiter, name) for delimiter in DELIMITERS)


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


def _terms(section: Element) -> Iterator[tuple[str, str]]:
    """Each term of one language, with its status."""
    for group in section.iterchildren("{*}*"):
        named = ((note.get("type") or note.tag.rpartition("}")[2], note.text or "") for note in group.iter("{*}*"))
        notes = [text.strip() for kind, text in named if kind in _STATUS]
        status = next(filter(_NOT_TO_USE.match, notes), " ".join(notes))
        terms = (" ".join("".join(term.itertext()).split()) for term in group.iter("{*}term"))
        yield from ((term, status) for term in terms if term)


def read_tbx(text: IO[str], name: str) -> Iterator[DictionaryEntry]:
    """TBX of 2008 (termEntry, langSet), of 2019 (conceptEntry, langSec) and TBX-Min. Preferred terms come first."""
    for concept in xml_records(text, name, ["termEntry", "conceptEntry"], expand=True):
        usable, unusable = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for section in concept.iterchildren("{*}*"):
            lang = re.split("[-_]", section.get(XML_LANG, section.get("lang", "")).lower())[0]
            for term, status in sorted(_terms(section), key=lambda term: "preferred" not in term[1].lower()):
                (unusable if _NOT_TO_USE.match(status) else usable)[{"jpn": "ja", "eng": "en"}.get(lang, lang)].append(
                    term
                )
        if usable["en"]:
            yield from (_entry(word, "", dict.fromkeys(usable["en"])) for word in usable["ja"])
        if unusable["en"]:
            yield from (_forbidden(word, unusable["en"]) for word in usable["ja"])
        yield from map(_forbidden, unusable["ja"])
