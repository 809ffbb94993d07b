from itertools import product

import numpy as np
import pytest

from taiyaku.directories.alignment import beliefs
from taiyaku.directories.alignment.beliefs import ANYWHERE, STAY, STEPS, Lattice, Shape
from taiyaku.directories.alignment.proposals import Grid


def random_shape(rng, size):
    return Shape(np.array([-1, *(rng.integers(max(0, node - 3), node) for node in range(1, size))]))


def ancestry(shape, node):
    return [node, *ancestry(shape, shape.parent[node])] if node >= 0 else []


def slow_step(shape, origin, target):
    up, down = ancestry(shape, origin), ancestry(shape, target)
    meeting = next(node for node in up if node in down)
    routes = [(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 0)]
    route = up.index(meeting), down.index(meeting)
    return routes.index(route) if route in routes else ANYWHERE


@pytest.mark.parametrize("seed", range(4))
def test_step_counts_agree_with_walking_the_tree(seed):
    shape = random_shape(np.random.default_rng(seed), 25)
    for origin in range(len(shape)):
        kinds = [slow_step(shape, origin, target) for target in range(len(shape))]
        assert kinds == [beliefs._step(shape.parent, origin, target) for target in range(len(shape))]
        counts = np.bincount([STAY, *kinds[1:]] if origin == 0 else kinds[1:], minlength=len(STEPS))
        assert shape.step_counts[origin, :ANYWHERE].tolist() == counts[:ANYWHERE].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_marginals_agree_with_enumeration(seed, monkeypatch):
    monkeypatch.setattr(beliefs, "DOUBT", 1e-300)
    monkeypatch.setattr(beliefs, "_propagate", beliefs._propagate.py_func)
    rng = np.random.default_rng(seed)
    ja, en = random_shape(rng, 5), random_shape(rng, 6)
    pairs = [(0, 0), *product(range(1, len(ja)), range(len(en)))]
    lattice = Lattice(ja, en, *np.array(pairs).T.copy())
    rates = np.array([0, 0.4, 0.1, 0.05, 0.1, 0.05, 0.05, 0.1])
    stay, move = rng.uniform(0.5, 2, len(pairs)), rng.uniform(0, 5, len(pairs))

    def factor(node, origin, target):
        before, own, kind = (
            pairs.index((ja.parent[node], origin)),
            pairs.index((node, target)),
            slow_step(en, origin, target),
        )
        near = (
            (1 - lattice.open[before] @ rates) * stay[own]
            if kind == STAY
            else lattice.each[before, kind] * rates[kind] * move[own]
        )
        return near * (kind != ANYWHERE) + rates[ANYWHERE] / len(en) * move[own]

    expected = np.zeros(len(pairs))
    for states in product([0], *[range(len(en))] * (len(ja) - 1)):
        weight = np.prod([factor(node, states[ja.parent[node]], states[node]) for node in range(1, len(ja))])
        expected[[pairs.index(pair) for pair in enumerate(states)]] += weight
    found = lattice.infer(rates, stay, move, np.zeros(len(pairs)))
    assert found.total == pytest.approx(expected / expected[0])
    assert found.steps.sum() == pytest.approx(len(ja) - 1)


def test_every_state_is_handed_down():
    grid = Grid(Shape(np.array([-1, 0, 1, 2])), Shape(np.array([-1, 0, 0])))
    lattice = grid.lattice(grid.keys(np.array([1, 2]), np.array([1, 2])))
    assert lattice.states[lattice.nodes == 3].tolist() == [0, 1, 2]


def test_the_lattice_stays_in_bounds():
    grid = Grid(Shape(np.array([-1, 0] + [1] * 5000)), Shape(np.array([-1] + [0] * 500)))
    keys = grid.keys(np.ones(500, int), np.arange(1, 501))
    kept = grid.affordable(np.tile(keys, 2), np.tile(np.arange(500.0), 2))
    assert kept.tolist() == keys[:-51:-1].tolist()


def test_two_huge_families_are_sampled():
    flat = Shape(np.array([-1] + [0] * 20_000))
    keys, priors = Grid(flat, flat).steps(np.array([0]), np.ones(1), np.eye(len(STEPS))[1])
    assert len(keys) <= 1_000_000
    assert priors.sum() == pytest.approx(20_000)
