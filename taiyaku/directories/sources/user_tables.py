"""A user's own collection as a table, or as a plain list of categories."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple
from unicodedata import normalize

from taiyaku.directories.sources.languages import japanese_or_english, labelled
from taiyaku.directories.sources.records import Category, Listing, Reading, Record, join_path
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
}
_ARROW = re.compile("[>＞›»]")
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
            has_lang = "lang" in columns.locate(table.header)
            for line, cells in records(table, columns, on_damage):
                category = ">".join([cells[level] for level in levels])
                yield _Row(table.name, line, cells[lang] if has_lang else None, category, *[cells[i] for i in others])

    return _records(rows, reading)


def read_list(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Record]:
    """Lines such as `Home > Garden` or `536 - Home > Garden`, as product taxonomies are published."""

    def rows(on_damage: OnDamage) -> Iterator[_Row]:
        for number, line in enumerate(as_text(stream, name), 1):
            if match := re.fullmatch(r"(?:(\d+) - )?([^#].*)", line.strip()):
                yield _Row(name, number, None, f"{match[2]}>", match[1] or "")

    return _records(rows, reading)


def _survey(rows: Iterator[_Row], lang: str | None) -> tuple[set[str], dict[str, str]]:
    """The top categories that `>` paths start with, and the language of each table that has no column for it."""
    tops: set[str] = set()
    votes: dict[str, Counter[str]] = {}
    for row in rows:
        if arrow := _ARROW.search(row.category):
            tops.add(row.category[: arrow.start()].strip())
        if row.lang is None:
            tally = votes.setdefault(row.table, Counter())
            if row.line < SAMPLED_ROWS or row.line % 100 == 0 or not tally:
                tally[lang or japanese_or_english(f"{row.category} {row.title} {row.text[:300]}")] += 1
    for table, tally in votes.items():
        if max(tally.values()) < CLEAR_MAJORITY * tally.total():
            raise TaiyakuError(f"{table} seems to mix Japanese and English: add a lang column, or give --lang")
    return tops, {table: tally.most_common(1)[0][0] for table, tally in votes.items()}


def _records(rows: Callable[[OnDamage], Iterator[_Row]], reading: Reading) -> Iterator[Record]:
    """Reads the rows twice. A file that is no such table fails here, before anything is yielded."""
    return _convert(rows(reading.damage), *_survey(rows(lambda *_: None), reading.lang), reading)


def _convert(rows: Iterator[_Row], tops: set[str], table_lang: dict[str, str], reading: Reading) -> Iterator[Record]:
    paths: dict[str, str] = {}
    ids: dict[tuple[str, str], str] = {}
    for row in rows:
        if (path := paths.get(row.category)) is None:
            # In a table of `>` paths, TV/Video is one name.
            steps = _ARROW.split(row.category)
            steps = steps if len(steps) > 1 or row.category in tops else row.category.split("/")
            path = paths[row.category] = join_path(map(_tidy, steps), f"{row.table}, line {row.line}")
        lang = table_lang[row.table] if row.lang is None else labelled(row.lang) if row.lang else reading.lang
        if not lang and row.lang:
            reading.left_out[f"rows whose lang is {row.lang[:20]!r}"] += 1
            continue
        if not lang or not path:
            reading.damage(f"{row.table}, line {row.line}", "no category" if lang else "no lang")
            continue
        is_document = row.url or row.title or row.text
        external_id = row.category_id or ("" if is_document else row.id)
        if external_id and ids.setdefault((lang, path), external_id) != external_id:
            reading.left_out["second ids of categories that have one"] += 1
        elif external_id or not is_document:
            yield Category(lang, path, external_id)
        if is_document:
            yield Listing(lang, path, row.url or _made_up_url(lang, row), row.title, plain(row.text))


def _tidy(text: str) -> str:
    """One form for texts that look alike."""
    return " ".join(normalize("NFC", text).replace("\0", " ").split())


def _made_up_url(lang: str, row: _Row) -> str:
    """Stays the same when rows move, so that a reviewer's decisions keep their documents."""
    return f"{lang}:{row.id or hashlib.sha256(_tidy(f'{row.title}|{row.text}').encode()).hexdigest()[:16]}"
