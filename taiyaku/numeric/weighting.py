"""How much a feature tells: by its rarity, and by how far it exceeds chance."""

import numpy as np
from scipy import sparse

from taiyaku.numeric.ragged import owners

CONTEXT_SMOOTHING = 0.75  # the usual power, which keeps rare contexts from looking too telling


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """How many rows have each column."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def idf(counts: sparse.csr_array) -> np.ndarray:
    """Inverse document frequency: log((rows + 1) / (rows that have the column + 0.5))."""
    return np.log((counts.shape[0] + 1) / (document_frequency(counts) + 0.5)).astype(np.float32)


def lift(counts: sparse.csr_array, background: np.ndarray) -> np.ndarray:
    """P(column | row) / P(column) for each stored cell, where P(column) is in proportion to `background`."""
    rows = owners(counts.indptr)
    return counts.data / np.bincount(rows, counts.data)[rows] * background.sum() / background[counts.indices]


def positive_pmi(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """max(0, log(lift)), against the columns' sums raised to CONTEXT_SMOOTHING."""
    result = counts.astype(np.float32)
    background = np.bincount(result.indices, result.data) ** CONTEXT_SMOOTHING
    result.data[:] = np.log(lift(result, background)).clip(0)
    result.eliminate_zeros()
    return result
