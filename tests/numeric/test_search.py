import numpy as np
import pytest
from scipy import sparse

from taiyaku.numeric import search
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


def test_an_index_lists_each_features_rows_by_falling_weight(monkeypatch):
    monkeypatch.setattr(search, "ENTRIES_PER_SORT", 50)
    rng = np.random.default_rng(0)
    dense = (rng.integers(-3, 4, (80, 30)) * (rng.random(30) < 0.8)).astype(np.float32) / 4
    starts, rows, weights = search.Index(sparse.csr_array(dense))._by_feature
    for feature, column in enumerate(dense.T):
        expected = [row for row in np.argsort(-column, kind="stable") if column[row]]
        own = slice(starts[feature], starts[feature + 1])
        assert (rows[own].tolist(), weights[own].tolist()) == (expected, column[expected].tolist())
