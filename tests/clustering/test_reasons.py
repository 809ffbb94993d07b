"""Against sums over pairs of words, done the slow way."""

from itertools import permutations

import numpy as np
import pytest
from scipy import sparse

from taiyaku.clustering import reasons
from taiyaku.clustering.options import SIMILARITIES
from taiyaku.clustering.similarity import prepare


@pytest.mark.parametrize("measure", SIMILARITIES)
def test_the_reasons_are_sums_over_pairs(measure):
    rng = np.random.default_rng(0)
    counts = rng.poisson(1, (12, 7)) * (np.arange(12) > 0)[:, None]
    weights = rng.random((12, 4)) * (rng.random((12, 4)) < 0.4)
    upper = np.triu(rng.random((12, 12)) * (rng.random((12, 12)) < 0.4), 1)
    graph, memberships = upper + upper.T, sparse.csr_array(weights)
    vectors = prepare(sparse.csr_array(counts), measure)
    rows = vectors.for_search().toarray()
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    slow = np.maximum(rows - rows.mean(axis=0), 0)

    excess = reasons.excess(vectors)
    assert excess.toarray() == pytest.approx(slow)
    pairs = sum(np.outer(weights[i] * weights[j], slow[i] * slow[j]) for i, j in permutations(range(12), 2))
    shares = pairs / np.maximum(pairs.sum(axis=1, keepdims=True), 1e-30)
    assert reasons.cohesion(excess, memberships).toarray() == pytest.approx(shares)
    places = list(zip(*weights.nonzero(), strict=True))
    shared = [sum(slow[i] * slow[j] * weights[j, c] for j in range(12) if j != i) for i, c in places]
    assert reasons.shared_features(excess, memberships).toarray() == pytest.approx(np.array(shared))
    edges = [graph[i] * (weights[:, c] > 0) / (graph[i].sum() or 1) for i, c in places]
    assert reasons.inner_edges(sparse.csr_array(graph), memberships).toarray() == pytest.approx(np.array(edges))
