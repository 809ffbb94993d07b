"""Tables with a Japanese and an English column."""

from collections.abc import Iterable, Iterator

from taiyaku.directories.sources.aligned.units import GivenUnit
from taiyaku.directories.sources.records import Reading
from taiyaku.files.columns import Named
from taiyaku.files.markup import plain
from taiyaku.files.pairs import PairColumns, pair_columns, pair_records
from taiyaku.files.tables import Table


def unit_columns(named: Named) -> PairColumns:
    return pair_columns(["id", "category"], named, alone=True)


def read_pairs(tables: Iterable[Table], reading: Reading) -> Iterator[GivenUnit]:
    for table in tables:
        reading.read.append(table.taken("pairs of Japanese and English"))
        for line, row, verdict in pair_records(table):
            if verdict.holds or verdict.correction:
                yield GivenUnit(plain(row["ja"]), plain(verdict.correction or row["en"]), row["id"], row["category"])
            else:
                reading.leave_out("rejected rows", table.place(line))
