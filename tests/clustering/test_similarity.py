import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import distance
from scipy.stats import entropy

from taiyaku.clustering import graphs
from taiyaku.clustering.options import SIMILARITIES
from taiyaku.clustering.similarity import prepare


def share(x):
    return x / x.sum()


def skew(x, y):
    return entropy(share(y), 0.9 * share(x) + 0.1 * share(y))


FORMULAS = {
    "bcos": lambda x, y: 1 - distance.cosine(np.sign(x), np.sign(y)),
    "rfcos": lambda x, y: 1 - distance.cosine(share(x), share(y)),
    "dice": lambda x, y: 1 - distance.dice(x > 0, y > 0),
    "jaccard": lambda x, y: 1 - distance.jaccard(x > 0, y > 0),
    "l1": lambda x, y: 1 / distance.cityblock(share(x), share(y)),
    "kl": lambda x, y: 2 / (entropy(x + 1, y + 1) + entropy(y + 1, x + 1)),
    "skew": lambda x, y: 2 / (skew(x, y) + skew(y, x)),
    "js": lambda x, y: 1 / distance.jensenshannon(x, y) ** 2,
}


def random_counts(words=12, features=20, seed=0, density=0.6):
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 90, (words, features)) * (rng.random((words, features)) < density)
    counts[:, 0] += 1
    return counts.astype(float)


def all_pairs(counts, measure, threshold=None):
    words = np.arange(len(counts))
    return prepare(sparse.csr_array(counts), measure, threshold).similarities(words, words[None])


def upper(matrix):
    return matrix[np.triu_indices(len(matrix), 1)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("measure", FORMULAS)
def test_each_of_the_papers_measures_matches_scipy(measure, seed):
    counts = random_counts(seed=seed)
    found = all_pairs(counts, measure, threshold=0)
    assert upper(found) == pytest.approx(distance.pdist(counts, FORMULAS[measure]))
    assert upper(found.T) == pytest.approx(upper(found))


def test_pmi_matches_its_formula():
    counts = random_counts()
    x = counts / counts.sum(axis=1, keepdims=True)
    vectors = np.log1p(x / x.mean(axis=0)) * x.mean(axis=0) ** (1 / 6)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.sum(axis=0) / (len(vectors) + 1)
    assert upper(all_pairs(counts, "pmi")) == pytest.approx(1 - distance.pdist(vectors, "cosine"))


def test_rare_features_are_absent_for_binary_measures():
    counts = np.array([[98.0, 1, 1], [1, 98, 1]])
    assert [all_pairs(counts, "dice", threshold)[0, 1] for threshold in (0, 0.05, None)] == [1, 0, 0.5]


@pytest.mark.parametrize("measure", SIMILARITIES)
def test_identical_unrelated_and_empty_words(measure):
    found = all_pairs(np.array([[3.0, 1, 0], [3, 1, 0], [0, 0, 5], [0, 0, 0]]), measure)
    assert np.isfinite(found).all()
    assert found[0, 1] >= 1 - 1e-9
    assert not found[0, 2] and not found[3].any()


def test_the_top_share_is_exact_across_blocks(monkeypatch):
    monkeypatch.setattr(graphs, "PAIRS_PER_BLOCK", 100)
    counts = random_counts(40)
    scores = upper(all_pairs(counts, "js"))
    graph = graphs.top_share_graph(prepare(sparse.csr_array(counts), "js"), 0.1).toarray()
    assert (upper(graph) == (scores >= np.sort(scores)[-78])).all()
    assert (graph == graph.T).all()


def test_ties_do_not_make_hubs():
    graph = graphs.top_share_graph(prepare(sparse.csr_array(np.ones((100, 3))), "dice"), 0.1)
    assert graph.nnz == 990
    assert graph.sum(axis=1).max() < 25


@pytest.mark.parametrize(("features", "density"), [(20, 0.6), (400, 0.05)])
@pytest.mark.parametrize("measure", ["pmi", "js", "dice"])
def test_the_search_for_large_inputs_finds_the_same_neighbours(monkeypatch, measure, features, density):
    vectors = prepare(sparse.csr_array(random_counts(300, features, density=density)), measure)
    exact = graphs.neighbour_graph(vectors, 5).sign()
    monkeypatch.setattr(graphs, "ALL_PAIRS_STEPS", 0)
    monkeypatch.setattr(graphs, "DENSE_COLUMNS", 64)
    assert graphs.neighbour_graph(vectors, 5).sign().multiply(exact).nnz > 0.95 * exact.nnz


def test_repeated_reversed_and_looping_edges():
    graph = graphs.undirected(np.array([0, 1, 0, 2, 1]), np.array([1, 0, 1, 2, 2]), np.array([1.0, 3, 2, 9, 0]), 3)
    assert graph.toarray().tolist() == [[0, 3, 0], [3, 0, 0], [0, 0, 0]]
    assert graph.nnz == 2
