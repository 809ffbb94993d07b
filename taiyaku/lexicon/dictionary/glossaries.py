"""A user's glossary, as a table, which UTX is too, or as TBX."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

from taiyaku.files.account import Account
from taiyaku.files.columns import Named
from taiyaku.files.language_tags import labelled
from taiyaku.files.markup import clean, plain
from taiyaku.files.pairs import pair_columns, pair_records
from taiyaku.files.rows import refuse
from taiyaku.files.tables import Table, find_tables
from taiyaku.files.verdicts import status_of
from taiyaku.files.xml_records import XML_LANG, Element, xml_records
from taiyaku.lexicon.dictionary.entries import SYNONYM_OF, DictionaryEntry, Sense
from taiyaku.spelling import is_japanese

_STATUS = ("administrativeStatus", "normativeAuthorization", "usageStatus", "termStatus")
_OUTSIDE_BRACKETS = r"(?![^()（）]{0,200}[)）])"
# " > " is what a JSON list becomes. A bare slash may be part of a term, as in I/O and 入/出力.
_SYNONYMS = re.compile(rf"(?:[;；\n|｜]|\s>\s){_OUTSIDE_BRACKETS}")
_MAYBE_SYNONYMS = re.compile(rf"(?:[、，／]|,(?!\d{{3}})|\s/\s){_OUTSIDE_BRACKETS}")
_NO_TERM_ALONE = re.compile(r"(?:and|or|etc|inc|ltd|llc|jr|co)\b|.*(?:\bof|[。！？!?])$", re.IGNORECASE)
_NOTED = re.compile(r"(.+?)\s{0,3}(?:[(（](?:([ぁ-ゖー]+)|[^()（）]{1,100})[)）])?", re.DOTALL)  # 竪琴（たてごと）
_NO_TRANSLATION = re.compile(r"[-–—―ー?？]+|n/a|tb[ad]|#\w+[!?]|#N/A|なし|未定", re.IGNORECASE)


def _entries(words: Sequence[tuple[str, str]], glosses: Iterable[str]) -> Iterator[DictionaryEntry]:
    """Of the Japanese terms of one concept, with their readings."""
    sense = Sense(tuple(glosses), (SYNONYM_OF + words[0][0],) if len(words) > 1 else ())
    return (DictionaryEntry(word, reading, (sense,), True, "glossary") for word, reading in words)


def _forbidden(word: str, glosses: Iterable[str] = ()) -> DictionaryEntry:
    return DictionaryEntry(word, "", (Sense(tuple(glosses)),), origin="forbidden")


def _synonyms(cell: str) -> list[str]:
    """Commas part synonyms only where nothing else does, and not in `Acme, Inc.` or `Food, Drink and Tobacco`."""
    parts = _SYNONYMS.split(plain(cell))
    if len(parts) == 1:
        pieces = [piece.strip() for piece in _MAYBE_SYNONYMS.split(parts[0])]
        is_one_name = any(map(_NO_TERM_ALONE.match, pieces)) or (
            "," in cell and re.search(" (?:and|or|&) ", pieces[-1])
        )
        parts = parts if is_one_name else pieces
    return list(dict.fromkeys(text for part in parts if (text := part.strip()) and not _NO_TRANSLATION.fullmatch(text)))


def read_table(stream: IO[bytes], name: str, named: Named, account: Account) -> Iterator[DictionaryEntry]:
    for table in find_tables(stream, name, pair_columns(["reading"], named), account, account.damage):
        yield from _table_entries(table)


def _words(row: Mapping[str, str]) -> list[tuple[str, str]]:
    """The Japanese terms and their readings. A note in brackets is no part of a term, or it would never be found."""
    cell = row["ja"] if "/" in plain(row["en"]).replace(" / ", "") else plain(row["ja"]).replace("/", "／")
    noted = [_NOTED.fullmatch(term.strip("「」『』")) for term in _synonyms(cell)]
    words = [(found[1], found[2] or "") for found in noted if found]
    readings = _synonyms(row["reading"])
    if readings and len(words) in (1, len(readings)):
        return [(word, reading) for (word, _), reading in zip(words, readings, strict=False)]
    return words


def _table_entries(table: Table) -> Iterator[DictionaryEntry]:
    """A correction takes the place of the translation."""
    table.account.read.append(table.taken("a glossary"))
    for line, row, verdict in pair_records(table):
        words, glosses, corrected = _words(row), _synonyms(row["en"]), _synonyms(verdict.correction)
        if any(map(is_japanese, corrected)):
            refuse(table.place(line), f"the correction is {corrected[0][:40]!r}, but takes the place of the English")
        if not words or not (glosses or verdict.rejected):
            table.account.leave_out("rows with one side of the pair empty", table.place(line))
        usable, unusable = corrected + glosses * verdict.holds, [each for each in glosses if each not in corrected]
        if verdict.rejected and (unusable or not corrected):
            yield from (_forbidden(word, unusable) for word, _ in words)
        if usable:
            yield from _entries(words, usable)


def _is_forbidden(status: str) -> bool:
    return status_of(status) == "rejected"


def _terms(section: Element) -> Iterator[tuple[str, str]]:
    """Each term of one language, with its status."""
    for group in section.iterchildren("{*}*"):
        named = ((note.get("type") or note.tag.rpartition("}")[2], note.text or "") for note in group.iter("{*}*"))
        notes = [text.strip() for kind, text in named if kind in _STATUS]
        status = next(filter(_is_forbidden, notes), " ".join(notes))
        terms = (" ".join(clean("".join(term.itertext())).split()) for term in group.iter("{*}term"))
        yield from ((term, status) for term in terms if term)


def read_tbx(text: IO[str], name: str, account: Account) -> Iterator[DictionaryEntry]:
    """TBX of 2008 (termEntry, langSet), of 2019 (conceptEntry, langSec) and TBX-Min. Preferred terms come first."""
    for concept in xml_records(text, name, ["termEntry", "conceptEntry"], expand=True):
        usable, unusable = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for section in concept.iterchildren("{*}*"):
            lang = labelled(section.get(XML_LANG, section.get("lang", ""))) or ""
            for term, status in sorted(_terms(section), key=lambda term: "preferred" not in term[1].lower()):
                (unusable if _is_forbidden(status) else usable)[lang].append(term)
        if not unusable["ja"] and not (usable["ja"] and (usable["en"] or unusable["en"])):
            account.leave_out("concepts that lack Japanese or English", f"{name}, line {concept.sourceline}")
        if usable["en"]:
            yield from _entries([(word, "") for word in usable["ja"]], dict.fromkeys(usable["en"]))
        if unusable["en"]:
            yield from (_forbidden(word, unusable["en"]) for word in usable["ja"])
        yield from map(_forbidden, unusable["ja"])
