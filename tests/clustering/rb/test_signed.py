from itertools import product

import numpy as np
import pytest
from scipy import sparse

from taiyaku.clustering.rb.signed import cluster_signed

PENALTY = 0.4


def energy(weights, cluster):
    return -np.triu((weights - PENALTY) * np.equal.outer(cluster, cluster), 1).sum()


@pytest.mark.parametrize("seed", range(12))
def test_the_lowest_energy_is_found_and_no_cannot_link_is_broken(seed):
    random = np.random.default_rng(seed)
    weights = np.triu(np.where(random.random((6, 6)) < 0.2, -1000, random.random((6, 6))), 1)
    weights += weights.T
    found = cluster_signed(sparse.csr_array(weights), PENALTY, seed)
    assert not (np.equal.outer(found, found) & (weights < 0)).any()
    lowest = min(energy(weights, cluster) for cluster in product(*(range(size) for size in range(1, 7))))
    assert energy(weights, found) == pytest.approx(lowest)
