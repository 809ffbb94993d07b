from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import KDTree

from taiyaku.clustering.graphs import undirected
from taiyaku.clustering.rb import moves
from taiyaku.clustering.rb.potts import build_model, must_links
from taiyaku.clustering.rb.restarts import anneal_anew, find_minima
from taiyaku.clustering.rb.spins import anneal_spins


def random_graph(n, seed, density=0.4):
    rng = np.random.default_rng(seed)
    upper = np.triu((rng.random((n, n)) < density) * (rng.uniform(0.1, 2, (n, n)) if seed % 2 else 1.0), 1)
    return upper + upper.T


def all_partitions(n):
    found = [[0]]
    for _ in range(n - 1):
        found = [[*start, last] for start in found for last in range(max(start) + 2)]
    return np.array(found)


def hamiltonian(graph, partitions, gamma):
    """Straight from the definition, for each row of `partitions`."""
    i, j = np.triu_indices(len(graph), 1)
    partitions = np.atleast_2d(partitions)
    return -((partitions[:, i] == partitions[:, j]) @ (graph[i, j] - gamma * graph[i, j].mean()))


def model_of(graph, gamma=1.0, labels=None):
    return replace(build_model(sparse.csr_array(graph), labels), gamma=gamma)


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_exhaustive_minimum_is_found(seed, paper):
    graph, gamma = random_graph(9, seed), [0.5, 1, 1.7][seed % 3]
    minima = find_minima(model_of(graph, gamma), 50, seed, paper=paper)
    lowest = hamiltonian(graph, all_partitions(9), gamma).min()
    assert minima.energy == pytest.approx(lowest)
    assert hamiltonian(graph, minima.best, gamma) == pytest.approx(lowest)


@pytest.mark.parametrize("seed", range(8))
def test_the_exhaustive_minimum_under_constraints_is_found(seed):
    graph = random_graph(9, 2 * seed)
    labels = sparse.csr_array(([1.0] * 3, ([0, 1, 2], [0, 0, 1])), (9, 2))
    minima = find_minima(model_of(graph, labels=labels), 50, seed)
    graph[:3, :3] = [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    allowed = all_partitions(9)
    allowed = allowed[(allowed[:, 0] == allowed[:, 1]) & (allowed[:, 0] != allowed[:, 2])]
    assert minima.best[0] == minima.best[1] != minima.best[2]
    assert hamiltonian(graph, minima.best, 1) == pytest.approx(hamiltonian(graph, allowed, 1).min())
    assert minima.energy == pytest.approx(hamiltonian(graph, minima.best, 1)[0])


@pytest.mark.parametrize("heats", [[5.0] * 4, [0.3] * 4, [0.0], [2.0, 0.0, 0.5, 0.0]])
@pytest.mark.parametrize("seed", range(4))
def test_the_running_energy_is_the_hamiltonian(seed, heats):
    graph = random_graph(600 if seed == 3 else 40, seed, 0.1)
    model = model_of(graph, 1.3)
    start = np.random.default_rng(seed).integers(6, size=len(graph)).astype(np.uint32)
    cluster = start.copy()
    change = moves.anneal(model.graph, model.size, model.pinned, cluster, model.penalty, np.array(heats), seed)
    assert change == pytest.approx(np.diff(hamiltonian(graph, [start, cluster], 1.3))[0])
    cluster = start.copy()
    change = anneal_spins(model.graph, model.pinned, cluster, model.penalty, np.array(heats) + 0.01, 6, seed)
    assert change == pytest.approx(np.diff(hamiltonian(graph, [start, cluster], 1.3))[0])
    assert moves.energy(model.graph, model.size, cluster, model.penalty) == pytest.approx(
        hamiltonian(graph, cluster, 1.3)[0]
    )


def test_both_annealers_move_with_the_heat_bath_odds():
    graph = np.array([[0, 1, 0.5], [1, 0, 0], [0.5, 0, 0]])
    model, pinned, heats = model_of(graph), np.array([False, True, True]), np.array([0.6])
    odds = np.exp(np.array([0, 1 - model.penalty, 0.5 - model.penalty]) / 0.6)
    odds /= odds.sum()
    swept, proposed = np.tile(np.arange(3, dtype=np.uint32), (2, 6000, 1))
    for seed in range(6000):
        moves.anneal(model.graph, model.size, pinned, swept[seed], model.penalty, heats, seed)
        anneal_spins(model.graph, pinned, proposed[seed], model.penalty, heats, 3, seed)
    assert np.bincount(swept[:, 0]) / 6000 == pytest.approx(odds, abs=0.02)
    assert np.bincount(proposed[:, 0])[1:] / 6000 == pytest.approx(odds[1:] / 2, abs=0.02)


def test_group_moves_merge_what_single_moves_cannot():
    graph = np.kron([[1, 0.6], [0.6, 1]], np.ones((6, 6))) - np.eye(12)
    model, cluster = model_of(graph, 0.5), np.repeat([0, 1], 6).astype(np.uint32)
    assert moves.move_nodes(model.graph, model.size, model.pinned, cluster, model.penalty, 0.0) == 0
    assert moves.move_groups(model.graph, model.size, model.pinned, cluster, model.penalty) < 0
    assert not cluster.any()


def test_must_links_are_counted_once_a_pair():
    labels = np.random.default_rng(0).random((60, 5)) < 0.2
    assert must_links(sparse.csr_array(labels, dtype=float)) == np.triu(labels @ labels.T, 1).sum()


def test_the_best_restart_is_settled_where_groups_are_not_sharp():
    points = np.random.default_rng(0).random((3000, 4))
    targets = KDTree(points).query(points, 7)[1][:, 1:].ravel()
    model = build_model(undirected(np.repeat(np.arange(3000), 6), targets, np.ones(len(targets)), 3000))
    found = find_minima(model, 3, 0)
    assert found.energy < anneal_anew(model, np.random.SeedSequence(0).generate_state(3))[0].min()
    assert found.energy == pytest.approx(moves.energy(model.graph, model.size, found.best, model.penalty))
