"""The tables of the clustering jobs, as matrices. Names are sorted, so the order of a file's rows changes nothing."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.errors import TaiyakuError
from taiyaku.files.coded import Coded, read_coded
from taiyaku.files.tables import read_table
from taiyaku.progress import log

LARGEST_AMOUNT = 1e30
NOT_GIVEN = -np.finfo(np.float64).max


class WordMatrix(NamedTuple):
    words: list[str]
    matrix: sparse.csr_array  # words by features or, if there are none, a graph
    features: list[str] | None = None

    def only(self, kept: np.ndarray) -> "WordMatrix":
        """The marked words, and the features that they have."""
        rows = self.matrix[np.flatnonzero(kept)]
        used = np.unique(rows.indices)
        features = self.features and [self.features[number] for number in used]
        return WordMatrix(list(compress(self.words, kept)), rows[:, used], features)


def read_features(path: Path, min_frequency: float = 0) -> WordMatrix:
    """Repeated rows add up. A word's frequency is the sum of its counts."""
    if not min_frequency >= 0:
        raise TaiyakuError(f"the least frequency must be 0 or more, not {min_frequency}")
    table = _read_amounts(path, ["word", "feature"], "count")
    words, features = sorted(set(table.vocabulary["word"])), sorted(set(table.vocabulary["feature"]))
    cells = _places(table, "word", words), _places(table, "feature", features)
    counts = WordMatrix(words, sparse.csr_array((table.numbers["count"], cells), (len(words), len(features))), features)
    frequency = counts.matrix.sum(axis=1)
    if not (rare := frequency < min_frequency).any():
        return counts
    if rare.all():
        raise TaiyakuError(
            f"no word of {path} has a frequency of {min_frequency:g}; the highest is {frequency.max():g}"
        )
    log.info(f"Left out: {rare.sum():,} of {len(words):,} words, with a frequency under {min_frequency:g}")
    return counts.only(~rare)


def read_edges(path: Path) -> WordMatrix:
    from taiyaku.clustering.graphs import undirected

    table = _read_amounts(path, ["source", "target"], "weight")
    words = sorted({*table.vocabulary["source"], *table.vocabulary["target"]})
    ends = _places(table, "source", words), _places(table, "target", words)
    return WordMatrix(words, undirected(*ends, table.numbers["weight"], len(words)))


def read_groups(path: Path, *column_names: str) -> list[tuple[str, str]]:
    """(word, group) pairs. A word with an empty group has none."""
    column = column_names[0]
    rows = read_table(path, ["word", column], aliases={column: column_names})
    return [(composed(row["word"]), composed(row[column])) for _, row in rows if row["word"] and row[column]]


def group_matrix(pairs: Iterable[tuple[str, str]], words: Sequence[str]) -> tuple[list[str], sparse.csr_array]:
    """The groups that hold any of `words`, and a matrix of words by those groups."""
    row = {word: number for number, word in enumerate(words)}
    kept = sorted({pair for pair in pairs if pair[0] in row})
    names = sorted({name for _, name in kept})
    column = {name: number for number, name in enumerate(names)}
    rows, columns = np.array([(row[word], column[name]) for word, name in kept], int).reshape(-1, 2).T
    return names, sparse.csr_array((np.ones(len(kept)), (rows, columns)), (len(words), len(names)))


def composed(name: str) -> str:
    """が as one character or as two is one name. Case and width are the user's to tell apart."""
    return unicodedata.normalize("NFC", name)


def _report_lookalikes(names: Iterable[str], place: str) -> None:
    """Polish and polish may be two words or one that was typed in two ways, and only the user knows which."""
    spellings = defaultdict(set)
    for name in names:
        spellings[unicodedata.normalize("NFKC", name).casefold().removesuffix(".")].add(name)
    if alike := sorted(sorted(each) for each in spellings.values() if len(each) > 1):
        first = " and ".join(map(repr, alike[0][:2]))
        log.info(f"Kept apart in {place}, though only case, width or a full stop differs: {len(alike):,} ({first})")


def _read_amounts(path: Path, names: list[str], amount: str) -> Coded:
    table = read_coded(path, text=names, numbers=[amount], defaults={amount: NOT_GIVEN})
    if not len(table.lines):
        raise TaiyakuError(f"{path} has no rows")
    for name in names:
        table.vocabulary[name] = list(map(composed, table.vocabulary[name]))
        _report_lookalikes(table.vocabulary[name], f"{path}, column {name}")
    amounts = table.numbers[amount]
    if (empty := amounts == NOT_GIVEN).all():
        amounts[:] = 1
    elif empty.any():
        raise TaiyakuError(f"{path}, line {table.lines[empty.argmax()]}: {amount} is empty, but other rows have one")
    if (wrong := (amounts < 0) | (amounts > LARGEST_AMOUNT)).any():
        line, value = table.lines[wrong.argmax()], amounts[wrong.argmax()]
        raise TaiyakuError(f"{path}, line {line}: {amount} is {value:g}, but must be from 0 to {LARGEST_AMOUNT:g}")
    return table


def _places(table: Coded, column: str, names: list[str]) -> np.ndarray:
    place = {name: number for number, name in enumerate(names)}
    return np.array([place[name] for name in table.vocabulary[column]], np.int32)[table.codes[column]]
