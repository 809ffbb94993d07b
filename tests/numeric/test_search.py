import numpy as np
import pytest
from scipy import sparse

from taiyaku.numeric.search import as_matrix, nearest


def matrices(seed):
    rng = np.random.default_rng(seed)
    return [sparse.random(rows, 40, rng.uniform(0.02, 0.4), "csr", np.float32, rng) for rows in (30, 200)]


@pytest.mark.parametrize("seed", range(10))
def test_within_the_budget_the_search_is_exact(seed):
    queries, targets = matrices(seed)
    _, scores = nearest(queries, targets, 5)
    assert scores == pytest.approx(-np.sort(-(queries @ targets.T).toarray())[:, :5], abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_past_the_budget_the_scores_are_still_true(seed):
    queries, targets = matrices(seed)
    found = as_matrix(*nearest(queries, targets, 5, budget=20), targets.shape[0]).tocoo()
    assert found.nnz
    assert found.data == pytest.approx((queries @ targets.T).toarray()[found.row, found.col], abs=1e-5)
