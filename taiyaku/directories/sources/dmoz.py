"""DMOZ's RDF dumps. They are not sound XML, so records are cut out of the text, and no parser could load an entity."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources import odp
from taiyaku.directories.sources.records import Category, Listing, Reading, Record
from taiyaku.errors import TaiyakuError
from taiyaku.files.markup import html_text
from taiyaku.files.rows import refuse_huge
from taiyaku.files.streams import BLOCK, UNDECODED, as_dump_text

_PREFIX = r"(?:\w{1,20}:)?"
ROOT = re.compile(rf"<{_PREFIX}RDF[\s>]")
_END = re.compile(rf"</{_PREFIX}RDF\s*>")
_START = re.compile(rf"<{_PREFIX}(?:Topic|ExternalPage|Alias)[\s>]")
_OPENING = re.compile(rf"""<{_PREFIX}(\w+)\s+{_PREFIX}(?:id|about)\s*=\s*(?:"([^"]*)"|'([^']*)')\s*(/?)""")
_FIELD = re.compile(rf"<{_PREFIX}(Title|Description|topic|catid)>(?:<!\[CDATA\[([^]]{{0,9999}})\]\]>|([^<]*))")
_LINK = re.compile(rf'<{_PREFIX}(altlang|symbolic)\d?\s+{_PREFIX}resource="([^"<]*)"')
_REFERENCE = re.compile(r"&#?\w{1,10};")
_FORBIDDEN = re.compile(f"[\x00-\x08\x0b\x0c\x0e-\x1f]|{UNDECODED.pattern}+")


def _unescape(text: str) -> str:
    if "&" in text:
        text = _REFERENCE.sub(lambda match: html.unescape(match[0]), text)
    return (text if text.isprintable() else _FORBIDDEN.sub(" ", text)).strip()


def _elements(stream: IO[bytes], name: str) -> Iterator[tuple[int, str]]:
    """The line and the text of each record, up to the start of the next."""
    text = as_dump_text(stream, name)
    line, rest = 1, ""
    while block := text.read(max(BLOCK, len(rest))):
        rest += block
        starts = [0, *(match.start() for match in _START.finditer(rest, 1))]
        for start, end in pairwise(starts):
            if end - start > limits.MAX_FIELD_CHARS:
                refuse_huge(f"{name}, line {line}")
            element = rest[start:end]
            yield line, element
            line += element.count("\n")
        rest = rest[starts[-1] :]
        if len(rest) > limits.MAX_FIELD_CHARS:
            refuse_huge(f"{name}, line {line}")
    if not _END.search(rest):
        raise TaiyakuError(f"{name} is truncated: it ends before </RDF>")
    yield line, rest


def read_dump(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Record]:
    topic: str | None = None  # as written; before May 2003 a page belongs to the last topic
    written, path, lang = "", "", None
    for line, element in _elements(stream, name):
        opening = _OPENING.match(element)
        kind = opening[1] if opening else ""
        if kind == "Alias" or not _START.match(element):
            continue
        fields = {key: html.escape(data) if data else value for key, data, value in _FIELD.findall(element)}
        subject = (opening[2] or opening[3] or "") if opening else None
        if kind != "ExternalPage":
            topic = subject
        category = fields.get("topic", topic)
        if not opening or not (opening[4] or f"{kind}>" in element):
            reading.damage(f"{name}, line {line}", "the record is cut off")
            continue
        if category is None or UNDECODED.search(category) or (kind == "ExternalPage" and not subject):
            reading.damage(f"{name}, line {line}", "the record's category or URL is missing or unreadable")
            continue
        if category != written:
            written, path = category, odp.clean_path(_unescape(category), f"{name}, line {line}")
            lang = odp.language(path, reading.adult)
        if lang is None:
            if kind == "ExternalPage":
                reading.left_out[odp.reason_left_out(path)] += 1
            continue
        description = _unescape(fields.get("Description", ""))
        if kind == "ExternalPage":
            yield Listing(lang, path, _unescape(subject or ""), _unescape(fields.get("Title", "")), description)
            continue
        yield Category(lang, path, _unescape(fields.get("catid", "")), description and html_text(description))
        for link, value in _LINK.findall(element):
            target = odp.clean_path(_without_label(_unescape(value)), f"{name}, line {line}")
            yield from odp.editor_link(link, path, target, reading.adult)


def _without_label(value: str) -> str:
    """The path in `Label:Top/path`. Label and path may both hold colons."""
    root = re.search(r"(?:^|:)((?:Top|Kids_and_Teens)(?:/.*|$))", value)
    return root[1] if root else value.split(":", 1)[-1]
