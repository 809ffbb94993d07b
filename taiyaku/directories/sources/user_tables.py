"""A user's own collection as a table, or as a plain list of categories."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from taiyaku.directories.sources.languages import japanese_or_english, labelled
from taiyaku.directories.sources.records import (
    Category,
    Listing,
    Reading,
    Record,
    join_path,
    one_line,
    short_hash,
    synonyms_of,
)
from taiyaku.directories.sources.table_identity import TableTree, Written
from taiyaku.errors import TaiyakuError
from taiyaku.files.markup import plain
from taiyaku.files.rows import OnDamage
from taiyaku.files.streams import as_text
from taiyaku.files.tables import Columns, find_tables, records

ALIASES = {
    "lang": ["lang", "language", "locale", "言語"],
    "category": ["category", "category_path", "path", "カテゴリ", "カテゴリー", "分類"],
    "category_id": ["category_id", "カテゴリID", "カテゴリーID"],
    "url": ["url", "link"],
    "title": ["title", "name", "タイトル", "商品名"],
    "text": ["text", "body", "content", "description", "本文", "説明"],
    "id": ["id", "sku"],  # stands in for the URL, or for category_id in a row with no document
    "synonyms": ["synonyms", "synonym", "alt_labels", "同義語", "別名"],
    "definition": ["definition", "定義"],
}
_ARROW = re.compile("[>＞›»]")
# The first of these that a cell has parts its synonyms, so the later ones can be inside a name. A JSON list has " > ".
_BETWEEN_SYNONYMS = [re.compile(each) for each in ("[|｜\n]", " > ", "[;；]", "、")]
CLEAR_MAJORITY = 0.8
SAMPLED_ROWS = 20_000


class _Row(NamedTuple):
    table: str
    line: int
    lang: str | None  # None where the table has no such column
    category: str
    category_id: str = ""
    url: str = ""
    title: str = ""
    text: str = ""
    id: str = ""
    synonyms: str = ""
    definition: str = ""

    @property
    def is_document(self) -> bool:
        return bool(self.url or self.title or self.text)

    @property
    def external_id(self) -> str:
        return self.category_id or ("" if self.is_document else self.id)


def columns_for(reading: Reading) -> Columns:
    """Columns that the user names are required. Several for `category` are its steps, from the top down."""
    named = {ours: [theirs] for ours, theirs in reading.columns if ours != "category"}
    levels = [theirs for ours, theirs in reading.columns if ours == "category"]
    named |= {f"category {depth}" if depth else "category": [theirs] for depth, theirs in enumerate(levels)}
    taken = {theirs.casefold() for _, theirs in reading.columns}
    aliases = {ours: [name for name in names if name.casefold() not in taken] for ours, names in ALIASES.items()}
    required = list(dict.fromkeys(["category", *named]))
    return Columns(required, [name for name in ALIASES if name not in required], aliases | named)


def read_table(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Record]:
    columns = columns_for(reading)
    levels = [index for index, column in enumerate(columns.names) if column.partition(" ")[0] == "category"]
    lang, *others = [columns.names.index(column) for column in _Row._fields[2:] if column != "category"]

    def rows(on_damage: OnDamage) -> Iterator[_Row]:
        for table in find_tables(stream, name, columns, on_damage):
            has_lang = "lang" in columns.locate(list(dict.fromkeys(table.keys)) or table.header)
            for line, cells in records(table, columns, on_damage):
                category = ">".join([cells[level] for level in levels])
                label = cells[lang] if has_lang else cells[lang] or None
                yield _Row(table.name, line, label, category, *[cells[i] for i in others])

    return _records(rows, reading)


def read_list(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Record]:
    """Lines such as `Home > Garden` or `536 - Home > Garden`, as product taxonomies are published."""

    def rows(on_damage: OnDamage) -> Iterator[_Row]:
        for number, line in enumerate(as_text(stream, name), 1):
            if match := re.fullmatch(r"(?:(\d+) - )?([^#].*)", line.strip()):
                yield _Row(name, number, None, f"{match[2]}>", match[1] or "")

    return _records(rows, reading)


class _Survey:
    """What a first reading of the rows shows."""

    def __init__(self, rows: Iterator[_Row], lang: str | None) -> None:
        self._lang = lang
        self._tops: set[str] = set()  # the categories that `>` paths start with
        self._paths: dict[str, str] = {}
        self._first_lines: dict[tuple[str, str | None, str, str], int] = {}  # of each category as it is written
        votes: dict[str, Counter[str]] = {}
        for row in rows:
            self._first_lines.setdefault((row.table, row.lang, row.category, row.external_id), row.line)
            if arrow := _ARROW.search(row.category):
                self._tops.add(row.category[: arrow.start()].strip())
            if row.lang is None:
                tally = votes.setdefault(row.table, Counter())
                if row.line < SAMPLED_ROWS or row.line % 100 == 0 or not tally:
                    tally[lang or japanese_or_english(f"{row.category} {row.title} {row.text[:300]}")] += 1
        for table, tally in votes.items():
            if max(tally.values()) < CLEAR_MAJORITY * tally.total():
                raise TaiyakuError(f"{table} seems to mix Japanese and English: add a lang column, or give --lang")
        self._table_lang = {table: tally.most_common(1)[0][0] for table, tally in votes.items()}

    def lang(self, row: _Row) -> str | None:
        return self._table_lang[row.table] if row.lang is None else labelled(row.lang) if row.lang else self._lang

    def path(self, row: _Row) -> str:
        if (path := self._paths.get(row.category)) is None:
            # In a table of `>` paths, TV/Video is one name.
            steps = _ARROW.split(row.category)
            steps = steps if len(steps) > 1 or row.category in self._tops else row.category.split("/")
            path = self._paths[row.category] = join_path(map(one_line, steps), f"{row.table}, line {row.line}")
        return path

    def trees(self, reading: Reading) -> dict[str, TableTree]:
        written: dict[str, set[Written]] = defaultdict(set)
        table = ""
        for (table, label, category, external_id), line in self._first_lines.items():
            row = _Row(table, line, label, category)
            if (path := self.path(row)) and (lang := self.lang(row)):
                written[lang].add((path, external_id))
        return {lang: TableTree(written[lang], lang, table, reading) for lang in sorted(written)}


def _records(rows: Callable[[OnDamage], Iterator[_Row]], reading: Reading) -> Iterator[Record]:
    """Reads the rows twice. A file that is no such table fails here, before anything is yielded."""
    return _convert(rows(reading.damage), _Survey(rows(lambda *_: None), reading.lang), reading)


def _convert(rows: Iterator[_Row], survey: _Survey, reading: Reading) -> Iterator[Record]:
    trees = survey.trees(reading)
    for tree in trees.values():
        yield from tree.records()
    for row in rows:
        written, lang = survey.path(row), survey.lang(row)
        if not lang and row.lang:
            reading.left_out[f"rows whose lang is {row.lang[:20]!r}"] += 1
        elif not lang or not written:
            reading.damage(f"{row.table}, line {row.line}", "no category" if lang else "no lang")
        elif path := trees[lang].moved.get((written, row.external_id), written):
            if row.external_id or not row.is_document:
                yield Category(lang, path, row.external_id, "" if row.is_document else plain(row.definition))
            if row.synonyms:
                yield from synonyms_of(lang, path, written.rpartition("/")[2], _split_synonyms(row.synonyms))
            if row.is_document:
                yield Listing(lang, path, row.url or _made_up_url(lang, row), row.title, plain(row.text))


def _split_synonyms(cell: str) -> list[str]:
    return next((between.split(cell) for between in _BETWEEN_SYNONYMS if between.search(cell)), [cell])


def _made_up_url(lang: str, row: _Row) -> str:
    """Stays the same when rows move, so that a reviewer's decisions keep their documents."""
    return f"{lang}:{row.id or short_hash(f'{row.title}|{row.text}')}"
