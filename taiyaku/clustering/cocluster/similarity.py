"""Which verbs are alike, over several views of them."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy import sparse

from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import scale_columns, scale_rows, unit
from taiyaku.numeric.weighting import idf, positive_pmi

NEIGHBOURS = 30
HALF_TRUSTED_LINKS = 10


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
    links = np.diff(counts.indptr)
    return scale_rows(unit(positive_pmi(counts.log1p())), np.sqrt(links / (links + HALF_TRUSTED_LINKS)))


def incidence(items: Iterable[Iterable[Hashable]]) -> sparse.csr_matrix:
    """A row for each collection, with a 1 for each of its items."""
    numbers: dict[Hashable, int] = {}
    rows = [[numbers.setdefault(item, len(numbers)) for item in dict.fromkeys(row)] for row in items]
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(numbers)))


def by_rarity(table: sparse.csr_matrix) -> sparse.csr_matrix:
    """Unit rows of inverse document frequencies."""
    return unit(scale_columns(table, idf(table)))
