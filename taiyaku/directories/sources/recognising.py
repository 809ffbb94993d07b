"""Telling what a source file is by its content."""

import re
from contextlib import suppress
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources import curlie, directory_pages, dmoz
from taiyaku.directories.sources.tables.columns import source_columns
from taiyaku.directories.sources.tables.reader import list_rows
from taiyaku.directories.sources.vocabularies.syntax import syntax_of, xml_root
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.archives import Member
from taiyaku.files.columns import Named
from taiyaku.files.encodings import is_binary, lossy_text
from taiyaku.files.rows import ignore
from taiyaku.files.streams import first_block
from taiyaku.files.tables import find_tables
from taiyaku.files.workbooks import WORKBOOK_MAGIC

ALIGNED = ("tmx", "xliff", "po", "mo")
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods"}
_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_PO_START = re.compile(r'(?:\s|#[^\r\n]*)*+msg(?:id|ctxt)[ \t]+"')
_NO_PATH = re.compile(r"[。！？\t]|[a-z]{3}[.!?]$|^[{\[]")  # a sentence, a row or JSON


def recognise(stream: IO[bytes], name: str, named: Named) -> str:
    """A vocabulary's syntax, one of ALIGNED, or one of: empty, binary, dmoz, page, markup, structure, content, list.

    Anything else is a table, which may yet prove wrong.
    """
    data = first_block(stream)
    if data.startswith(WORKBOOK_MAGIC):
        return "table"
    if data.startswith(_MO_MAGIC):
        return "mo"
    head = lossy_text(data).lstrip()
    if not head:
        return "empty"
    if syntax := syntax_of(head):
        return syntax
    if _PO_START.match(head):
        return "po"
    if (root := xml_root(head)) in ALIGNED:
        return root
    if head.startswith("<"):
        is_dump = dmoz.ROOT.search(head) and root in ("RDF", "")
        return "dmoz" if is_dump else "page" if directory_pages.SIGN.search(head) else "markup"
    lines = re.split(r"[\r\n]+", head, maxsplit=limits.MAX_HEADER_LINE)[: limits.MAX_HEADER_LINE]
    lines = [line for line in lines if line.strip() and not line.startswith("```")]
    if kind := _curlie_kind(lines, name, named):
        return kind
    return "list" if _is_list(lines, named) else "binary" if is_binary(data) else "table"


def _curlie_kind(lines: list[str], name: str, named: Named) -> str | None:
    """Curlie's files have no header, so a full line above the records is one, unless the file's name says otherwise."""
    lines = ["\t".join(curlie.split_fields(line)) for line in lines]
    for kind, pattern in (("structure", curlie.STRUCTURE_LINE), ("content", curlie.CONTENT_LINE)):
        matching = [bool(pattern.fullmatch(line[:5000] + line[5000:][-20:])) for line in lines]
        if 2 * sum(matching) >= len(lines) > 0:
            above = [line.split("\t") for line in lines[: matching.index(True)] if line.strip().count("\t") > 1]
            if not above or (curlie.FILE_NAME.fullmatch(name) and not _has_header(above, named)):
                return kind
    published = curlie.PUBLISHED_NAME.fullmatch(name)
    if published and not _has_header([re.split('[,;"\t]', line) for line in lines], named):
        return "structure" if published[1] == "s" else "content"
    return None


def _is_list(lines: list[str], named: Named) -> bool:
    """Whether most lines are `>` paths and hold nothing else: the first is then a path too, not a header."""
    names = [name for _, (_, name) in list_rows(lines)]
    tops = {name.partition(" > ")[0].strip() for name in names if " > " in name}
    paths = [name for name in names if name.partition(" > ")[0].strip() in tops and not _NO_PATH.search(name)]
    if 2 * len(paths) <= len(names) or _has_header([re.split('[,;|"\t]', name) for name in names], named):
        return False
    return names[0] in paths or not re.search(r"[,;|\t{\[]", names[0])


def _has_header(rows: list[list[str]], named: Named) -> bool:
    return source_columns(named).heading(list(enumerate(rows))) is not None


def holds_table(member: Member, stream: IO[bytes], kind: str, named: Named) -> bool:
    """In a folder, a text file or JSON is a table only if it plainly is one."""
    suffixes = {each.lower() for each in member.path.suffixes}
    if kind not in ("table", "list") or not suffixes & {".txt", ".text", ".json", *_TABLE_SUFFIXES}:
        return False
    if kind == "list" or suffixes & _TABLE_SUFFIXES:
        return True
    if ".json" in suffixes or b"\t" in first_block(stream).partition(b"\n")[0]:
        with suppress(TaiyakuError):
            return len(find_tables(stream, member.name, source_columns(named), Account(), ignore)[0].places) > 1
    return False
