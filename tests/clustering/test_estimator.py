import doctest

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from taiyaku.clustering import estimator
from taiyaku.clustering.estimator import RBClustering


@parametrize_with_checks(
    [RBClustering(restarts=3)],
    expected_failed_checks=lambda _: {"check_clustering": "it passes negative numbers, which are not counts"},
)
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_the_example():
    assert doctest.testmod(estimator) == (0, 2)


def test_known_classes_name_the_first_columns(plant):
    counts, _ = plant([6] * 3, mixed=1)
    known = [None] * 19
    known[0], known[6], known[7], known[8], known[18] = "say", "go", -1, float("nan"), {"say", "go"}
    model = RBClustering(restarts=10).fit(counts, known=known)
    assert model.classes_ == ["go", "say"]
    assert model.labels_[:18].tolist() == [1] * 6 + [0] * 6 + [2] * 6
    assert model.memberships_.toarray()[18].tolist() == [0.5, 0.5, 0]


def test_a_precomputed_graph():
    model = RBClustering(similarity="precomputed", gamma=1).fit(np.kron(np.eye(2), np.ones((3, 3))))
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]
    assert model.energy_ == pytest.approx(-6 * (1 - 6 / 15))


def test_bad_settings_raise_value_error():
    with pytest.raises(ValueError, match="keep is a share"):
        RBClustering(keep=2).fit([[1, 2]])
