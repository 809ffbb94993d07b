"""Ragged arrays, which hold rows of any length in one array, and the rows of sparse matrices."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy import sparse

HASH_BASE = np.uint64(0x9E3779B97F4A7C15)
Ragged = tuple[np.ndarray, np.ndarray]  # where each row starts (with the end), and the values
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR matrix's indptr, indices and data
# In a compiled loop, an unsigned index spares the test for one that counts from the end.
unsigned = np.uint64


def offsets(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(starts: np.ndarray) -> np.ndarray:
    """The row of each value."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def ranges(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Every `arange(start, end)`, one after another."""
    bounds = offsets(ends - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)


def code_points(texts: Sequence[str]) -> Ragged:
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).copy()
    return offsets(list(map(len, texts))), codes


def text_hashes(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Polynomial hashes h and multipliers m, with h(a + b) = h(a) m(b) + h(b)."""
    return _hashes(*code_points(texts))


def positions(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted value is in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    found = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)


def only_rows(matrix: sparse.csr_array, kept: np.ndarray) -> sparse.csr_array:
    """With the other rows empty."""
    cells = np.repeat(kept, np.diff(matrix.indptr))
    starts = offsets(np.diff(matrix.indptr) * kept).astype(matrix.indptr.dtype)  # or SciPy widens the indices too
    return sparse.csr_array((matrix.data[cells], matrix.indices[cells], starts), matrix.shape)


def group_max(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """Of values that are not negative."""
    result = np.zeros(size, values.dtype)
    np.maximum.at(result, groups, values)
    return result


def table(rows: object, columns: object, values: object, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix that sums the values of each cell."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.broadcast_to(np.asarray(values, np.float32), rows.shape), (rows, columns)), shape)


def rows_of(matrix: sparse.csr_array) -> Rows:
    """With fixed types, so that each kernel is compiled once."""
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def row_sums(matrix: sparse.sparray) -> np.ndarray:
    return np.asarray(matrix.sum(1), np.float32).ravel()


@njit(cache=True, nogil=True)
def offer(items: np.ndarray, scores: np.ndarray, item: int | np.integer, score: float | np.floating) -> None:
    """Keep the best items, in order of falling score."""
    place = len(items) - 1
    if place >= 0 and score > scores[place]:
        while place > 0 and scores[place - 1] < score:
            items[place], scores[place] = items[place - 1], scores[place - 1]
            place -= 1
        items[place], scores[place] = item, score


@njit(cache=True, nogil=True)
def _hashes(starts: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hashes, multipliers = np.zeros(len(starts) - 1, np.uint64), np.ones(len(starts) - 1, np.uint64)
    for text in range(len(hashes)):
        for at in range(starts[text], starts[text + 1]):
            hashes[text] = hashes[text] * HASH_BASE + codes[at]
            multipliers[text] *= HASH_BASE
    return hashes, multipliers
