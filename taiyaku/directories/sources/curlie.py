"""The Curlie download: `-s` files of categories and `-c` files of listings, TSV with no header and no quoting."""

import csv
import re
from collections.abc import Iterator
from typing import IO
from unicodedata import normalize

from taiyaku import limits
from taiyaku.directories.sources import odp
from taiyaku.directories.sources.records import Category, Listing, Reading, Source
from taiyaku.errors import TaiyakuError
from taiyaku.files.archives import Member
from taiyaku.files.markup import html_text
from taiyaku.files.rows import Row, delimited_rows, refuse_huge
from taiyaku.files.streams import BLOCK, UNDECODED, as_dump_text, as_text, first_block

STRUCTURE_LINE = re.compile(r"\d+\t[^\t]*\t\d+(\t.*)?")
CONTENT_LINE = re.compile(r"[^\t]+\t[^\t]*\t.*\t\d+\s*")
FILE_NAME = re.compile(r".*-[cs]\.tsv(\.\w+)?")
PUBLISHED_NAME = re.compile(r"(?:.*[/\\])?rdf-[^/\\]*-([cs])\.[ct]sv(?:\.\w+)?")
_SHOWN_ID = re.compile(r"(\d+(?:[ ,.]\d{3})*)(?:[.,]0)?")  # as a spreadsheet may save it: 1,001 or 1001.0
CHANGED = "is named as a file of Curlie's, but has no lines in that layout; a spreadsheet may have changed it"
CREDITS = "credits.txt"  # beside files that have Curlie's layout but not its content

# By the directory's id: the language and path, or None and why the category is left out.
Known = dict[str, tuple[str | None, str]]


def other_source(credits: Member) -> Source:
    with credits.open() as stream:
        return odp.CURLIE._replace(credit=" ".join(as_text(stream, credits.name).read(BLOCK).split()))


def split_fields(line: str) -> list[str]:
    """No id or URL starts with a quote, so a line that does was saved by a program that quotes every field."""
    return next(csv.reader([line], delimiter="\t")) if line.startswith('"') and "\r" not in line else line.split("\t")


def _id(cell: str) -> str:
    """The digits of a category's id, or "" if it is none."""
    if cell.isascii() and cell.isdigit():
        return cell
    found = _SHOWN_ID.fullmatch(normalize("NFKC", cell).strip())
    return re.sub(r"\D", "", found[1]) if found else ""


def _fields(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Row]:
    """As published, or as a spreadsheet saves CSV."""
    head = first_block(stream)
    delimiter = max("\t;,", key=lambda each: sum(each.encode() in line for line in head.splitlines()))
    if delimiter != "\t":
        yield from (row for row in delimited_rows(as_text(stream, name), delimiter, name) if any(row[1]))
        return
    # Only \n ends a record: a description may hold \r. An editor may have turned them all into \r.
    for number, line in enumerate(as_dump_text(stream, name, "\n" if b"\n" in head else None), 1):
        if len(line) > limits.MAX_FIELD_CHARS:
            refuse_huge(f"{name}, line {number}")
        if not line.isascii() and UNDECODED.search(line):
            reading.damage(f"{name}, line {number}", "bytes that are not UTF-8")
        elif line := line.rstrip():
            yield number, split_fields(line)


def read_structure(stream: IO[bytes], name: str, reading: Reading, known: Known) -> Iterator[Category]:
    left_out: dict[str, tuple[None, str]] = {}
    is_read = False
    for number, fields in _fields(stream, name, reading):
        place, external_id = f"{name}, line {number}", _id(fields[0])
        if len(fields) < 2 or not external_id:
            reading.damage(place, "not an id followed by a path")
            continue
        path, is_read = odp.clean_path(fields[1], place), True
        if lang := odp.language(path, reading.adult):
            known[external_id] = lang, path
            description = fields[3].strip() if len(fields) > 3 else ""
            yield Category(lang, path, external_id, description and html_text(description))
        else:
            reason = odp.reason_left_out(path)
            known[external_id] = left_out.setdefault(reason, (None, reason))
    if not is_read:
        raise TaiyakuError(f"{name} {CHANGED}")


def read_content(stream: IO[bytes], name: str, reading: Reading, known: Known) -> Iterator[Listing]:
    placed = False
    for number, fields in _fields(stream, name, reading):
        if len(fields) < 4 or not fields[0]:
            reading.damage(f"{name}, line {number}", "not a URL, a title, a description and a category id")
        elif (category := known.get(_id(fields[-1]))) is None:
            reading.damage(f"{name}, line {number}", f"no category has the id {fields[-1][:20]!r}")
        else:
            placed = True
            if category[0]:
                yield Listing(
                    category[0], category[1], fields[0].strip(), fields[1].strip(), " ".join(fields[2:-1]).strip()
                )
            else:
                reading.left_out[category[1]] += 1
    if not placed:
        cause = "give its -s.tsv file too, and see that no spreadsheet has changed the ids"
        raise TaiyakuError(f"{name} holds listings whose categories are missing: {cause}")
