"""The nearest rows of one matrix to each row of another."""

from itertools import pairwise

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.numeric.ragged import Rows, offer, owners, rows_of, unsigned
from taiyaku.parallel import spread

QUERIES_PER_TASK = 2000
DOTS_PER_TASK = 8_000_000
ENTRIES_PER_SORT = 50_000  # few enough for the processor's cache


def nearest(
    queries: sparse.spmatrix,
    targets: sparse.spmatrix,
    k: int,
    budget: int = 20_000,
    through: sparse.csr_matrix | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Indices and scores, each (queries, k), of the highest positive dot products, best first; -1 and 0 pad.

    A query reads at most about `budget` entries of the inverted index: all of its rare features' entries, and the
    heaviest of its common ones'. Within the budget the result is exact. Past it, the best 3k found are scored exactly.
    With `through`, the queries are `queries @ through`, which is never held whole.
    """
    return Index(targets).nearest(queries, k, budget, through)


class Index:
    """The inverted index of some rows, for several searches."""

    def __init__(self, targets: sparse.spmatrix) -> None:
        self._by_feature = rows_of(sparse.csr_matrix(targets.T, copy=targets.format == "csc"))
        _sort_by_weight(*self._by_feature)
        self._targets = rows_of(sparse.csr_matrix(targets))

    def nearest(
        self, queries: sparse.spmatrix, k: int, budget: int, through: sparse.csr_matrix | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        queries, shared = sparse.csr_matrix(queries), (self._by_feature, self._targets, k, budget)
        indices, scores = np.full((queries.shape[0], k), -1, np.int32), np.zeros((queries.shape[0], k), np.float32)
        starts = range(0, queries.shape[0], QUERIES_PER_TASK)
        blocks = (queries[start : start + QUERIES_PER_TASK] for start in starts)
        tasks = (rows_of(block if through is None else block @ through) for block in blocks)
        for start, found in zip(starts, spread(_search_block, shared, tasks, threads=True), strict=True):
            indices[start : start + QUERIES_PER_TASK], scores[start : start + QUERIES_PER_TASK] = found
        return indices, scores


def nearest_dense(queries: np.ndarray, targets: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """What `nearest` returns, for dense rows. Every pair is compared."""
    size = max(1, DOTS_PER_TASK // max(len(targets), 1))
    blocks = (queries[start : start + size] for start in range(0, len(queries) or 1, size))
    indices, scores = zip(*spread(_search_dense_block, (targets, k), blocks, threads=True), strict=True)
    return np.concatenate(indices), np.concatenate(scores)


def as_pairs(indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What `nearest` found, as the query and the target of each pair."""
    return np.nonzero(indices >= 0)[0].astype(np.int64), indices[indices >= 0].astype(np.int64)


def as_matrix(indices: np.ndarray, scores: np.ndarray, columns: int) -> sparse.csr_matrix:
    """What `nearest` returned, as a matrix of queries by targets."""
    found = indices >= 0
    return sparse.csr_matrix(
        (scores[found], indices[found], np.append(0, np.cumsum(found.sum(1)))), (len(indices), columns)
    )


def _search_dense_block(shared: tuple[np.ndarray, int], queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    targets, k = shared
    best, scores = np.full((len(queries), k), -1, np.int32), np.zeros((len(queries), k), np.float32)
    keep_best((queries @ targets.T).astype(np.float32, copy=False), 0, best, scores)
    return best, scores


@njit(cache=True, nogil=True)
def keep_best(scores: np.ndarray, first_column: int, best: np.ndarray, best_scores: np.ndarray) -> None:
    """Merge a tile of scores into each row's sorted list of its best columns."""
    for row in range(len(scores)):
        least = best_scores[row, -1]
        for column in range(scores.shape[1]):
            if scores[row, column] > least:
                offer(best[row], best_scores[row], first_column + column, scores[row, column])
                least = best_scores[row, -1]


def _search_block(shared: tuple[Rows, Rows, int, int], queries: Rows) -> tuple[np.ndarray, np.ndarray]:
    return _search(queries, *shared)


def _sort_by_weight(starts: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    """Each feature's entries, in place and heaviest first."""
    cuts = np.unique(np.searchsorted(starts, [*range(0, starts[-1], ENTRIES_PER_SORT), starts[-1]]))
    for first, end in pairwise(cuts.tolist()):
        block = slice(starts[first], starts[end])
        bits = weights[block].view(np.int32)
        order = _stable_order(~(bits ^ (bits >> 31 & 0x7FFFFFFF)))  # as integers, these fall as the floats rise
        order = order[_stable_order(owners(starts[first : end + 1])[order])]
        rows[block], weights[block] = rows[block][order], weights[block][order]


def _stable_order(keys: np.ndarray) -> np.ndarray:
    """A stable `argsort` of 32-bit integers. NumPy sorts plain values several times faster."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


@njit(cache=True, nogil=True)
def _depth(features: np.ndarray, starts: np.ndarray, budget: int) -> int:
    """How far to read each feature's entries for the total to meet the budget; -1 if all of them fit."""
    depth = budget // max(len(features), 1) + 1
    for _ in range(4):
        spent = cut = 0
        for feature in features:
            length = starts[feature + 1] - starts[feature]
            if length > depth:
                cut += 1
            else:
                spent += length
        if cut == 0:
            return -1
        depth = max(depth, (budget - spent) // cut)
    return depth


@njit(cache=True, nogil=True)
def _search(queries: Rows, index: Rows, targets: Rows, k: int, budget: int) -> tuple[np.ndarray, np.ndarray]:
    query_starts, query_features, query_weights = queries
    starts, rows, weights = index
    target_starts, target_features, target_weights = targets
    count = len(query_starts) - 1
    best, best_scores = np.full((count, k), -1, np.int32), np.zeros((count, k), np.float32)
    sums, touched = np.zeros(len(target_starts), np.float32), np.zeros(len(target_starts), np.int32)
    seen = np.zeros(len(target_starts), np.bool_)
    dense = np.zeros(len(starts), np.float32)
    short, short_scores = np.zeros(3 * k, np.int32), np.zeros(3 * k, np.float32)
    for query in range(count):
        first, last = query_starts[query], query_starts[query + 1]
        depth = _depth(query_features[first:last], starts, budget)
        found = 0
        for at in range(first, last):
            feature, weight = query_features[at], query_weights[at]
            dense[feature] += weight
            end = starts[feature + 1] if depth < 0 else min(starts[feature + 1], starts[feature] + depth)
            for entry in range(unsigned(starts[feature]), unsigned(end)):
                row = unsigned(rows[entry])
                touched[unsigned(found)] = row
                found += not seen[row]
                seen[row] = True
                sums[row] += weight * weights[entry]
        short[:] = -1
        short_scores[:] = 0
        kept, kept_scores = (best[query], best_scores[query]) if depth < 0 else (short, short_scores)
        least = np.float32(0)
        for place in range(found):
            row = unsigned(touched[place])
            if sums[row] > least:
                offer(kept, kept_scores, row, sums[row])
                least = kept_scores[-1]
            sums[row], seen[row] = 0, False
        for target in short:
            if target >= 0:
                score = np.float32(0)
                for entry in range(unsigned(target_starts[target]), unsigned(target_starts[target + 1])):
                    score += dense[unsigned(target_features[entry])] * target_weights[entry]
                if score > best_scores[query, -1]:
                    offer(best[query], best_scores[query], target, score)
        for at in range(first, last):
            dense[query_features[at]] = 0
    return best, best_scores
