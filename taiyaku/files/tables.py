"""The one way from a table, as users save it, to rows with named cells."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count, islice, product
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account, Taken
from taiyaku.files.columns import Columns, Heading, Named, Places, headers_of, is_column_number, word_key
from taiyaku.files.grids import CellGrid, grids
from taiyaku.files.markup import UNCLEAN, clean
from taiyaku.files.output import unguard
from taiyaku.files.rows import OnDamage, Row, refuse, refuse_huge
from taiyaku.files.streams import open_binary
from taiyaku.files.verdicts import Ruling, ruling
from taiyaku.progress import log

if TYPE_CHECKING:
    import numpy as np


class MissingColumnsError(TaiyakuError):
    """The file is not a table with the required columns."""


class Table:
    """A file or one sheet of it. What it does not give goes into the account."""

    def __init__(
        self, grid: CellGrid, heading: Heading, columns: Columns, account: Account, on_damage: OnDamage
    ) -> None:
        self.name, self.sheet, self.header, self.places = grid.name, grid.sheet, heading.header, heading.places
        self.above = grid.head[: heading.start]  # with the header
        self._rows: Iterator[Row] = chain(grid.head[heading.start :], grid.rest)
        self.columns, self.account, self._on_damage = columns, account, on_damage

    def measure_indentation(self, role: str) -> None:
        """If the column is an outline, which its first rows show, add a column with the depth of each row."""
        at, width = self.places[role][0], len(self.header)
        self._rows = chain(first := list(islice(self._rows, limits.MAX_HEADER_LINE)), self._rows)
        depths = [depth for _, cells in first if (depth := _indentation(cells[at : at + 1]))]
        if depths[:1] == ["0"] and 2 * depths.count("0") <= len(depths):
            self._rows = (
                (line, [*cells[:width], *[""] * (width - len(cells)), _indentation(cells[at : at + 1]), *cells[width:]])
                for line, cells in self._rows
            )
            self.header = [*self.header, "indentation"]
            self.places = self.columns.locate(self.header)

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def taken(self, kind: str, places: Places | None = None) -> Taken:
        found = sorted((self.places if places is None else places).items(), key=lambda each: each[1])
        return Taken(self.name, kind, tuple((role, self.header[at].strip()) for role, each in found for at in each))

    def rows(self, used: Iterable[int] | None = None) -> Iterator[Row]:
        """Whole rows, as wide as the header, without empty ones. Columns outside `used` are named as left out."""
        width, account = len(self.header), self.account
        unused = set(range(width)).difference(chain(*self.places.values()) if used is None else used)
        names = {cell for cell in self.header if cell}
        for line, cells in self.above:
            if cells != self.header[: len(cells)] and (text := "".join(cells).strip()) and not _is_comment(text):
                account.leave_out("rows above a header", self.place(line))
        for line, cells in self._rows:
            whole = "".join(cells)
            if not whole or whole.isspace() or (cells[0] in names and set(filter(None, cells)) == names):
                continue
            if len(whole) > limits.MAX_FIELD_CHARS:
                refuse_huge(self.place(line))
            if whole[0] in "#`" and _is_comment(whole) and (width > 1 or whole[0] == "`") and not any(cells[1:]):
                account.leave_out("comments", self.place(line))
            elif len(cells) > width and "".join(cells[width:]).strip():
                self._on_damage(self.place(line), f"{len(cells)} cells where the header has {width}")
            else:
                cells = list(map(clean if UNCLEAN.search(whole) else str.strip, cells))
                if len(cells) < width:
                    cells += [""] * (width - len(cells))
                for place in sorted(place for place in unused if cells[place]) if unused else ():
                    unused.remove(place)
                    account.leave_out(f"columns of {self.name}", self.header[place].strip() or f"column {place + 1}")
                yield line, cells

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line and its cells by role. A role with no column is "", and one with several has a line each."""
        empty = dict.fromkeys(self.columns.names, "")
        for line, cells in self.rows():
            yield line, empty | by_role(cells, self.places)

    def _unread(self, cells: Sequence[str]) -> Iterator[str]:
        """The cells that have no role, unless it is known which column is the status."""
        if not {"status", "decision"} & {*self.places, *dict(self.columns.named)}:
            used = set(chain(*self.places.values()))
            yield from (cell for at, cell in enumerate(cells) if at not in used)

    def ruled_records(self) -> Iterator[tuple[int, dict[str, str], Ruling]]:
        """For a table that is taken as true: the line and cells of each row that holds or is rejected.

        Where a row has several terms of a language, each pair of them is a record, with the statuses to their right.
        """
        empty, pairings = dict.fromkeys(self.columns.names, ""), list(_pairings(self.places))
        for line, cells in self.rows():
            rows = [empty | by_role(cells, places) for places in pairings]
            for row in [row for row in rows if len(rows) > 1 and row["ja"] and row["en"]] or rows[:1]:
                verdict = ruling(row, self._unread(cells), self.place(line), self.account)
                if verdict.holds or verdict.rejected:
                    yield line, row, verdict


def _pairings(places: Places) -> Iterator[Places]:
    terms = sorted(places.get("ja", []) + places.get("en", []))
    if len(terms) <= 2:
        yield places
        return
    flags = {role: places[role] for role in ("status", "forbidden") if role in places}
    for pair in islice(product(places["ja"], places["en"]), limits.MAX_ENTRY_FORMS):
        # A lone status is the whole row's.
        own = {
            role: [at for at in each if len(each) == 1 or max((t for t in terms if t < at), default=pair[0]) in pair]
            for role, each in flags.items()
        }
        yield places | own | {"ja": [pair[0]], "en": [pair[1]]}


def _indentation(cells: list[str]) -> str:
    """Of the one cell, or empty if there is none."""
    text = "".join(cells).replace("\u3000", "  ").expandtabs()
    return str(len(text) - len(text.lstrip())) if text.strip() else ""


def _is_comment(text: str) -> bool:
    return text.startswith(("#", "```"))


def by_role(cells: Sequence[str], places: Places) -> dict[str, str]:
    return {
        role: unguard(cells[each[0]]) if len(each) == 1 else "\n".join(unguard(cells[at]) for at in each if cells[at])
        for role, each in places.items()
    }


def find_tables(
    stream: IO[bytes], name: str, columns: Columns, account: Account, on_damage: OnDamage = refuse
) -> Iterator[Table]:
    """Those of a file that have the columns. It is an error if none has."""
    passed, found = [], False
    for grid in grids(stream, name, columns, account, on_damage):
        if heading := columns.heading(grid.head):
            found = True
            yield Table(grid, heading, columns, account, on_damage)
        elif any("".join(cells).strip() for _, cells in grid.head):
            passed.append(grid)
    if not found:
        raise MissingColumnsError(f"{name} {columns.complaint([row for grid in passed for row in grid.head])}")
    for grid in passed:
        account.leave_out("sheets and tables without the needed columns", grid.name)


def first_table(stream: IO[bytes], name: str, columns: Columns) -> Table | None:
    """For telling what a file holds."""
    with suppress(MissingColumnsError):
        return next(find_tables(stream, name, columns, Account(), lambda *_: None))
    return None


def unfound(named: Named, account: Account) -> list[str]:
    """The `--column` options, of those given, whose header no table had."""
    headers = {word_key(header) for taken in account.read for _, header in taken.columns}
    return [
        f"no table has a column named {name}, which --column {role}={name} asks for"
        for role, name in named
        if name and not is_column_number(name) and word_key(name) not in headers
    ]


@contextmanager
def open_tables(path: Path, columns: Columns, kind: str, account: Account, name: str = "") -> Iterator[Iterator[Table]]:
    """For a command that reads one file, which must then have every column that the user names."""

    def tables() -> Iterator[Table]:
        for table in find_tables(stream, name or str(path), columns, account):
            account.read.append(table.taken(kind))
            if len(account.read) == 1 and (wrong := unfound(columns.named, account)):
                refuse(name or str(path), wrong[0])
            yield table

    with open_binary(path, name) as stream:
        yield tables()


def _plain_tables(path: Path | str, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> Iterator[Table]:
    """Of a job whose columns have fixed names."""
    account = Account()
    with open_binary(path) as stream:
        yield from find_tables(stream, str(path), _FixedColumns(names, [required]), account)
    for line in account.losses():
        log.info(line)


class _FixedColumns(Columns):
    def advice(self, missing: list[str]) -> str:
        return ""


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
    for table in _plain_tables(path, headers_of("verdict") | names, required):
        for line, row, verdict in table.ruled_records():
            cells = {name: row[name] for name in names}
            if verdict.holds:
                yield line, cells
            if verdict.correction:
                yield line, cells | {required[-1]: verdict.correction}
            elif verdict.rejected:
                table.account.leave_out("rejected rows", table.place(line))


class Coded(NamedTuple):
    vocabulary: dict[str, list[str]]  # of each text column, in order of first appearance
    codes: "dict[str, np.ndarray]"  # int32, into the column's vocabulary
    numbers: "dict[str, np.ndarray]"  # float64, finite
    lines: "np.ndarray"  # each row's line number, for messages


def read_coded(
    path: Path | str, text: Sequence[str], numbers: Sequence[str] = (), defaults: Mapping[str, float] | None = None
) -> Coded:
    """A long table as arrays. No cell may be empty, except in a column of numbers that has one of the `defaults`."""
    import numpy as np

    defaults, names = defaults or {}, [*text, *numbers]
    required = [name for name in names if name not in defaults]
    seen: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in names}
    parts = {name: [np.zeros(0, np.int32)] for name in names}
    line_parts = [np.zeros(0, np.int64)]
    for table in _plain_tables(path, {name: [name] for name in names}, required):
        rows = table.rows()
        while batch := list(islice(rows, 512)):
            line_parts.append(np.array([line for line, _ in batch]))
            for name in names:
                at = table.places.get(name)
                values = [cells[at[0]] for _, cells in batch] if at else [""] * len(batch)
                parts[name].append(np.fromiter(map(seen[name].__getitem__, values), np.int32, len(values)))
    lines = np.concatenate(line_parts)
    codes = {name: np.concatenate(parts[name]) for name in names}

    def fail(name: str, value: str, cause: str) -> None:
        refuse(f"{path}, line {lines[np.argmax(codes[name] == seen[name][value])]}", f"{name} {cause}")

    for name in required:
        if "" in seen[name]:
            fail(name, "", "is empty")
    parsed = {}
    for name in numbers:
        amounts = np.array([_number(value) if value else defaults[name] for value in seen[name]], np.float64)
        for value, sound in zip(seen[name], np.isfinite(amounts), strict=True):
            if not sound:
                fail(name, value, f"is {value[:40]!r}, not a plain number such as 1234.5")
        # Among whole numbers, 1.200 is more likely a count from Berlin.
        dotted = [value for value in seen[name] if "." in value]
        if 0 < len(dotted) < len(seen[name]) and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", each) for each in dotted):
            fail(name, dotted[0], f"is {dotted[0]!r}: write {dotted[0].replace('.', '')} or {dotted[0]}0")
        parsed[name] = amounts[codes[name]]
    return Coded({name: list(seen[name]) for name in text}, {name: codes[name] for name in text}, parsed, lines)


def _number(text: str) -> float:
    """NaN for anything doubtful: 1,234 is a different number in London and in Berlin, but 0,5 is not."""
    if not re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        with suppress(ValueError):
            return float(unicodedata.normalize("NFKC", text).replace(",", "."))
    return float("nan")
