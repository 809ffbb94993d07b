"""The one way from a table, as users save it, to rows with named cells.

grids.py turns a file into grids of cells, and columns.py finds a grid's header and the role of each column.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account, Taken
from taiyaku.files.columns import Columns, Named, Places, headers_of, is_column_number, numbered, word_key
from taiyaku.files.grids import CellGrid, grids
from taiyaku.files.markup import UNCLEAN, clean
from taiyaku.files.output import unguard
from taiyaku.files.rows import OnDamage, Row, ignore, refuse, refuse_huge
from taiyaku.files.streams import open_binary
from taiyaku.files.verdicts import Ruling, ruling
from taiyaku.progress import log

_FENCE = "```"  # around a table that was pasted from Markdown


class MissingColumnsError(TaiyakuError):
    """The file is not a table with the required columns."""


@dataclass(frozen=True)
class Table:
    """A grid with its heading. What it does not give goes into the account."""

    grid: CellGrid
    start: int
    header: list[str]
    places: Places
    columns: Columns
    account: Account
    on_damage: OnDamage

    @property
    def name(self) -> str:
        return self.grid.name

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def taken(self, kind: str) -> Taken:
        found = sorted(self.places.items(), key=lambda each: each[1])
        return Taken(self.name, kind, tuple((role, self.header[at].strip()) for role, each in found for at in each))

    def quietly(self) -> "Table":
        """For a further reading, which must not count anything twice."""
        return replace(self, account=Account(), on_damage=ignore)

    def raw_rows(self) -> Iterator[Row]:
        """The rows of data as they are written, without empty ones, comments and repeats of the header."""
        for line, cells in self.grid.head[: self.start]:
            if cells != self.header and (text := "".join(cells).strip()) and not text.startswith(("#", _FENCE)):
                self.account.leave_out("rows above a header", self.place(line))
        width, names = len(self.header), set(filter(None, self.header))
        comments = ("#", _FENCE) if width > 1 else _FENCE
        # Where the header is itself a comment, as in UTX, a whole row can be one.
        has_marked_rows = self.header[0].startswith("#") and self.header[0][1:2].isalpha()
        for line, cells in islice(self.grid.rows(), self.start, None):
            text = "".join(cells)
            if len(text) > limits.MAX_FIELD_CHARS:
                refuse_huge(self.place(line))
            if not text.strip() or (cells[0] in names and set(filter(None, cells)) == names):
                continue
            if cells[0].startswith(comments) and (text == cells[0] or has_marked_rows):
                self.account.leave_out("comments", self.place(line))
            elif len(cells) > width and "".join(cells[width:]).strip():
                self.on_damage(self.place(line), f"{len(cells)} cells where the header has {width}")
            else:
                yield line, cells

    def rows(self, used: Iterable[int] = ()) -> Iterator[Row]:
        """Clean cells, as many as the header has. Filled columns with no role, or outside `used`, are accounted for."""
        width = len(self.header)
        unused = sorted(set(range(width)).difference(used or chain(*self.places.values())))
        for line, raw in self.raw_rows():
            cells = [*map(clean if UNCLEAN.search("".join(raw)) else str.strip, raw), *[""] * (width - len(raw))]
            for at in [at for at in unused if cells[at]]:
                unused.remove(at)
                self.account.leave_out(f"columns of {self.name}", self.header[at].strip() or f"column {at + 1}")
            yield line, cells

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows():
            yield line, self.record(cells)

    def record(self, cells: Sequence[str]) -> dict[str, str]:
        """A row's cells by role. A role with no column is "", and one with several has a line for each."""
        row = dict.fromkeys(self.columns.names, "")
        for role, each in self.places.items():
            row[role] = unguard(cells[each[0]]) if len(each) == 1 else "\n".join(_filled(cells, each))
        return row

    def ruling_of(self, row: Mapping[str, str], cells: Sequence[str], line: int) -> Ruling:
        """Unless it is known which column is the status, any that has no role may be."""
        is_known = {"status", "decision"} & {*self.places, *dict(self.columns.named)}
        unread = set() if is_known else set(range(len(cells))).difference(*self.places.values())
        return ruling(row, _filled(cells, sorted(unread)), self.place(line), self.account)

    def ruled_records(self) -> Iterator[tuple[int, dict[str, str], Ruling]]:
        """For a table that is taken as true: each row that holds or is rejected."""
        for line, cells in self.rows():
            verdict = self.ruling_of(row := self.record(cells), cells, line)
            if verdict.holds or verdict.rejected:
                yield line, row, verdict


def _filled(cells: Sequence[str], columns: Iterable[int]) -> Iterator[str]:
    return (unguard(cells[at]) for at in columns if cells[at])


def tables_in(found: Iterable[CellGrid], columns: Columns, account: Account, on_damage: OnDamage) -> list[Table]:
    """The grids that have the columns. Of one text with different delimiters, the best is taken."""
    tables = [
        Table(grid, *heading, columns, account, on_damage) for grid in found if (heading := columns.heading(grid.head))
    ]
    return [max(rivals, key=_merit) for _, rivals in groupby(tables, lambda table: table.name)]


def _merit(table: Table) -> tuple[int, int]:
    """How many columns the header names, and then how many rows are as wide as it."""
    width = len(table.header)
    named = 0 if table.header == numbered(width) else len(table.places)
    return named, Counter(len(cells) for _, cells in table.grid.head)[width]


def check_found(tables: Sequence[Table], found: Sequence[CellGrid], name: str, columns: Columns) -> None:
    """It is an error if a file has no table. Its grids that are none are accounted for."""
    if not tables:
        raise MissingColumnsError(f"{name} {columns.complaint([row for grid in found for row in grid.head])}")
    names = {table.name for table in tables}
    for grid in found:
        if grid.name not in names and any("".join(cells).strip() for _, cells in grid.head):
            tables[0].account.leave_out("sheets and tables without the needed columns", grid.name)


def find_tables(
    stream: IO[bytes], name: str, columns: Columns, account: Account, on_damage: OnDamage = refuse
) -> list[Table]:
    found = grids(stream, name, account, on_damage)
    check_found(tables := tables_in(found, columns, account, on_damage), found, name, columns)
    return tables


def unfound(named: Named, account: Account) -> list[str]:
    """The `--column` options, of those given, whose header no table had."""
    headers = {word_key(header) for taken in account.read for _, header in taken.columns}
    return [
        f"no table has a column named {name}, which --column {role}={name} asks for"
        for role, name in named
        if name and not is_column_number(name) and word_key(name) not in headers
    ]


@contextmanager
def open_tables(path: Path, columns: Columns, kind: str, account: Account, name: str = "") -> Iterator[list[Table]]:
    """For a command that reads one file, which must then have every column that the user names."""
    name = name or str(path)
    with open_binary(path, name) as stream:
        tables = find_tables(stream, name, columns, account)
        account.read += [table.taken(kind) for table in tables]
        if wrong := unfound(columns.named, account):
            refuse(name, wrong[0])
        yield tables


def job_tables(path: Path | str, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> Iterator[Table]:
    """For a job whose columns have fixed names. What is left out is logged at the end."""
    with open_binary(path) as stream:
        yield from find_tables(stream, str(path), Columns(names, [required], has_option=False), account := Account())
    for line in account.losses():
        log.info(line)


def read_table(
    path: Path | str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and cells of each row that its own decision or status lets stand. A missing cell is "".

    A correction takes the place of the last required cell.
    """
    names = {name: (aliases or {}).get(name, [name]) for name in (*required, *optional)}
    for table in job_tables(path, headers_of("verdict") | names, required):
        for line, row, verdict in table.ruled_records():
            cells = {name: row[name] for name in names}
            if verdict.holds:
                yield line, cells
            if verdict.correction:
                yield line, cells | {required[-1]: verdict.correction}
            elif verdict.rejected:
                table.account.leave_out("rejected rows", table.place(line))
