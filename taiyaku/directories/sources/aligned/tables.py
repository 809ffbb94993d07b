"""Tables with a Japanese and an English column."""

from collections.abc import Iterator
from typing import IO

from taiyaku.directories.sources.aligned.units import GivenUnit
from taiyaku.directories.sources.records import Reading
from taiyaku.files.columns import Named
from taiyaku.files.markup import plain
from taiyaku.files.pairs import PairColumns, pair_columns, pair_records
from taiyaku.files.tables import find_tables


def unit_columns(named: Named) -> PairColumns:
    return pair_columns(["id", "category"], named, alone=True)


def read_pairs(stream: IO[bytes], name: str, reading: Reading) -> Iterator[GivenUnit]:
    for table in find_tables(stream, name, unit_columns(reading.columns), reading, reading.damage):
        reading.read.append(table.taken("pairs of Japanese and English"))
        for line, row, verdict in pair_records(table):
            if verdict.holds or verdict.correction:
                yield GivenUnit(plain(row["ja"]), plain(verdict.correction or row["en"]), row["id"], row["category"])
            else:
                reading.leave_out("rejected rows", table.place(line))
