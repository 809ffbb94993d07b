"""The records of a table of categories and documents, or of a plain list of categories.

A first reading gathers how the rows name their categories (namings.py), and lays out the tree that they make
together (forms.py). A second one yields the documents, so that their text need not fit in memory.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import TableLanguage
from taiyaku.directories.sources.records import Category, EditorLink, Listing, Reading, Record, short_hash, synonyms_of
from taiyaku.directories.sources.tables.columns import language_views, source_columns
from taiyaku.directories.sources.tables.forms import lay_out
from taiyaku.directories.sources.tables.namings import Naming, is_document, read_namings
from taiyaku.files.account import Taken
from taiyaku.files.grids import CellGrid
from taiyaku.files.language_tags import labelled
from taiyaku.files.markup import clean, plain
from taiyaku.files.rows import Row
from taiyaku.files.streams import as_text
from taiyaku.files.tables import Table

# As product taxonomies are published: `Home > Garden`, `536 - Home > Garden` or `gid://shop/hg-2 : Home > Garden`.
_LIST_LINE = re.compile(r"(?!```)(?:(\d+) [-–—] |([!-~]+) +: )?([^#].*)")
# The first of these that a cell has parts its synonyms, so the later ones can be inside a name. A JSON list has " > ".
_BETWEEN_SYNONYMS = [re.compile(each) for each in ("[|｜\n]", " > ", "[;；]", "、")]
_AS_OPTION = dict.fromkeys(["levels", "category_name", "own_name"], "category")


def list_rows(lines: Iterable[str]) -> Iterator[Row]:
    """The id and the path of each line of a plain list."""
    for number, line in enumerate(lines, 1):
        if found := _LIST_LINE.fullmatch(clean(line).replace("\xa0", " ")):
            yield number, [found[1] or found[2] or "", found[3]]


def list_table(stream: IO[bytes], name: str, reading: Reading) -> Table:
    grid = CellGrid(name, lambda: list_rows(as_text(stream, name)))
    places = {"category_id": [0], "levels": [1]}
    return Table(grid, 0, ["id", "path"], places, source_columns(()), reading, reading.damage)


class _TableSide(NamedTuple):
    """The columns that are read together. A table has one side, or one for each language."""

    table: Table
    namings: list[Naming]  # of each row
    tree: list[Record]
    taken: Taken


def read_table(table: Table, path: PurePosixPath, reading: Reading) -> Iterator[Record]:
    """What proves to be no such table fails here, before anything is yielded."""
    views = language_views(table.columns, table.header) if table.start else {"": table.places}
    wanted = [reading.lang] if reading.lang in views else list(views)
    sides = [_survey(replace(table.quietly(), places=views[lang]), lang, path, reading) for lang in wanted]
    return _records(table, sides, reading)


def _survey(table: Table, lang: str, path: PurePosixPath, reading: Reading) -> _TableSide:
    """The first reading. `lang` is what the headers say, if anything."""
    told_by = "its lang column" if "lang" in table.places else "--lang" if reading.lang else lang and "its headers"
    namings, lang, language = [], reading.lang or lang, TableLanguage(table.name)
    for row, naming in read_namings(table):
        namings.append(naming)
        if not told_by:
            language.add(">".join([*naming.levels, naming.name]), f"{row['title']} {row['text'][:300]}")
    if not told_by:
        lang, told_by = language.decide(table.grid.sheet, path, reading)
    by_lang = defaultdict(list)
    for naming in dict.fromkeys(namings):
        naming.lang = labelled(naming.lang) or naming.lang or lang
        if naming.name or any(naming.levels):
            by_lang[naming.lang].append(naming)
    form, tree, languages = "a tree", list[Record](), tuple(filter(by_lang.get, LANGUAGES))
    for each in languages:
        form, records = lay_out(by_lang[each], table, reading)
        tree += records
    kind = f"documents in {form}" if "text" in table.places else form
    if "text" not in table.places and table.places.keys() & {"title", "url"}:
        kind += " with listings but no text column"
    columns = tuple((_AS_OPTION.get(role, role), header) for role, header in table.taken(kind).columns)
    return _TableSide(table, namings, tree, Taken(table.name, kind, columns, languages, told_by))


def _records(table: Table, sides: Sequence[_TableSide], reading: Reading) -> Iterator[Record]:
    """The second reading."""
    for side in sides:
        reading.read.append(side.taken)
        yield from side.tree
    used = [at for side in sides for at in chain(*side.table.places.values())]
    declared: set[Naming] = set()
    for number, (line, cells) in enumerate(table.rows(used)):
        paths = []
        for side in sides:
            row, naming = side.table.record(cells), side.namings[number]
            if not naming.homes:
                _account_for(row, naming.lang, table.place(line), reading)
            elif not is_document(row):
                if naming in declared and not row["synonyms"]:
                    reading.leave_out("rows that repeat a category", table.place(line))
                declared.add(naming)
            for home in naming.homes:
                yield from _row_records(row, home)
            paths += [home.path for home in naming.homes[:1]]
        if len(set(paths)) == 2:
            yield EditorLink("ja", paths[0], "altlang", paths[1])


def _account_for(row: Mapping[str, str], lang: str, place: str, reading: Reading) -> None:
    """For a row that has no place in the tree."""
    if not lang:
        reading.damage(place, "no lang")
    elif lang not in LANGUAGES:
        reading.leave_out(f"rows whose lang is {lang[:20]!r}", place)
    elif row["title"] or row["text"]:
        reading.damage(place, "no category")
    else:
        reading.leave_out("rows with no category and no text, such as variants", place)


def _row_records(row: Mapping[str, str], home: Category) -> Iterator[Record]:
    if is_document(row):
        # A made-up URL stays the same when rows move, so that a reviewer's decisions keep their documents.
        url = row["url"] or f"{home.lang}:{row['id'] or short_hash(row['title'] + '|' + row['text'])}"
        yield Listing(home.lang, home.path, url, plain(row["title"]), plain(row["text"]))
    elif row["definition"] or not home.external_id:
        yield home._replace(description=plain(row["definition"]))
    if cell := plain(row["synonyms"]):
        synonyms = next((between.split(cell) for between in _BETWEEN_SYNONYMS if between.search(cell)), [cell])
        yield from synonyms_of(home.lang, home.path, home.name, synonyms)
