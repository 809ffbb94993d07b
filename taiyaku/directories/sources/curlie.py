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
from taiyaku.files.rows import refuse_huge
from taiyaku.files.streams import BLOCK, UNDECODED, as_dump_text, as_text, first_block

STRUCTURE_LINE = re.compile(r"\d+\t[^\t]*\t\d+(\t.*)?")
CONTENT_LINE = re.compile(r"[^\t]+\t[^\t]*\t.*\t\d+\s*")
FILE_NAME = re.compile(r".*-[cs]\.tsv(\.\w+)?")
PUBLISHED_NAME = re.compile(f"rdf-{FILE_NAME.pattern}")
CREDITS = "credits.txt"  # beside files that have Curlie's layout but not its content

# By the directory's id: the language and path, or None and why the category is left out.
Known = dict[str, tuple[str | None, str]]


def other_source(credits: Member) -> Source:
    with credits.open() as stream:
        return odp.CURLIE._replace(credit=" ".join(as_text(stream, credits.name).read(BLOCK).split()))


def split_fields(line: str) -> list[str]:
    """No id or URL starts with a quote, so a line that does was saved by a program that quotes every field."""
    return next(csv.reader([line], delimiter="\t")) if line.startswith('"') and "\r" not in line else line.split("\t")


def _fields(stream: IO[bytes], name: str, reading: Reading) -> Iterator[tuple[int, list[str]]]:
    # Only \n ends a record: a description may hold \r. An editor may have turned them all into \r.
    newline = "\n" if b"\n" in first_block(stream) else None
    for number, line in enumerate(as_dump_text(stream, name, newline), 1):
        if len(line) > limits.MAX_FIELD_CHARS:
            refuse_huge(f"{name}, line {number}")
        if not line.isascii() and UNDECODED.search(line):
            reading.damage(f"{name}, line {number}", "bytes that are not UTF-8")
        elif line := line.rstrip():
            yield number, split_fields(line)


def read_structure(stream: IO[bytes], name: str, reading: Reading, known: Known) -> Iterator[Category]:
    left_out: dict[str, tuple[None, str]] = {}
    for number, fields in _fields(stream, name, reading):
        place, external_id = f"{name}, line {number}", normalize("NFKC", fields[0].strip())
        if len(fields) < 2 or not external_id.isdigit():
            reading.damage(place, "not an id followed by a path")
            continue
        path = odp.clean_path(fields[1], place)
        if lang := odp.language(path, reading.adult):
            known[external_id] = lang, path
            description = fields[3].strip() if len(fields) > 3 else ""
            yield Category(lang, path, external_id, description and html_text(description))
        else:
            reason = odp.reason_left_out(path)
            known[external_id] = left_out.setdefault(reason, (None, reason))


def read_content(stream: IO[bytes], name: str, reading: Reading, known: Known) -> Iterator[Listing]:
    placed = False
    for number, fields in _fields(stream, name, reading):
        if len(fields) < 4 or not fields[0]:
            reading.damage(f"{name}, line {number}", "not a URL, a title, a description and a category id")
        elif (category := known.get(normalize("NFKC", fields[-1]))) is None:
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
        raise TaiyakuError(f"{name} holds listings whose categories are missing: give its -s.tsv file too")
