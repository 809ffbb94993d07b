"""How each row of a table names its category, before the whole table shows what that means."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from taiyaku import limits
from taiyaku.directories.sources.records import Category
from taiyaku.files.markup import plain
from taiyaku.files.tables import Table


@dataclass(eq=False, slots=True)
class Naming:
    """The rows that name one category in one way share this."""

    line: int  # of the first
    lang: str  # as the cell has it, until the table's language is known
    name: str  # or a path, or several
    levels: tuple[str, ...]
    id: str
    parent: str
    codes: tuple[str, ...]
    depth: int | None
    homes: Sequence[Category] = ()  # what it names, once the tree is laid out


def is_document(row: Mapping[str, str]) -> bool:
    return bool(row["url"] or row["title"] or row["text"])


def read_namings(table: Table) -> Iterator[tuple[dict[str, str], Naming]]:
    """Each row's cells by role, and its naming."""
    known: dict[tuple[object, ...], Naming] = {}
    levels, codes, indents = table.places.get("levels", []), table.places.get("code", []), _indents(table)
    above: dict[int, str] = {}
    for line, cells in table.rows():
        row = table.record(cells)
        name = row["category"] or row["categories"] or row["category_name"] or row["own_name"]
        own_id = row["category_id"] or ("" if is_document(row) else row["id"])
        steps, own_codes = _staircase(cells, levels, above), _staircase(cells, codes, above)
        depth = int(row["depth"][:9]) if row["depth"].isdecimal() else indents.get(line)
        # In an outline, two rows that read alike may lie in different places.
        key = row["lang"], name, steps, own_id, row["parent"], own_codes, depth is None or line
        if key not in known:
            steps, parent = tuple(map(plain, steps)), plain(row["parent"])
            known[key] = Naming(line, row["lang"], plain(name), steps, own_id, parent, own_codes, depth)
        yield row, known[key]


def _staircase(cells: list[str], columns: list[int], above: dict[int, str]) -> tuple[str, ...]:
    """An empty cell to the left of the first filled one repeats the row above."""
    for depth, first in enumerate(columns):
        if cells[first]:
            above |= {at: cells[at] for at in columns[depth:]}
            return tuple(above.get(at, "") for at in columns)
    return ()


def _indents(table: Table) -> dict[int, int]:
    """By line, if the table is an outline: it starts at the margin, and at least half of its first names do not."""
    column = table.places.get("category") or table.places.get("category_name")
    if not column or table.places.keys() & {"title", "text", "url"}:
        return {}

    def measured() -> Iterator[tuple[int, int]]:
        for line, cells in table.raw_rows():
            text = "".join(cells[column[0] : column[0] + 1]).replace("\u3000", "  ").expandtabs()
            if text.strip():
                yield line, len(text) - len(text.lstrip())

    first = [indent for _, indent in islice(measured(), limits.MAX_HEADER_LINE)]
    return dict(measured()) if first[:1] == [0] and 2 * first.count(0) <= len(first) else {}
