"""RB clustering of a graph whose labels are edges: a negative edge that outweighs all others is a cannot-link."""

import numpy as np
from scipy import sparse

from taiyaku.clustering.rb.potts import PottsModel, adjacency
from taiyaku.clustering.rb.restarts import find_minima

RESTARTS = 8


def cluster_signed(graph: sparse.csr_array, penalty: float, seed: int) -> np.ndarray:
    """Each node's cluster in the lowest minimum of H = −Σ_{i<j} (A_ij − penalty) δ(σ_i, σ_j).

    `graph` is symmetric and has no loops. A node whose edges are all at most `penalty` gains by none of them, so it is
    alone, and only the others are annealed.
    """
    cluster = np.arange(graph.shape[0])
    joined = np.flatnonzero(np.diff((graph > penalty).indptr))
    if n := len(joined):
        edges = adjacency(graph[joined][:, joined])
        model = PottsModel(edges, np.ones(n), np.arange(n), np.zeros(0, np.int64), n, 0, density=penalty, unit=penalty)
        cluster[joined] = joined[find_minima(model, RESTARTS, seed).best]
    return np.unique(cluster, return_inverse=True)[1]
