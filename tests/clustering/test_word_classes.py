import numpy as np
import pytest
from scipy import sparse

from taiyaku.clustering.classes import cluster_features, cluster_graph
from taiyaku.clustering.options import Options
from taiyaku.clustering.scores import score
from taiyaku.errors import TaiyakuError

WAYS = {
    "default": Options(restarts=10),
    "hard": Options(restarts=10, hard=True, levels=3),
    "paper": Options(preset="paper", restarts=10),
    "js": Options(similarity="js", keep=0.3, restarts=10),
    "em": Options(method="em", clusters=3),
}


def groups(memberships):
    return {frozenset(np.flatnonzero(column)) for column in np.asarray(memberships).T if column.any()}


def labels_for(truth, words):
    labels = np.zeros_like(truth)
    labels[words] = truth[words]
    return sparse.csr_array(labels[:, labels.any(axis=0)])


def cliques(*members):
    truth = np.zeros((max(map(max, members)) + 1, len(members)))
    for column, words in enumerate(members):
        truth[words, column] = 1
    return sparse.csr_array(np.sign(truth @ truth.T) - np.eye(len(truth))), truth


@pytest.mark.parametrize("sizes", [[3, 3], [6] * 30, [30] * 4, [5, 15, 80]])
def test_defaults_recover_planted_classes_of_any_size(plant, sizes):
    counts, truth = plant(sizes)
    assert groups(cluster_features(counts, None, Options(restarts=10)).memberships.toarray()) == groups(truth)


@pytest.mark.parametrize("options", [Options(restarts=20), Options(keep=0.2, restarts=20)])
def test_planted_overlap_is_recovered_from_features(plant, options):
    counts, truth = plant([8] * 6, mixed=3)
    found = cluster_features(counts, None, options).memberships
    assert score(found, sparse.csr_array(truth)).sense_f1 > (0.9 if options.keep else 0.99)
    assert (np.diff(found.indptr)[-3:] >= 2).all()


@pytest.mark.parametrize("preset", [None, "paper"])
def test_planted_overlap_is_recovered_from_a_graph(preset):
    graph, truth = cliques(range(8), range(7, 15), [*range(14, 21), 0], range(21, 29))
    found = cluster_graph(graph, None, Options(preset=preset, restarts=200)).memberships.toarray()
    assert groups(found) == groups(truth)
    assert sorted(found[7])[-2:] == pytest.approx([0.5, 0.5], abs=0.15)


@pytest.mark.parametrize("options", [Options(restarts=10), Options(preset="paper", restarts=30), Options("em")])
def test_labelled_words_keep_exactly_their_classes_against_the_evidence(plant, options):
    counts, _ = plant([10] * 3)
    labels = np.zeros((30, 3))
    labels[[0, 1, 10, 20, 20], [0, 1, 0, 1, 2]] = 1
    found = cluster_features(counts, sparse.csr_array(labels), options).memberships.toarray()
    for word in (0, 1, 10, 20):
        assert np.flatnonzero(found[word]).tolist() == np.flatnonzero(labels[word]).tolist()


def test_the_papers_annealer_leaves_no_class_apart_from_its_labelled_words():
    graph, truth = cliques(range(20), range(20, 40), range(40, 60))
    found = cluster_graph(graph, labels_for(truth, [0, 20, 40]), Options(preset="paper", restarts=100))
    assert found.memberships.toarray().tolist() == truth.tolist()


def test_classes_are_named_by_their_labels_and_the_rest_are_new(plant):
    counts, truth = plant([12] * 3)
    found = cluster_features(counts, labels_for(truth, [12, 24]), Options(restarts=10))
    assert found.partition.tolist() == [2] * 12 + [0] * 12 + [1] * 12


def test_em_fills_the_labelled_classes(plant):
    counts, truth = plant([12] * 3, mixed=1)
    found = cluster_features(counts, labels_for(truth, [0, 12, 24]), Options("em", hard=True))
    assert (found.memberships.toarray()[:36] == truth[:36]).all()


def test_a_word_can_join_a_class_with_many_labelled_words(plant):
    counts, truth = plant([100, 100])
    found = cluster_features(
        counts, labels_for(truth, np.arange(200) % 10 > 0), Options(restarts=4)
    ).memberships.toarray()
    assert (found[::10].argmax(axis=1) == truth[::10].argmax(axis=1)).all()


def test_levels_nest():
    weights = np.kron(np.eye(8), np.ones((4, 4))) + 0.1 * np.kron(np.eye(2), np.ones((16, 16))) + 0.001
    np.fill_diagonal(weights, 0)
    found = cluster_graph(sparse.csr_array(weights), None, Options(gamma=2, restarts=5, levels=4))
    by_level = [found.partition, *(level[found.partition] for level in found.levels)]
    assert [len(set(level)) for level in by_level] == [8, 2, 1, 1]
    assert by_level[1].tolist() == [0] * 16 + [1] * 16


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("labelled", [0, 1, 9])
@pytest.mark.parametrize(
    "counts", [[[1, 2]], [[0, 0]], [[1, 2]] * 5, [[1, 0], [0, 1]], [[1, 2], [0, 0], [1, 3]], [[0], [0]]]
)
def test_degenerate_words_are_clustered(counts, labelled, way):
    counts = sparse.csr_array(np.array(counts, float))
    labels = sparse.csr_array(np.arange(counts.shape[0])[:, None] < labelled)
    found = cluster_features(counts, labels[:, : labelled > 0], WAYS[way])
    assert found.memberships.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("n", [2, 5, 60])
def test_identical_words_are_one_class(n):
    assert not cluster_features(sparse.csr_array(np.ones((n, 3))), None, Options(restarts=5)).partition.any()


def test_a_disconnected_graph():
    graph, truth = cliques(range(4), range(4, 6), [6])
    assert groups(cluster_graph(graph, None, Options(restarts=5)).memberships.toarray()) == groups(truth)


def test_the_seed_alone_decides(monkeypatch):
    counts = sparse.csr_array(np.random.default_rng(0).poisson(2, (500, 12)))
    found = []
    for workers, seed in ((1, 0), (3, 0), (3, 1)):
        monkeypatch.setenv("TAIYAKU_WORKERS", str(workers))
        found.append(cluster_features(counts, None, Options(restarts=60, seed=seed)).memberships.toarray().tobytes())
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"keep": 20}, "keep is a share"),
        ({"gamma": float("nan")}, "gamma"),
        ({"similarity": "euclid"}, "one of pmi"),
        ({"keep": 0.1, "neighbours": 3}, "give one"),
        ({"clusters": 3}, "only EM"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(TaiyakuError, match=cause):
        Options(**settings)
