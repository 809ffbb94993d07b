"""Words that lie between two well-separated classes.

A graph of nearest neighbours misses them: all the neighbours of such a word come from the slightly nearer class.
"""

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb.memberships import one_hot
from taiyaku.clustering.similarity import FeatureVectors, divide_rows
from taiyaku.numeric.search import nearest
from taiyaku.numeric.vectors import paired_dots, unit

CANDIDATES = 4
LEAST_PART = 0.35
FEWEST_WORDS = 3  # in a cluster whose centre is to be trusted


def add_mixtures(
    weights: sparse.csr_array, partition: np.ndarray, vectors: FeatureVectors, labelled: np.ndarray
) -> sparse.csr_array:
    """Put an unlabelled word x of cluster a in cluster b too, if it is a good part of the way there.

    With a and b the centres, that part is t = (x − a)·(b − a) / |b − a|², and the weights are as 1 − t to t.
    """
    words = unit(vectors.for_search().copy())
    members = one_hot(partition, weights.shape[1])
    sizes = members.sum(axis=0)
    centres = divide_rows(sparse.csr_array(members.T @ words), sizes)
    near = nearest(words, unit(centres.copy()), CANDIDATES)[0]
    own = partition[:, None]
    trusted = np.minimum(sizes[near], sizes[own]) >= FEWEST_WORDS
    x, rank = np.nonzero((near >= 0) & (near != own) & trusted & ~labelled[:, None])
    a, b = partition[x], near[x, rank]
    pairs, pair = np.unique(a.astype(np.int64) * len(sizes) + b, return_inverse=True)
    between = paired_dots(centres, centres, *np.divmod(pairs, len(sizes)))[pair]
    squares = centres.multiply(centres).sum(axis=1)
    along = paired_dots(words, centres, x, b) - paired_dots(words, centres, x, a) - between + squares[a]
    part = np.minimum(along / np.maximum(squares[a] + squares[b] - 2 * between, 1e-6), 0.5)
    kept = part >= LEAST_PART
    odds = part / (1 - part) * weights.max(axis=1).toarray().ravel()[x]
    weights = weights.maximum(sparse.csr_array((odds[kept], (x[kept], b[kept])), weights.shape))
    return divide_rows(weights, weights.sum(axis=1))
