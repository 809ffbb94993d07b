from itertools import product

import numpy as np
import pytest

from taiyaku.directories.alignment import beliefs
from taiyaku.directories.alignment.agreement import measure_agreement
from taiyaku.directories.alignment.beliefs import Lattice, Transitions
from taiyaku.directories.alignment.content import Ranked
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.shape import FAR, SAME, Shape, route


@pytest.mark.parametrize("seed", range(6))
def test_marginals_agree_with_enumeration(seed, random_shape, monkeypatch):
    monkeypatch.setattr(beliefs, "DOUBT", 1e-300)
    rng = np.random.default_rng(seed)
    ja, en = random_shape(rng, 5), random_shape(rng, 7)
    listed = [[0]] + [[0, *np.flatnonzero(rng.random(len(en) - 1) < 0.7) + 1] for _ in range(1, len(ja))]
    pairs = [(node, state) for node, states in enumerate(listed) for state in states]
    nodes, states = np.array(pairs).T.copy()
    leap, staying, unlisted, total, move, stay = rng.uniform(0.1, 2, (6, len(pairs)))
    step = rng.uniform(0, 1, (len(pairs), FAR)) * (en.route_counts[states] > 0)
    chances = Transitions(leap, step, staying, unlisted, (step * en.route_counts[states]).sum(axis=1), total)

    def factor(node, origin, target):
        before, own = pairs.index((ja.parent[node], origin)), pairs.index((node, target))
        weight = leap[own] * move[own]
        for each in range(len(en)):
            way = route(en.parent, origin, each)
            stepping = step[before, way] if each and way != FAR else 0
            if each == target:
                weight += stepping * move[own] + (way == SAME) * staying[before] * stay[own]
            elif target == 0 and each not in listed[node]:
                weight += (stepping * unlisted[before] + (way == SAME) * staying[before]) * stay[own]
        return weight / total[before]

    expected = np.zeros(len(pairs))
    for chosen in product(*listed):
        weight = np.prod([factor(node, chosen[ja.parent[node]], chosen[node]) for node in range(1, len(ja))])
        expected[[pairs.index(pair) for pair in enumerate(chosen)]] += weight
    assert Lattice(ja, en, nodes, states).infer(chances, move, stay).total == pytest.approx(expected / expected[0])


def test_agreement_is_measured_branch_by_branch():
    # Two branches of 40 families of 20. The links of the first are twins, and those of the second land anywhere.
    shape = Shape(np.array([-1, 0, 0, *np.repeat([1, 2], 40), *np.repeat(np.arange(3, 83), 20)]))
    nodes = np.arange(1, len(shape))
    scattered = shape.parent[shape.parent[nodes]] == 2
    targets = np.where(scattered, np.random.default_rng(0).integers(83, len(shape), len(nodes)), nodes)
    links = Ranked(nodes, targets, np.ones(len(nodes)))
    agreement = measure_agreement(Grid(shape, shape), links, links)
    assert agreement.trust[3:43].min() > 0.9
    assert agreement.trust[43:83].max() == 0
    assert agreement.sharing < 0.05


def test_siblings_that_meet_show_that_counterparts_are_shared():
    shape = Shape(np.array([-1] + [0] * 200))
    links = Ranked(np.arange(1, 201), np.arange(200) // 2 + 1, np.ones(200))
    assert measure_agreement(Grid(shape, shape), links, links).sharing > 0.9
