"""The records of a table of categories and documents, or of a plain list of categories."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePosixPath
from typing import IO

from taiyaku import limits
from taiyaku.directories.sources.records import Category, EditorLink, Listing, Reading, Record, short_hash, synonyms_of
from taiyaku.directories.sources.tables.columns import language_views, source_columns
from taiyaku.directories.sources.tables.paths import Naming
from taiyaku.directories.sources.tables.survey import RowCategory, TableSide, lay_out
from taiyaku.files.account import Account
from taiyaku.files.columns import Heading, Places, headers_of
from taiyaku.files.grids import CellGrid
from taiyaku.files.markup import plain
from taiyaku.files.streams import as_text
from taiyaku.files.tables import Table, by_role, find_tables

# As product taxonomies are published: `Home > Garden`, `536 - Home > Garden` or `gid://shop/hg-2 : Home > Garden`.
LIST_LINE = re.compile(r"(?:(\d+) - |([!-~]+) +: )?([^#].*)")
# The first of these that a cell has parts its synonyms, so the later ones can be inside a name. A JSON list has " > ".
_BETWEEN_SYNONYMS = [re.compile(each) for each in ("[|｜\n]", " > ", "[;；]", "、")]
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")  # as a data frame writes a column of ids that has gaps
_PATH = re.compile(r">|/.*/")
_OUTLINE_ROLES = {"category", "category_name", "category_id", "id", "lang", "definition", "synonyms"}
_EMPTY = dict.fromkeys([*headers_of("source"), "depth"], "")

Cells = dict[str, str]
Above = dict[int, str]  # the steps that earlier rows gave, by column or by depth


def read_table(stream: IO[bytes], name: str, path: PurePosixPath, reading: Reading) -> Iterator[Record]:
    def tables(account: Account) -> Iterator[Table]:
        for table in find_tables(stream, name, source_columns(reading.columns), account, account.damage):
            if table.places.keys() <= _OUTLINE_ROLES:
                table.measure_indentation("category" if "category" in table.places else "category_name")
            yield table

    return _read(tables, name, path, reading)


def read_list(stream: IO[bytes], name: str, path: PurePosixPath, reading: Reading) -> Iterator[Record]:
    def tables(account: Account) -> Iterator[Table]:
        lines = ((n, LIST_LINE.fullmatch(line.strip())) for n, line in enumerate(as_text(stream, name), 1))
        rows = ((n, [line[1] or line[2] or "", line[3]]) for n, line in lines if line and line[0][:3] != "```")
        heading = Heading(0, ["id", "path"], {"category_id": [0], "levels": [1]})
        yield Table(CellGrid(name, [], rows), heading, source_columns(()), account, account.damage)

    return _read(tables, name, path, reading)


def _read(
    tables: Callable[[Account], Iterator[Table]], name: str, path: PurePosixPath, reading: Reading
) -> Iterator[Record]:
    """Reads the rows twice. A file that is no such table fails here, before anything is yielded."""
    surveyed = [_survey(table, path, reading) for table in tables(Account())]
    trees = list(lay_out(chain(*surveyed), name, reading))
    converted = (_convert(table, sides, reading) for table, sides in zip(tables(reading), surveyed, strict=True))
    return chain(trees, chain.from_iterable(converted))


def _rows(table: Table, sides: Sequence[TableSide]) -> Iterator[tuple[int, list[tuple[Cells, Naming]]]]:
    """Each row's line, and what it says for each side."""
    above: list[Above] = [{} for _ in sides]
    used = [at for side in sides for each in side.places.values() for at in each]
    for line, cells in table.rows(used):
        yield line, [_naming(cells, side.places, own) for side, own in zip(sides, above, strict=True)]


def _naming(cells: list[str], places: Places, above: Above) -> tuple[Cells, Naming]:
    row = _EMPTY | by_role(cells, places)
    levels = tuple(map(plain, _staircase(cells, places["levels"], above))) if "levels" in places else ()
    codes = _staircase(cells, places["code"], above) if "code" in places else ()
    own_id, parent = row["category_id"] or ("" if _is_document(row) else row["id"]), plain(row["parent"])
    if not codes and (own_id.endswith(".0") or parent.endswith(".0")):
        own_id, parent = _WHOLE_NUMBER.sub(r"\1", own_id), _WHOLE_NUMBER.sub(r"\1", parent)
    name = plain(row["category"] or row["categories"] or row["category_name"])
    if row["depth"].isdecimal() and not _PATH.search(name):
        levels, name = _outline(name, int(row["depth"][:9]), above), ""
    return row, Naming(name, levels, own_id, parent, codes)


def _staircase(cells: list[str], columns: list[int], above: Above) -> tuple[str, ...]:
    """An empty cell to the left of the first filled one repeats the row above."""
    first = next((depth for depth, at in enumerate(columns) if cells[at]), None)
    if first is None:
        return ()
    above |= {at: cells[at] for at in columns[first:]}
    return tuple(above.get(at, "") for at in columns)


def _outline(name: str, depth: int, above: Above) -> tuple[str, ...]:
    """A row lies below the last one of less depth."""
    while above and next(reversed(above)) >= depth:
        above.popitem()
    above[depth] = name
    return tuple(above.values())[: limits.MAX_PATH_STEPS + 1]


def _is_document(row: Cells) -> bool:
    return bool(row["url"] or row["title"] or row["text"])


def _survey(table: Table, path: PurePosixPath, reading: Reading) -> list[TableSide]:
    views = {None: table.places} if not table.above else language_views(table.columns, table.header, reading.lang)
    sides = [TableSide(table, places, lang) for lang, places in views.items()]
    for line, found in _rows(table, sides):
        for side, (row, naming) in zip(sides, found, strict=True):
            side.lines.setdefault((row["lang"], naming), line)
            if "lang" not in side.places:
                category = ">".join(filter(None, [*naming.levels, naming.name]))
                side.language.add(line, category, f"{row['title']} {row['text'][:300]}")
    for side in sides:
        if "lang" in side.places:
            side.lang, side.lang_from = reading.lang or "", "its lang column"
        else:
            side.lang, side.lang_from = side.language.decide(reading.lang, table.sheet, path, reading)
    return sides


def _convert(table: Table, sides: Sequence[TableSide], reading: Reading) -> Iterator[Record]:
    for side in sides:
        taken = table.taken(side.kind(), side.places)
        columns = tuple(
            ("category" if role in ("levels", "category_name") else role, header) for role, header in taken.columns
        )
        reading.read.append(taken._replace(columns=columns, languages=side.languages(), language_from=side.lang_from))
    declared: set[tuple[str, Naming]] = set()
    for line, found in _rows(table, sides):
        paths = {}
        for side, (row, naming) in zip(sides, found, strict=True):
            lang, homes = side.lang_of(row["lang"]), side.homes.get((row["lang"], naming), [])
            if not lang and row["lang"]:
                reading.leave_out(f"rows whose lang is {row['lang'][:20]!r}", table.place(line))
            elif not lang:
                reading.damage(table.place(line), "no lang")
            elif homes:
                paths[lang] = homes[0].path
                if not _is_document(row) and not row["synonyms"] and (lang, naming) in declared:
                    reading.leave_out("rows that repeat a category", table.place(line))
                elif not _is_document(row):
                    declared.add((lang, naming))
                yield from _records(row, lang, homes)
            elif not row["title"] and not row["text"]:
                reading.leave_out("rows with no category and no text, such as variants", table.place(line))
            else:
                reading.damage(table.place(line), "no category")
        if len(paths) == 2 and found[0][1] != found[1][1]:
            yield EditorLink("ja", paths["ja"], "altlang", paths["en"])


def _records(row: Cells, lang: str, homes: Iterable[RowCategory]) -> Iterator[Record]:
    for path, external_id, name in homes:
        if external_id or not _is_document(row):
            yield Category(lang, path, external_id, "" if _is_document(row) else plain(row["definition"]))
        if row["synonyms"]:
            yield from synonyms_of(lang, path, name, _split_synonyms(plain(row["synonyms"])))
        if _is_document(row):
            yield Listing(lang, path, row["url"] or _made_up_url(lang, row), plain(row["title"]), plain(row["text"]))


def _split_synonyms(cell: str) -> list[str]:
    return next((between.split(cell) for between in _BETWEEN_SYNONYMS if between.search(cell)), [cell])


def _made_up_url(lang: str, row: Cells) -> str:
    """Stays the same when rows move, so that a reviewer's decisions keep their documents."""
    return f"{lang}:{row['id'] or short_hash(row['title'] + '|' + row['text'])}"
