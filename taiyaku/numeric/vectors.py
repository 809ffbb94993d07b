"""Row vectors, mostly sparse: the few operations that SciPy lacks."""

from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.numeric.ragged import Rows, offsets, positions, rows_of, unsigned

FEW_ROWS = 20


def scale_rows(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def scale_columns(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    data = matrix.data * factors.astype(np.float32)[matrix.indices]
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_range(matrix: sparse.csr_array, start: int, end: int | None = None) -> sparse.csr_array:
    """matrix[start:end], sharing its cells."""
    starts = matrix.indptr[start : None if end is None else end + 1]
    part = sparse.csr_array((len(starts) - 1, matrix.shape[1]), dtype=matrix.dtype)
    # Assigned, since the constructor copies a small part of a large array.
    part.indptr, part.indices, part.data = (
        starts - starts[0],
        *(a[starts[0] : starts[-1]] for a in (matrix.indices, matrix.data)),
    )
    return part


def strongest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Each row's `count` largest positive cells; of equal cells the earlier ones stay."""
    kept, lengths = _strongest(matrix.indptr, matrix.data, count)
    starts = offsets(lengths).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


@njit(cache=True, nogil=True)
def _strongest(starts: np.ndarray, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    kept = np.zeros(len(values), np.bool_)
    lengths = np.zeros(len(starts) - 1, np.int64)
    best = np.empty(count, values.dtype)
    for row in range(len(lengths)):
        least, ties = 0.0, 0
        if starts[row + 1] - starts[row] > count:
            # `best` is a heap with its least value on top.
            best[:] = 0
            for cell in range(starts[row], starts[row + 1]):
                if values[cell] > best[0]:
                    slot, child = 0, 1
                    while child < count:
                        if child + 1 < count and best[child + 1] < best[child]:
                            child += 1
                        if best[child] >= values[cell]:
                            break
                        best[slot] = best[child]
                        slot, child = child, 2 * child + 1
                    best[slot] = values[cell]
            least = best[0]
            for value in best:
                ties += value == least and value > 0
        for cell in range(starts[row], starts[row + 1]):
            tied = values[cell] == least and ties > 0
            if tied or values[cell] > least:
                kept[cell] = True
                lengths[row] += 1
                ties -= tied
    return kept, lengths


def paired_dots(left: sparse.csr_array, right: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """left[rows[k]] · right[columns[k]] for every k. Fastest when equal `rows` are next to each other."""
    rows, columns = rows.astype(np.int64, copy=False), columns.astype(np.int64, copy=False)
    return _paired_dots(rows_of(left), rows_of(right), rows, columns, left.shape[1])


@njit(cache=True, nogil=True)
def _paired_dots(left: Rows, right: Rows, rows: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
    left_starts, left_features, left_values = left
    right_starts, right_features, right_values = right
    dense = np.zeros(width, np.float32)
    dots = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        row, column = rows[pair], columns[pair]
        if pair == 0 or rows[pair - 1] != row:
            for cell in range(left_starts[row], left_starts[row + 1]):
                dense[left_features[cell]] += left_values[cell]
        total = 0.0
        for cell in range(unsigned(right_starts[column]), unsigned(right_starts[column + 1])):
            total += dense[unsigned(right_features[cell])] * right_values[cell]
        dots[pair] = total
        if pair + 1 == len(rows) or rows[pair + 1] != row:
            for cell in range(left_starts[row], left_starts[row + 1]):
                dense[left_features[cell]] = 0
    return dots


def grouping(groups: np.ndarray, count: int) -> sparse.csr_array:
    """The 0/1 matrix [groups x members] that sums rows by group. A member of a negative group is left out."""
    members = np.flatnonzero(groups >= 0).astype(np.int32)
    entries = (np.ones(len(members), np.float32), (groups[members].astype(np.int32), members))
    return sparse.csr_array(entries, shape=(count, len(groups)))


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each item's place in its group, 0 for the highest score; the earlier item wins a tie."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return places


def distinct(*keys: np.ndarray) -> np.ndarray:
    """The sorted union. Several times faster than `np.unique` on integers, which hashes them first."""
    ordered = np.sort(np.concatenate(keys))
    return ordered[np.diff(ordered, prepend=-1) != 0]


def look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The value of each wanted key, or 0. `keys` are sorted."""
    return np.append(values, np.zeros(1, values.dtype))[positions(keys, wanted)]


def cells(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """matrix[rows[k], columns[k]] for every k."""
    if not matrix.nnz or not len(rows):
        return np.zeros(len(rows), matrix.dtype)
    # Sorted rows are bisected. They are sorted in a copy, since another thread may be reading the matrix.
    return (matrix if matrix.has_sorted_indices else matrix.sorted_indices())[rows, columns]


def unit(rows: Any) -> Any:
    """Sparse or dense rows, scaled in place to length 1. A row of zeros stays."""
    # scikit-learn's `normalize` takes a second to import, which is all that classifying one text may take.
    if sparse.issparse(rows):
        rows = rows.tocsr().astype(np.result_type(rows.dtype, np.float32), copy=False)
        _scale_to_unit(rows.indptr, rows.data)
    else:
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        rows /= np.where(lengths > 0, lengths, 1)[:, None]
    return rows


@njit(cache=True, nogil=True)
def _scale_to_unit(starts: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(starts) - 1):
        total = 0.0
        for cell in range(starts[row], starts[row + 1]):
            total += values[cell] * values[cell]
        for cell in range(starts[row], starts[row + 1] if total else 0):
            values[cell] /= np.sqrt(total)


def centred(rows: np.ndarray, centre: np.ndarray | None = None) -> np.ndarray:
    """Unit rows, less their `mean_direction`, at length 1 again. A row of zeros stays."""
    rows = unit(rows.astype(np.float32, copy=False))
    centre = mean_direction(rows) if centre is None else centre
    np.subtract(rows, centre, out=rows, where=rows.any(axis=1, keepdims=True))
    return unit(rows)


def mean_direction(rows: np.ndarray) -> np.ndarray:
    """What unit rows have in common. It shrinks to 0 where they are few, or two rows would end as opposites."""
    return (rows.sum(axis=0) / (rows.any(axis=1).sum() + FEW_ROWS)).astype(np.float32)


def max_product(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """left @ right with max in place of the sum, for cells that are not negative."""
    values, columns, starts = _max_product(rows_of(left), rows_of(right), right.shape[1])
    return sparse.csr_array((values, columns, starts), shape=(left.shape[0], right.shape[1]))


@njit(cache=True, nogil=True)
def _max_product(left: Rows, right: Rows, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    best, touched = np.zeros(width, np.float32), np.zeros(width, np.int32)
    values, columns, starts = best[:0], touched[:0], np.zeros(len(left[0]), np.int64)
    for filling in range(2):
        for row in range(len(starts) - 1):
            size = 0
            for cell in range(left[0][row], left[0][row + 1]):
                for other in range(right[0][left[1][cell]], right[0][left[1][cell] + 1]):
                    column, product = right[1][other], left[2][cell] * right[2][other]
                    if product > best[column]:
                        if best[column] == 0:
                            touched[size] = column
                            size += 1
                        best[column] = product
            starts[row + 1] = starts[row] + size
            for place in range(size):
                if filling:
                    values[starts[row] + place], columns[starts[row] + place] = best[touched[place]], touched[place]
                best[touched[place]] = 0
        if not filling:
            values, columns = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    return values, columns, starts


@njit(cache=True, nogil=True, fastmath=True)
def dense_dots(left: np.ndarray, right: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`paired_dots` for dense rows."""
    dots = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        dots[pair] = dot(left[rows[pair]], right[columns[pair]])
    return dots


@njit(cache=True, nogil=True, fastmath=True)
def dot(one: np.ndarray, other: np.ndarray) -> np.float32:
    """For compiled loops over short vectors, where a call of BLAS costs more than the sum."""
    total = np.float32(0)
    for dimension in range(len(one)):
        total += one[dimension] * other[dimension]
    return total
