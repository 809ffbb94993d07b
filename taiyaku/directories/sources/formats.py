"""Handing each file of a crawl to its reader."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources import curlie, directory_pages, dmoz, documents, odp
from taiyaku.directories.sources.aligned.tables import read_pairs, unit_columns
from taiyaku.directories.sources.aligned.units import GivenUnit, unit_records
from taiyaku.directories.sources.recognising import ALIGNED, holds_table, recognise
from taiyaku.directories.sources.records import Part, Reading, Record, Source
from taiyaku.directories.sources.tables.columns import source_columns
from taiyaku.directories.sources.tables.reader import list_table, read_table
from taiyaku.directories.sources.vocabularies.concepts import Vocabulary
from taiyaku.directories.sources.vocabularies.syntax import SYNTAXES, UNREAD
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Taken
from taiyaku.files.archives import Member, archive_members, folder_members
from taiyaku.files.grids import grids
from taiyaku.files.prose.formats import PROSE_SUFFIXES
from taiyaku.files.streams import as_text, open_binary
from taiyaku.files.tables import MissingColumnsError, check_found, tables_in, unfound

_NEVER_TABLES = {".md", ".markdown", ".mdx", ".pdf", ".docx"}  # documents, even outside a folder
_DUMPS = ("structure", "content", "dmoz", "page")
_DESCRIBED = {
    "structure": "Curlie's categories",
    "content": "Curlie's listings",
    "dmoz": "a DMOZ dump",
    "page": "a directory page",
    **dict.fromkeys(SYNTAXES, "a vocabulary"),
    **{kind: f"{kind.upper()} units" for kind in ALIGNED},
}
_ABOUT = re.compile("readme|licen[cs]e", re.IGNORECASE)
SAVED_PAGES = Source("saved directory pages", "pages", odp.PAGES_CREDIT)


class _Curlie:
    """Listings name their categories by id, so they wait until every `-s` file beside them has been read."""

    def __init__(self) -> None:
        self.known: curlie.Known = {}
        self.waiting: list[tuple[str, Member]] = []  # each with the name of its source
        self.source = odp.CURLIE
        self.owners: list[str] = []  # the sources of its categories, whose credit is known only at the end

    def listings(self, reading: Reading) -> Iterator[Part]:
        for own in self.owners:
            yield self.source._replace(name=own), iter(())
        for own, member in self.waiting:
            with member.open() as stream:
                yield self.source._replace(name=own), curlie.read_content(stream, member.name, reading, self.known)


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
    """Of documents in categories or, where it has no more of a tree than a category, of pairs."""
    name, found = member.name, grids(stream, member.name, reading, reading.damage)
    columns, of_pairs = source_columns(reading.columns), unit_columns(reading.columns)
    trees, pairs = (tables_in(found, each, reading, reading.damage) for each in (columns, of_pairs))
    roles = {role for role, _ in reading.columns if role in columns.names}.union(*(table.places for table in trees))
    if not pairs or roles - {"category", "id"}:
        try:
            records = [read_table(table, member.folder / member.path, reading) for table in trees]
            check_found(trees, found, name, columns)
            return Source(own, "table"), chain(*records)
        except MissingColumnsError as error:
            if not trees and curlie.FILE_NAME.fullmatch(name):
                raise MissingColumnsError(f"{name} {curlie.CHANGED}") from error
            if not (trees and pairs):
                raise
    check_found(pairs, found, name, of_pairs)
    return Source(own, "units"), unit_records(read_pairs(pairs, reading), name, member.path, reading)


def _read_file(
    member: Member, stream: IO[bytes], kind: str, own: str, dump: _Curlie, reading: Reading
) -> Iterator[Part]:
    name = member.name
    if kind in _DESCRIBED:
        reading.read.append(Taken(name, _DESCRIBED[kind]))
    if kind == "content":
        dump.waiting.append((own, member))
    elif kind == "structure":
        dump.owners.append(own)
        yield odp.CURLIE._replace(name=own, credit=""), curlie.read_structure(stream, name, reading, dump.known)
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
        yield Source(own, "table"), read_table(list_table(stream, name, reading), member.folder / member.path, reading)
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


def _read_members(members: Iterable[Member], own: str, top: str, name: str, reading: Reading) -> Iterator[Part]:
    """Text files are documents, unless they come with a dump or are the readme or licence of a table or vocabulary."""
    dumps: dict[PurePosixPath, _Curlie] = defaultdict(_Curlie)
    has_tree = False  # in a table, a vocabulary or a translation memory
    texts: list[Member] = []
    unknown: list[MissingColumnsError] = []
    for member in members:
        with member.open() as stream:
            kind, folder = recognise(stream, member.name, reading.columns), member.path.parent
            suffix = member.path.suffix.lower()
            if kind in _DUMPS:
                yield from _read_file(member, stream, kind, own, dumps[folder], reading)
            elif kind in SYNTAXES and suffix not in PROSE_SUFFIXES:  # two Markdown links can look like Turtle
                vocabulary = _read_vocabulary(stream, member.name, kind, reading)
                reading.vocabularies.append((own, replace(vocabulary, in_folder=True)))
                reading.read.append(Taken(member.name, _DESCRIBED[kind]))
                has_tree |= not vocabulary.only_labels
            elif kind in ALIGNED:
                has_tree = True
                yield from _read_file(member._replace(path=top / member.path), stream, kind, own, _Curlie(), reading)
            elif kind == "empty":
                reading.leave_out("empty files", member.name)
            elif holds_table(member, stream, kind, reading.columns):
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
                reading.leave_out("files of other kinds", member.name)
    for member in [each for each in texts if each.path.name == curlie.CREDITS and each.path.parent in dumps]:
        texts.remove(member)
        dumps[member.path.parent].source = curlie.other_source(member)
    for dump in dumps.values():
        yield from dump.listings(reading)
    if not (dumps or texts or has_tree):
        kinds = "dump, vocabulary, table, translation memory, text, Markdown, HTML, PDF or Word file"
        raise unknown[0] if unknown else TaiyakuError(f"{own} holds no {kinds}")
    kept = []
    for member in sorted(texts, key=lambda member: member.path):
        if (dumps or has_tree) and _ABOUT.match(member.path.name):
            reading.leave_out("readme and licence files", member.name)
        elif dumps:
            reading.leave_out("text files that came with a dump", member.name)
        else:
            kept.append(member)
    if kept:
        yield Source(own, "folder"), _read_documents(kept, top, name, reading)


def _read_documents(members: list[Member], top: str, name: str, reading: Reading) -> Iterator[Record]:
    # An archive of one folder stands for that folder.
    wrapped = not top and len({member.path.parts[0] for member in members}) == 1 and len(members[0].path.parts) > 1
    paths = [member.path if wrapped else (top or "archive") / member.path for member in members]
    return documents.read_documents(list(zip(members, paths, strict=True)), name, reading)


def _opened(stream: IO[bytes], name: str, place: PurePosixPath) -> Member:
    """Stays open, since a pipe cannot be opened twice."""
    return Member(name, PurePosixPath(Path(name).name), lambda: nullcontext(stream), PurePosixPath(place.parent.name))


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
                top = PurePosixPath(own).name or "root"
                yield from _read_members(folder_members(path, reading.leave_out), own, top, name, reading)
                continue
            stream = files.enter_context(open_binary(path, name))
            if (members := archive_members(stream, name, reading.leave_out)) is not None:
                yield from _read_members(members, own, "", name, reading)
            else:
                place = PurePosixPath(name if "://" in name else own)
                member, kind = _opened(stream, name, place), recognise(stream, name, reading.columns)
                if kind in ("table", "markup", "binary") and path.suffix.lower() in _NEVER_TABLES:
                    inside = PurePosixPath(place.parent.name or "root", place.name)
                    yield Source(own, "folder"), documents.read_documents([(member, inside)], name, reading)
                else:
                    yield from _read_file(member, stream, kind, own, loose, reading)
        yield from loose.listings(reading)
    # Those of other roles may be meant for a glossary or for anchors.
    if wrong := unfound([each for each in reading.columns if each[0] in source_columns(()).names], reading):
        raise TaiyakuError(wrong[0])
