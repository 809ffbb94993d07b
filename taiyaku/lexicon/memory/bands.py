"""Where in two texts to look for matching sentences, so that a book costs time in proportion to its length."""

from bisect import bisect_left

import numpy as np
from scipy import sparse

from taiyaku.numeric.ragged import owners
from taiyaku.numeric.vectors import ranks, scale_columns

WHOLE = 2500  # pairs of sentences, up to which all are compared
MARGIN = 10  # sentences on either side of the way through the landmarks
WIDEST = 300
RARE = 4  # sentences of a text that may have a word for it to be a landmark

Band = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def whole_band(rows: int, columns: int) -> Band:
    return _both_ways(np.zeros(rows + 1, np.int64), np.full(rows + 1, columns))


def landmark_band(ja: sparse.csr_array, en: sparse.csr_array) -> Band:
    """The first and last column of each row, and the first and last row of each column.

    Both arguments are sentences by English words. The band follows the longest chain of sentences that
    share rare words.
    """
    rows, columns = ja.shape[0], en.shape[0]
    counts = np.maximum(*(np.bincount(side.indices, minlength=en.shape[1]) for side in (ja, en)))
    shared = sparse.csr_array(scale_columns(ja, (counts <= RARE) / counts.clip(1)) @ en.T)
    row = owners(shared.indptr)
    best = (ranks(row, shared.data) == 0) & (ranks(shared.indices, shared.data) == 0)
    chain = _longest_rise(shared.indices[best].tolist())
    down, across = np.r_[0, row[best][chain], rows], np.r_[0, shared.indices[best][chain], columns]
    nodes = np.arange(rows + 1)
    # One landmark may be wrong, so the band reaches to the second on either side.
    passed = np.searchsorted(down, nodes, "right")
    middle = np.interp(nodes, down, across).astype(np.int64)
    low = np.maximum(across[(passed - 2).clip(0)] - MARGIN, middle - WIDEST // 2).clip(0)
    high = np.minimum(across[(passed + 1).clip(max=len(down) - 1)] + MARGIN, middle + WIDEST // 2).clip(max=columns)
    low[0], high[-1] = 0, columns
    high[:-1] = np.maximum(high[:-1], low[1:])
    return _both_ways(low, high)


def _both_ways(low: np.ndarray, high: np.ndarray) -> Band:
    columns = np.arange(high[-1] + 1)
    return low, high, np.searchsorted(high, columns), np.searchsorted(low, columns, "right") - 1


def _longest_rise(values: list[int]) -> list[int]:
    """The places of a longest increasing subsequence."""
    ends: list[int] = []
    previous = []
    for place, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [place]
    chain = ends[-1:]
    while chain and previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return chain[::-1]
