import numpy as np
import pytest
from scipy import sparse

from taiyaku.clustering.scores import chance, score


def sets(matrix):
    return [set(np.flatnonzero(column)) for column in matrix.T]


@pytest.mark.parametrize("seed", range(10))
def test_scores_match_their_definitions(seed):
    rng = np.random.default_rng(seed)
    found, gold = rng.random((25, 9)) < 0.12, rng.random((25, 5)) < 0.15
    gold[np.arange(25), rng.integers(5, size=25)] = True

    def purity(these, those, least):
        kept = [group for group in sets(these) if len(group) >= least]
        return sum(max(sum(1 / these[w].sum() for w in group & other) for other in sets(those)) for group in kept) / 25

    right = set()
    for cluster in sets(found):
        best = int(np.argmax([len(cluster & members) for members in sets(gold)]))
        if len(shared := cluster & sets(gold)[best]) > 1:
            right |= {(word, best) for word in shared}
    scores = score(sparse.csr_array(found), sparse.csr_array(gold))
    assert scores.purity == pytest.approx(purity(found, gold, 2))
    assert scores.inverse_purity == pytest.approx(purity(gold, found, 1))
    assert scores.sense_f1 == pytest.approx(2 * len(right) / (found.sum() + gold.sum()))
    assert scores.coverage == found.any(axis=1).mean()


def test_the_classes_themselves_are_perfect_and_far_above_chance():
    gold = sparse.csr_array(np.repeat(np.eye(10), 5, axis=0))
    assert score(gold, gold) == (10, 1, 1, 1, 1, 1, 1, 1)
    assert 0.1 < chance(gold, gold).soft_f1 < 0.5
    assert score(sparse.eye_array(50, format="csr"), gold).soft_f1 == 0
