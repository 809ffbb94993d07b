import numpy as np
import pytest
from scipy import sparse


@pytest.fixture(scope="session")
def plant():
    """Counts, and true classes: `sizes` words drawn from each class, then `mixed` words from two classes each."""

    def draw(sizes, mixed=0, seed=0):
        rng = np.random.default_rng(seed)
        classes = np.eye(len(sizes))
        truth = np.vstack([np.repeat(classes, sizes, axis=0), (classes + np.roll(classes, 1, axis=1))[:mixed]])
        profiles = np.kron(classes, np.ones(8)) * rng.uniform(0.5, 1.5, 8 * len(sizes)) + 0.05
        chances = truth @ (profiles / profiles.sum(axis=1, keepdims=True)) / truth.sum(axis=1, keepdims=True)
        return sparse.csr_array(rng.multinomial(400, chances), dtype=float), truth

    return draw
