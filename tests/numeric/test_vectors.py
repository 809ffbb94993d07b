import numpy as np
import pytest
from scipy import sparse

from taiyaku.numeric.search import nearest_dense
from taiyaku.numeric.vectors import (
    cells,
    centred,
    dense_dots,
    distinct,
    look_up,
    max_product,
    paired_dots,
    ranks,
    row_range,
    strongest,
)


def random_rows(seed, rows=30, columns=20):
    rng = np.random.default_rng(seed)
    return (rng.integers(1, 5, (rows, columns)) * (rng.random((rows, columns)) < 0.4)).astype(np.float32)


@pytest.mark.parametrize("seed", range(3))
def test_sparse_helpers_agree_with_dense_arithmetic(seed):
    dense, other = random_rows(seed), random_rows(seed + 10)
    matrix = sparse.csr_array(dense)
    rows, columns = np.random.default_rng(seed).integers(0, 20, (2, 100))
    assert paired_dots(matrix, sparse.csr_array(other), rows, columns) == pytest.approx(
        (dense @ other.T)[rows, columns]
    )
    assert (np.sort(strongest(matrix, 3).toarray())[:, -4:] == np.sort(dense)[:, -4:] * [0, 1, 1, 1]).all()
    assert (row_range(matrix, 5, 12).toarray() == dense[5:12]).all()
    assert (cells(matrix, rows, columns) == dense[rows, columns]).all()
    assert distinct(rows, columns).tolist() == sorted({*rows, *columns})
    assert look_up(np.array([2, 5]), np.array([0.5, 7]), np.array([5, 3, 9, 2])).tolist() == [7, 0, 0, 0.5]
    assert ranks(np.array([1, 0, 1, 1]), np.array([0.2, 0.1, 0.9, 0.2])).tolist() == [1, 0, 0, 2]


@pytest.mark.parametrize("seed", range(3))
def test_max_product(seed):
    left, right = random_rows(seed), random_rows(seed + 10, 20, 9)
    found = max_product(sparse.csr_array(left), sparse.csr_array(right)).toarray()
    assert (found == (left[:, :, None] * right).max(axis=1)).all()


@pytest.mark.parametrize("seed", range(3))
def test_dense_helpers(seed, monkeypatch):
    monkeypatch.setattr("taiyaku.numeric.search.DOTS_PER_TASK", 200)
    rng = np.random.default_rng(seed)
    left, right = rng.normal(size=(2, 40, 7)).astype(np.float32)
    rows, columns = rng.integers(0, 40, (2, 100))
    assert dense_dots(left, right, rows, columns) == pytest.approx((left @ right.T)[rows, columns], abs=1e-5)
    assert (nearest_dense(left, right, 3)[0] == np.argsort(-left @ right.T)[:, :3]).all()
    assert (nearest_dense(left, right[:0], 2)[0] == -1).all()


def test_centring_removes_what_rows_share_and_keeps_empty_rows():
    rows = np.random.default_rng(0).normal(size=(2000, 50)) + 1
    rows[0] = 0
    found = centred(rows)
    assert not found[0].any()
    assert np.linalg.norm(found[1:], axis=1) == pytest.approx(1, abs=1e-5)
    assert (found @ found.T).mean() == pytest.approx(0, abs=0.01)


def test_looking_up_cells_leaves_the_matrix_as_it_is():
    """Threads share matrices, and two that sorted one at once would scramble it."""
    matrix = sparse.csr_array(([1.0, 2.0, 4.0, 8.0], [2, 0, 2, 1], [0, 3, 4]), (2, 3))
    assert cells(matrix, np.array([0, 0, 1, 1]), np.array([2, 0, 1, 0])).tolist() == [5, 2, 8, 0]
    assert matrix.indices.tolist() == [2, 0, 2, 1]
