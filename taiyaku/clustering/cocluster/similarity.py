"""Which verbs are alike, over several views of them."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from taiyaku.numeric.search import as_matrix, nearest

NEIGHBOURS = 30
HALF_TRUSTED_LINKS = 10
CONTEXT_SMOOTHING = 0.75  # the usual power, which keeps rare contexts from looking too telling


def similarity_graph(counts: sparse.csr_matrix, views: Sequence[sparse.csr_matrix]) -> sparse.csr_matrix:
    """Between each verb and its nearest, both ways: the sum of their cosines in the counts and in each view."""
    vectors = sparse.hstack([association(counts), *views], format="csr", dtype=np.float32)
    graph = as_matrix(*nearest(vectors, vectors, NEIGHBOURS + 1), vectors.shape[0])
    graph = sparse.triu(graph.maximum(graph.T), 1)
    return sparse.csr_matrix(graph + graph.T)


def association(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """Rows of max(0, log P(d|t) / P(d)), from log(1 + count). A row with n links has length √(n / (n + 10)).

    At unit length, two verbs that were each seen once, with the same noun, would be as alike as verbs can be.
    """
    table = sparse.csr_matrix(counts, copy=True).log1p()
    columns = np.bincount(table.indices, table.data, table.shape[1]) ** CONTEXT_SMOOTHING
    rows = np.repeat(np.asarray(table.sum(axis=1)).ravel(), np.diff(table.indptr))
    table.data = np.maximum(np.log(table.data * columns.sum() / (rows * columns[table.indices])), 0).astype(np.float32)
    table.eliminate_zeros()
    links = np.diff(counts.indptr)
    return _scaled(table, np.sqrt(links / (links + HALF_TRUSTED_LINKS)))


def incidence(items: Iterable[Iterable[Hashable]]) -> sparse.csr_matrix:
    """A row for each collection, with a 1 for each of its items."""
    numbers: dict[Hashable, int] = {}
    rows = [[numbers.setdefault(item, len(numbers)) for item in dict.fromkeys(row)] for row in items]
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(numbers)))


def by_rarity(table: sparse.csr_matrix) -> sparse.csr_matrix:
    """Unit rows of inverse document frequencies."""
    table = table.copy()
    table.data = np.log(table.shape[0] / np.bincount(table.indices)[table.indices]).astype(np.float32)
    return _scaled(table, 1.0)


def _scaled(table: sparse.csr_matrix, wanted: np.ndarray | float) -> sparse.csr_matrix:
    lengths = np.sqrt(np.asarray(table.power(2).sum(axis=1)).ravel())
    table.data *= np.repeat(wanted / np.where(lengths > 0, lengths, 1), np.diff(table.indptr))
    return table
