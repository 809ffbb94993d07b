"""Recognising files by their content, and handing each to its reader."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources import curlie, directory_pages, dmoz, documents, odp, user_tables
from taiyaku.directories.sources.aligned.tables import read_pairs
from taiyaku.directories.sources.aligned.units import GivenUnit, unit_records
from taiyaku.directories.sources.records import Part, Reading, Record, Source
from taiyaku.directories.sources.vocabularies.concepts import Vocabulary
from taiyaku.directories.sources.vocabularies.syntax import SYNTAXES, UNREAD, syntax_of, xml_root
from taiyaku.errors import TaiyakuError
from taiyaku.files.archives import Member, archive_members, folder_members
from taiyaku.files.encodings import is_binary, lossy_text
from taiyaku.files.prose.formats import PROSE_SUFFIXES
from taiyaku.files.streams import as_text, first_block, open_binary
from taiyaku.files.tables import MissingColumnsError
from taiyaku.files.workbooks import WORKBOOK_MAGIC

TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods"}
_NEVER_TABLES = {".md", ".markdown", ".mdx", ".pdf", ".docx"}  # documents, even outside a folder
ALIGNED = ("tmx", "xliff", "po", "mo")
_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_PO_START = re.compile(r'(?:\s|#[^\r\n]*)*+msg(?:id|ctxt)[ \t]+"')
_ABOUT = re.compile("readme|licen[cs]e", re.IGNORECASE)
SAVED_PAGES = Source("saved directory pages", "pages", odp.PAGES_CREDIT)


def recognise(stream: IO[bytes], reading: Reading) -> str:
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
    lines = [
        line
        for line in re.split(r"[\r\n]+", head, maxsplit=limits.MAX_HEADER_LINE)[: limits.MAX_HEADER_LINE]
        if line.strip()
    ]
    columns = user_tables.columns_for(reading)
    if not columns.missing(lines[0].replace('"', "").split("\t")):
        return "table"
    for kind, pattern in (("structure", curlie.STRUCTURE_LINE), ("content", curlie.CONTENT_LINE)):
        matching = [bool(pattern.fullmatch(line[:5000] + line[5000:][-20:])) for line in lines]
        above = lines[: matching.index(True)] if any(matching) else []
        if 2 * sum(matching) >= len(lines) and all(columns.missing(line.split("\t")) for line in above):
            return kind
    paths = [line for line in lines if not line.startswith("#")]
    if 2 * sum(" > " in line for line in paths) > len(paths) and _headless(lines, reading):
        return "list"
    return "binary" if is_binary(data) else "table"


def _headless(lines: list[str], reading: Reading) -> bool:
    """Whether lines that hold `>` paths hold nothing else: the first is then a path too, not a header."""
    columns = user_tables.columns_for(reading)
    if any("\t" in line or not columns.missing(re.split('[,;|"]', line)) for line in lines):
        return False
    tops = {re.sub(r"^\d+ - ", "", line).partition(" > ")[0].strip() for line in lines if " > " in line}
    first = next(line for line in lines if not line.startswith("#"))
    return " > " in first or not re.search("[,;|]", first) or re.sub(r"^\d+ - ", "", first).strip() in tops


class _Curlie:
    """Listings name their categories by id, so they wait until every `-s` file beside them has been read."""

    def __init__(self) -> None:
        self.known: curlie.Known = {}
        self.waiting: list[tuple[str, Member]] = []  # each with the name of its source

    def listings(self, reading: Reading) -> Iterator[Part]:
        for own, member in self.waiting:
            with member.open() as stream:
                yield odp.CURLIE._replace(name=own), curlie.read_content(stream, member.name, reading, self.known)


def _read_vocabulary(stream: IO[bytes], name: str, syntax: str, reading: Reading) -> Vocabulary:
    """The parsers are loaded only for a file that needs them."""
    if syntax == "obo":
        from taiyaku.directories.sources.vocabularies.obo import read_obo

        return read_obo(stream, name, reading)
    from taiyaku.directories.sources.vocabularies.rdf import read_rdf

    return read_rdf(stream, name, syntax, reading)


def _read_units(stream: IO[bytes], name: str, kind: str) -> Iterator[GivenUnit]:
    """The parsers are loaded only for a file that needs them."""
    from taiyaku.directories.sources.aligned import catalogues, exchange

    readers = {
        "tmx": exchange.read_tmx,
        "xliff": exchange.read_xliff,
        "po": catalogues.read_po,
        "mo": catalogues.read_mo,
    }
    return readers[kind](stream, name)


def _read_table(member: Member, stream: IO[bytes], own: str, reading: Reading) -> Part:
    """Of documents in categories, or of pairs."""
    name = member.name
    units = None if reading.columns else read_pairs(stream, name, reading, headless=False)
    if units is None:
        try:
            return Source(own, "table"), user_tables.read_table(stream, name, reading)
        except MissingColumnsError:
            if reading.columns or (units := read_pairs(stream, name, reading, headless=True)) is None:
                raise
    return Source(own, "units"), unit_records(units, name, member.path, reading)


def _read_file(
    member: Member, stream: IO[bytes], kind: str, own: str, dump: _Curlie, reading: Reading
) -> Iterator[Part]:
    name = member.name
    if kind == "content":
        dump.waiting.append((own, member))
    elif kind == "structure":
        yield odp.CURLIE._replace(name=own), curlie.read_structure(stream, name, reading, dump.known)
    elif kind == "dmoz":
        yield odp.DMOZ._replace(name=own), dmoz.read_dump(stream, name, reading)
    elif kind == "page":
        page = directory_pages.DirectoryPage(as_text(stream, name).read(limits.MAX_FIELD_CHARS), name)
        yield SAVED_PAGES._replace(name=own), page.records(reading)
    elif kind in SYNTAXES:
        reading.vocabularies.append((own, _read_vocabulary(stream, name, kind, reading)))
    elif kind == UNREAD:
        raise TaiyakuError(
            f"{name} is OWL/XML, or OWL in functional or Manchester syntax: save it as RDF/XML or Turtle"
        )
    elif kind == "list":
        yield Source(own, "table"), user_tables.read_list(stream, name, reading)
    elif kind == "table":
        yield _read_table(member, stream, own, reading)
    elif kind in ALIGNED:
        yield Source(own, "units"), unit_records(_read_units(stream, name, kind), name, member.path, reading)
    elif kind != "empty" or not curlie.FILE_NAME.fullmatch(member.path.name):
        cause = (
            "empty"
            if kind == "empty"
            else "not a directory dump, a directory page, a vocabulary, a translation memory or a table"
        )
        raise TaiyakuError(f"{name} is {cause}")


def _read_members(members: Iterable[Member], own: str, top: str, reading: Reading) -> Iterator[Part]:
    """Text files are documents, unless they come with a dump or are the readme or licence of a table or vocabulary."""
    dumps: dict[PurePosixPath, _Curlie] = defaultdict(_Curlie)
    has_tree = False  # in a table, a vocabulary or a translation memory
    texts: list[Member] = []
    unknown: list[MissingColumnsError] = []
    for member in members:
        with member.open() as stream:
            kind, folder = recognise(stream, reading), member.path.parent
            suffix = member.path.suffix.lower()
            if kind in ("structure", "content", "dmoz", "page"):
                yield from _read_file(member, stream, kind, own, dumps[folder], reading)
            elif kind in SYNTAXES and suffix not in PROSE_SUFFIXES:  # two Markdown links can look like Turtle
                vocabulary = _read_vocabulary(stream, member.name, kind, reading)
                reading.vocabularies.append((own, replace(vocabulary, in_folder=True)))
                has_tree |= not vocabulary.only_labels
            elif kind in ALIGNED:
                has_tree = True
                yield from _read_file(member._replace(path=top / member.path), stream, kind, own, _Curlie(), reading)
            elif kind == "empty":
                continue
            elif kind in ("table", "list") and TABLE_SUFFIXES & {each.lower() for each in member.path.suffixes}:
                try:
                    parts = list(_read_file(member, stream, kind, own, _Curlie(), reading))
                except MissingColumnsError as error:
                    unknown.append(error)
                    reading.damage(member.name, str(error).removeprefix(f"{member.name} "))
                else:
                    has_tree = True
                    yield from parts
            elif suffix in PROSE_SUFFIXES:
                texts.append(member)
            else:
                reading.left_out["files of other kinds"] += 1
    for dump in dumps.values():
        yield from dump.listings(reading)
    if not (dumps or texts or has_tree):
        raise (
            unknown[0]
            if unknown
            else TaiyakuError(
                f"{own} holds no dump, vocabulary, table, translation memory, text, Markdown, HTML, PDF or Word file"
            )
        )
    if dumps or has_tree:
        texts = [member for member in texts if not _ABOUT.match(member.path.name)]
    if dumps:
        reading.left_out["text files that came with a dump"] += len(texts)
    elif texts:
        yield Source(own, "folder"), _read_documents(sorted(texts, key=lambda member: member.path), top, reading)


def _read_documents(members: list[Member], top: str, reading: Reading) -> Iterator[Record]:
    # An archive of one folder stands for that folder.
    wrapped = not top and len({member.path.parts[0] for member in members}) == 1 and len(members[0].path.parts) > 1
    paths = [member.path if wrapped else (top or "archive") / member.path for member in members]
    return documents.read_documents(list(zip(members, paths, strict=True)), reading)


def _opened(stream: IO[bytes], name: str) -> Member:
    """Stays open, since a pipe cannot be opened twice."""
    return Member(name, PurePosixPath(Path(name).name), lambda: nullcontext(stream))


def read_paths(paths: Iterable[tuple[Path, str]], reading: Reading) -> Iterator[Part]:
    """The records of files, archives and folders. Each comes with the name that the user knows it by.

    Vocabularies are left in `reading`.
    """
    loose = _Curlie()
    with ExitStack() as files:
        for path, name in paths:
            own = name if "://" in name else str(path.resolve()).encode(errors="replace").decode()
            name = name.partition("?")[0] if "://" in name else name  # a query tells sources apart, but is no file name
            if path.is_dir():
                yield from _read_members(folder_members(path), own, PurePosixPath(own).name or "root", reading)
                continue
            stream = files.enter_context(open_binary(path, name))
            if (members := archive_members(stream, name)) is not None:
                yield from _read_members(members, own, "", reading)
            else:
                member, kind = _opened(stream, name), recognise(stream, reading)
                if kind in ("table", "markup", "binary") and path.suffix.lower() in _NEVER_TABLES:
                    place = PurePosixPath(name if "://" in name else own)
                    inside = PurePosixPath(place.parent.name or "root", place.name)
                    yield Source(own, "folder"), documents.read_documents([(member, inside)], reading)
                else:
                    yield from _read_file(member, stream, kind, own, loose, reading)
        yield from loose.listings(reading)
