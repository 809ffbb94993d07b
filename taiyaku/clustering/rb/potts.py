"""A graph of words and their labels, as a Potts model.

A labelled word becomes one node for each of its classes, pinned there. So words that share a class are always
together in it (must-link), two classes never merge (cannot-link), and a polysemous word pulls on all its classes.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb.moves import Adjacency

# Sizes are multiples of this, so that sums of them are exact.
GRAIN = 2.0**-20
KINDS_PER_BLOCK = 1000


@dataclass(frozen=True)
class PottsModel:
    graph: Adjacency
    size: np.ndarray
    word: np.ndarray  # of each node; the pinned nodes come first
    pinned_class: np.ndarray  # of each pinned node
    words: int
    classes: int
    density: float  # p: the mean of A over all pairs of words
    unit: float  # the weight of a typical strong edge, which sets the scale of temperatures
    gamma: float = 1.0

    @property
    def penalty(self) -> float:
        return self.gamma * self.density

    @property
    def pinned(self) -> np.ndarray:
        return np.arange(len(self.word)) < len(self.pinned_class)

    @property
    def matrix(self) -> sparse.csr_array:
        starts, neighbours, weights = self.graph
        return sparse.csr_array((weights, neighbours.view(np.int32), starts.view(np.int32)), (len(self.word),) * 2)

    @property
    def fixed_energy(self) -> float:
        """What the must-link edges add to H. The graph leaves them out, since no move can cut one."""
        members = np.bincount(self.pinned_class)
        return -self.unit * float(members @ (members - 1)) / 2

    def start(self) -> np.ndarray:
        """Each class in one cluster, and every other node alone."""
        named = np.unique(self.pinned_class, return_inverse=True)[1]
        return np.concatenate([named, np.arange(len(named), len(self.word))]).astype(np.uint32)

    def with_open_classes(self) -> "PottsModel":
        """Shrink the nodes of large classes, until joining a class costs at most one strong edge.

        Otherwise a word, which has only a few edges, could never join a class with many labelled words.
        """
        members = np.bincount(self.pinned_class)[self.pinned_class]
        size = self.size.copy()
        size[: len(members)] = np.ceil(np.minimum(self.unit / (self.penalty * members), 1) / GRAIN) * GRAIN
        return replace(self, size=size)


def build_model(graph: sparse.csr_array, labels: sparse.csr_array | None = None) -> PottsModel:
    """`graph` is symmetric and has no loops; `labels` is words by classes, with ones."""
    n = graph.shape[0]
    labels = sparse.csr_array((n, 0)) if labels is None else labels
    labelled, pinned_class = labels.nonzero()
    word = np.concatenate([labelled, np.flatnonzero(np.diff(labels.indptr) == 0)])
    unit = float(np.quantile(graph.data, 0.75)) if graph.nnz else 1.0
    total = graph.sum()
    if len(labelled):
        # Edges between labelled words are ruled by their classes. They cannot change, so they count only in p.
        known = np.unique(labelled)
        total += 2 * unit * must_links(labels) - graph[known][:, known].sum()
        edges = graph[word][:, word].tocoo()
        free = np.maximum(edges.row, edges.col) >= len(labelled)
        graph = sparse.csr_array((edges.data[free], (edges.row[free], edges.col[free])), edges.shape)
    density = float(total if total > 1e-9 * unit else unit) / max(n * (n - 1), 1)
    return PottsModel(adjacency(graph), np.ones(len(word)), word, pinned_class, n, labels.shape[1], density, unit)


def adjacency(graph: sparse.csr_array) -> Adjacency:
    return graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32), graph.data.astype(np.float64)


def must_links(labels: sparse.csr_array) -> int:
    """How many pairs of words share a class. Words with the same classes are counted together."""
    known = np.flatnonzero(np.diff(labels.indptr))
    marks = np.random.default_rng(0).integers(1 << 48, size=labels.shape[1])
    _, first, alike = np.unique(labels[known].astype(np.int64) @ marks, return_index=True, return_counts=True)
    kinds, pairs = labels[known[first]], 0
    for start in range(0, len(alike), KINDS_PER_BLOCK):
        block = slice(start, start + KINDS_PER_BLOCK)
        pairs += int(alike[block] @ ((kinds[block] @ kinds.T).sign() @ alike))
    return (pairs - len(known)) // 2
