from itertools import permutations

import numpy as np
import pytest
from scipy import sparse

from taiyaku.clustering.cocluster import clusters as module
from taiyaku.clustering.cocluster.clusters import CoclusterOptions, cocluster
from taiyaku.clustering.cocluster.gain import links_of, prune
from taiyaku.clustering.cocluster.similarity import association, by_rarity, incidence
from taiyaku.parallel import checkpoints

METHODS = ["neighbours", "takeuchi"]


def slow_gain(table, rows, columns, discount):
    total, degrees = table.sum(), table.sum(1)
    p_row = (degrees - discount) / total
    p_cell = (p_row / degrees)[:, None] * table
    p_column = p_cell.sum(0)
    joint = (1 - discount / degrees[rows].sum()) * table[np.ix_(rows, columns)].sum() / total
    if not joint:
        return -np.inf
    cells = sum(
        p_cell[t, d] * np.log(p_cell[t, d] / (p_row[t] * p_column[d])) for t in rows for d in columns if table[t, d]
    )
    return joint * np.log(joint / (p_row[rows].sum() * p_column[columns].sum())) - cells


def random_table(seed):
    table = (np.random.default_rng(seed).random((12, 15)) < 0.35).astype(float)
    table[np.arange(15) % 12, np.arange(15)] = 1
    return table


@pytest.mark.parametrize("seed", range(10))
def test_pruning_reports_the_formula_and_ends_where_no_removal_helps(seed):
    table, discount = random_table(seed), 0.1 + 0.08 * seed
    rows, columns, gain = prune(links_of(sparse.csr_matrix(table), discount), np.arange(8), np.arange(10), 0)
    assert gain == pytest.approx(slow_gain(table, rows, columns, discount))
    assert gain >= slow_gain(table, np.arange(8), np.arange(10), discount)
    smaller = [(rows[rows != row], columns) for row in rows if len(rows) > 2]
    smaller += [(rows, columns[columns != column]) for column in columns if len(columns) > 1]
    assert all(slow_gain(table, *block, discount) <= gain + 1e-12 for block in smaller)


@pytest.mark.parametrize("seed", range(5))
def test_without_a_discount_nothing_gains(seed):
    assert prune(links_of(sparse.csr_matrix(random_table(seed)), 0.0), np.arange(8), np.arange(10), 0)[2] < 1e-12


def planted():
    """Twenty classes of four verbs and six nouns; verb 0 is also in the second class."""
    table = np.kron(np.eye(20), np.ones((4, 6)))
    table[0, 6:12] = 1
    return sparse.csr_matrix(table)


@pytest.mark.parametrize("method", METHODS)
def test_planted_classes_are_found_with_their_nouns(method):
    found = {cluster.verbs: set(cluster.nouns) for cluster in cocluster(planted(), CoclusterOptions(method))}
    for k in range(2, 20):
        assert found[tuple(range(4 * k, 4 * k + 4))] == set(range(6 * k, 6 * k + 6))


def test_a_verb_with_two_senses_is_in_both_classes():
    assert {(0, 1, 2, 3), (0, 4, 5, 6, 7)} <= {cluster.verbs for cluster in cocluster(planted(), CoclusterOptions())}


@pytest.mark.parametrize("method", METHODS)
def test_no_cluster_repeats_or_lies_inside_another(method):
    table = sparse.random(150, 200, 0.03, "csr", random_state=0).ceil()
    clusters = cocluster(table, CoclusterOptions(method, max_verbs=6))
    assert len(clusters) > 10
    assert all(2 <= len(cluster.verbs) <= 6 and cluster.nouns and cluster.score > 0 for cluster in clusters)
    assert not any(set(a.verbs) <= set(b.verbs) for a, b in permutations(clusters, 2))


@pytest.mark.parametrize("method", METHODS)
def test_known_pairs_stay_together(method):
    def together(pairs):
        return any(
            {20, 41} <= set(cluster.verbs) for cluster in cocluster(planted(), CoclusterOptions(method), pairs=pairs)
        )

    assert together([(20, 41)])
    assert not together([])


def test_words_with_too_many_links_are_dropped():
    table = sparse.vstack([planted(), np.ones((1, 120))], format="csr")
    clusters = cocluster(table, CoclusterOptions("takeuchi", max_links=4))
    assert clusters == []
    assert (8, 9, 10, 11) in {cluster.verbs for cluster in cocluster(table, CoclusterOptions("takeuchi", max_links=6))}


def test_a_view_settles_what_the_counts_leave_open():
    table = sparse.csr_matrix(np.kron(np.eye(5), np.ones((4, 3))))
    view = by_rarity(incidence([(verb // 4, verb % 2)] for verb in range(20)))
    assert {cluster.verbs for cluster in cocluster(table, CoclusterOptions(), [view])} >= {(0, 2), (1, 3)}


def test_association_follows_its_formula():
    counts = random_table(0) * np.random.default_rng(0).integers(1, 9, (12, 15))
    damped = np.log1p(counts)
    smoothed = damped.sum(0) ** 0.75
    ppmi = np.log(np.maximum(damped / damped.sum(1, keepdims=True) / (smoothed / smoothed.sum()), 1))
    links = (counts > 0).sum(1, keepdims=True)
    wanted = ppmi / np.linalg.norm(ppmi, axis=1, keepdims=True) * np.sqrt(links / (links + 10))
    assert association(sparse.csr_matrix(counts)).toarray() == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("table", [np.ones((1, 1)), np.zeros((3, 2)), np.eye(3), np.array([[1.0, 1], [0, 0]])])
def test_tables_with_nothing_to_cluster(method, table):
    assert cocluster(sparse.csr_matrix(table), CoclusterOptions(method)) == []


def test_an_interrupted_job_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setenv("TAIYAKU_WORKERS", "1")
    monkeypatch.setattr(module, "SEEDS_PER_TASK", 10)
    whole, grow, seeds = cocluster(planted(), CoclusterOptions()), module._by_neighbours, []

    def interrupted_once(job, given, *rest):
        seeds.append(given[0])
        if len(seeds) == 35:
            raise KeyboardInterrupt
        return grow(job, given, *rest)

    monkeypatch.setattr(module, "_by_neighbours", interrupted_once)
    with pytest.raises(KeyboardInterrupt), checkpoints(tmp_path, interval=0):
        cocluster(planted(), CoclusterOptions())
    with checkpoints(tmp_path, interval=0):
        assert cocluster(planted(), CoclusterOptions()) == whole
    assert seeds[35:] == list(range(30, 80))
