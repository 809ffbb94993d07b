"""What holds a cluster together, and what holds a word in it.

A word's excess in a feature is e = max(v − m, 0), where v is its unit vector under the similarity in use, and m the
mean of those. So a feature that every word has explains nothing, and neither does one that a single member has.
"""

from scipy import sparse

from taiyaku.clustering.similarity import FeatureVectors, divide_rows
from taiyaku.numeric.ragged import owners
from taiyaku.numeric.vectors import cells, unit

NEGLIGIBLE = 1e-9  # what rounding leaves of a difference


def excess(vectors: FeatureVectors) -> sparse.csr_array:
    """Words by features."""
    rows = unit(vectors.for_search().copy())
    rows.data -= (rows.sum(axis=0) / rows.shape[0])[rows.indices]
    return _positive(rows)


def cohesion(excesses: sparse.csr_array, memberships: sparse.csr_array) -> sparse.csr_array:
    """Clusters by features: each feature's share of Σ_{i≠j} w_i e_i · w_j e_j, over the members and their weights."""
    sums = sparse.csr_array(memberships.T @ excesses)
    pairs = _positive(sums.power(2) - memberships.power(2).T @ excesses.power(2))
    return divide_rows(pairs, pairs.sum(axis=1))


def shared_features(excesses: sparse.csr_array, memberships: sparse.csr_array) -> sparse.csr_array:
    """A row for each cell of `memberships`: by feature, the word's e_i · Σ_{j≠i} w_j e_j over its cluster."""
    shared = excesses[owners(memberships.indptr)]
    cell, sums = owners(shared.indptr), sparse.csr_array(memberships.T @ excesses)
    shared.data *= cells(sums, memberships.indices[cell], shared.indices) - memberships.data[cell] * shared.data
    return _positive(shared)


def inner_edges(graph: sparse.csr_array, memberships: sparse.csr_array) -> sparse.csr_array:
    """A row for each cell of `memberships`: the word's edges into that cluster, as shares of all its edges."""
    edges = divide_rows(graph, graph.sum(axis=1))[owners(memberships.indptr)]
    edges.data *= cells(memberships, edges.indices, memberships.indices[owners(edges.indptr)]) > 0
    edges.eliminate_zeros()
    return edges


def _positive(matrix: sparse.csr_array) -> sparse.csr_array:
    matrix = sparse.csr_array(matrix)
    matrix.data[matrix.data < NEGLIGIBLE] = 0
    matrix.eliminate_zeros()
    return matrix
