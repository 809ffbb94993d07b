"""Telling what a source file is by its content."""

import re
from contextlib import suppress
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources import curlie, directory_pages, dmoz
from taiyaku.directories.sources.tables.columns import source_columns
from taiyaku.directories.sources.tables.reader import LIST_LINE
from taiyaku.directories.sources.vocabularies.syntax import syntax_of, xml_root
from taiyaku.errors import TaiyakuError
from taiyaku.files.archives import Member
from taiyaku.files.columns import Named
from taiyaku.files.encodings import is_binary, lossy_text
from taiyaku.files.streams import first_block
from taiyaku.files.tables import first_table
from taiyaku.files.workbooks import WORKBOOK_MAGIC

ALIGNED = ("tmx", "xliff", "po", "mo")
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods"}
_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_PO_START = re.compile(r'(?:\s|#[^\r\n]*)*+msg(?:id|ctxt)[ \t]+"')
_SENTENCE = re.compile(r"[。！？]|[a-z]{3}[.!?]$")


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
    for kind, pattern in (("structure", curlie.STRUCTURE_LINE), ("content", curlie.CONTENT_LINE)):
        matching = [bool(pattern.fullmatch(line[:5000] + line[5000:][-20:])) for line in lines]
        if any(matching) and 2 * sum(matching) >= len(lines):
            # Curlie's files have no header, so a full line above the records is one, unless the name says otherwise.
            above = [line.split("\t") for line in lines[: matching.index(True)]]
            if curlie.FILE_NAME.fullmatch(name) and not source_columns(named).heading(list(enumerate(above))):
                return kind
            if all(sum(map(bool, cells)) < 3 for cells in above):
                return kind
    return "list" if _is_list(lines, named) else "binary" if is_binary(data) else "table"


def _is_list(lines: list[str], named: Named) -> bool:
    """Whether most lines are `>` paths and hold nothing else: the first is then a path too, not a header."""
    paths = [found[3] for line in lines if (found := LIST_LINE.fullmatch(line.strip()))]
    tops = {path.partition(" > ")[0].strip() for path in paths if " > " in path}
    if 2 * sum(" > " in path or path in tops for path in paths) <= len(paths) or paths[0].startswith(("{", "[")):
        return False
    if any("\t" in path for path in paths) or 2 * sum(bool(_SENTENCE.search(path)) for path in paths) >= len(paths):
        return False
    if source_columns(named).heading([(0, re.split('[,;|"]', path)) for path in paths]):
        return False
    return " > " in paths[0] or paths[0] in tops or not re.search("[,;|]", paths[0])


def holds_table(member: Member, stream: IO[bytes], kind: str, named: Named) -> bool:
    """In a folder, a text file or JSON is a table only if it plainly is one."""
    suffixes = {each.lower() for each in member.path.suffixes}
    if kind not in ("table", "list") or not suffixes & {".txt", ".text", ".json", *_TABLE_SUFFIXES}:
        return False
    if kind == "list" or suffixes & _TABLE_SUFFIXES:
        return True
    if ".json" in suffixes or b"\t" in first_block(stream).partition(b"\n")[0]:
        with suppress(TaiyakuError):
            table = first_table(stream, member.name, source_columns(named))
            return table is not None and len(table.places) > 1
    return False
