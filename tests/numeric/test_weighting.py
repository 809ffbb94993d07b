import numpy as np
import pytest
from scipy import sparse

from taiyaku.numeric.weighting import CONTEXT_SMOOTHING, idf, positive_pmi


@pytest.mark.parametrize("seed", range(5))
def test_weights_are_those_of_the_dense_formulas(seed):
    dense = np.random.default_rng(seed).poisson(0.6, (12, 9)).astype(float)
    dense[3] = dense[:, 4] = 0
    assert np.allclose(idf(sparse.csr_array(dense)), np.log(13 / ((dense > 0).sum(0) + 0.5)))
    background = dense.sum(0) ** CONTEXT_SMOOTHING
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log(dense / dense.sum(1, keepdims=True) / (background / background.sum()))
    assert np.allclose(positive_pmi(sparse.csr_array(dense)).toarray(), np.where(pmi > 0, pmi, 0), atol=1e-6)
