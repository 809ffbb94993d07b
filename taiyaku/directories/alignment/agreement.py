"""How far the two trees agree, branch by branch. It is measured only on links that need no tree to be believed."""

from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.content import Ranked
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.shape import FAR
from taiyaku.numeric.ragged import ranges

# The route from a parent's counterpart to its child's, until the collection shows its own. Rows go up 0, 1 or 2 levels.
_USUAL_NEAR = [[0.05, 0.49, 0.09, 0.02], [0.02, 0.06, 0.03, 0.01], [0.01, 0.01, 0.02, 0.01]]
USUAL_ROUTES = np.append(_USUAL_NEAR, 0.18)
# How many links those rates are worth, and how many the rates of the branch above.
USUAL_LINKS, BRANCH_LINKS = 10, 150
# Links by content have errors, which land anywhere and always look like disagreement. Where the trees mostly agree
# that is most of the far links, so the odds of agreement are raised to this power.
DENOISING = 2.0
# Content errs alike on a parent and its child, so unrelated shapes seem to agree this far. Trust starts from here.
LEAST_AGREEMENT = 0.5
FITTING_ROUNDS = 20
USUAL_SHARING, SHARING_LINKS = 0.05, 10


class Agreement(NamedTuple):
    routes: np.ndarray  # [Japanese nodes x routes, with FAR]: from the node's counterpart to those of its children
    sharing: float  # how often a category has the same counterpart as a sibling

    @property
    def trust(self) -> np.ndarray:
        """For each node, the weight of the trees among its children, from 0 to 1."""
        return np.maximum(1 - self.routes[:, FAR] / (1 - LEAST_AGREEMENT), 0)


def measure_agreement(grid: Grid, candidates: Ranked, sure: Ranked) -> Agreement:
    """Count the routes to each `sure` link from its parent's `candidates`. A category has one sure link at most."""
    ja = grid.ja
    nodes, states = np.append(0, candidates.ja), np.append(0, candidates.en)
    weights = np.append(1, candidates.probability + 1e-12)
    starts, parents = np.searchsorted(nodes, np.arange(len(ja) + 1)), ja.parent[sure.ja]
    origins = ranges(starts[parents], starts[parents + 1])
    links = np.repeat(np.arange(len(parents)), np.diff(starts)[parents])
    shares = (weights / np.bincount(nodes, weights)[nodes])[origins] * sure.probability[links]
    routes = grid.en.routes(states[origins], sure.en[links])
    near = _beyond_chance(routes, shares, grid.en.route_counts[states[origins], routes % FAR] / len(grid.en))
    branch = np.zeros((len(ja), FAR + 1))
    np.add.at(branch, (parents[links], routes), shares * near)
    np.add.at(branch, (parents[links], FAR), shares * (1 - near))
    for level in ja.levels[:0:-1]:
        np.add.at(branch, ja.parent[level], branch[level])
    rates = np.zeros(branch.shape)
    rates[:1] = _shrunk(branch[:1], USUAL_ROUTES, USUAL_LINKS)
    for level in ja.levels[1:]:
        rates[level] = _shrunk(branch[level], rates[ja.parent[level]], BRANCH_LINKS)
    near, far = (1 - rates[:, FAR]) ** DENOISING, rates[:, FAR] ** DENOISING
    rates[:, :FAR] *= (near / (near + far) / (1 - rates[:, FAR]))[:, None]
    rates[:, FAR] = far / (near + far)
    return Agreement(rates, _sharing(grid, sure))


def _beyond_chance(routes: np.ndarray, shares: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """The probability, by EM, that each link followed its route and did not land there by chance.

    `reach` is the share of the English tree that the route leads to. In a small tree, everything is near.
    """
    rates = USUAL_ROUTES
    for _ in range(FITTING_ROUNDS):
        near = rates[routes] / (rates[routes] + rates[FAR] * reach) * (routes != FAR)
        counts = np.append(np.bincount(routes, shares * near, FAR + 1)[:FAR], shares @ (1 - near))
        rates = _shrunk(counts[None], USUAL_ROUTES, USUAL_LINKS)[0]
    return near


def _shrunk(counts: np.ndarray, prior: np.ndarray, worth: float) -> np.ndarray:
    return (counts + worth * prior) / (counts.sum(axis=1, keepdims=True) + worth)


def _sharing(grid: Grid, sure: Ranked) -> float:
    """Of the sure links that leave their parent's and have a sure sibling, the share that meet one."""
    counterpart = np.zeros(len(grid.ja), np.int64)
    counterpart[sure.ja] = sure.en
    parents = grid.ja.parent[sure.ja]
    own = sure.en != counterpart[parents]
    parents, targets = parents[own], sure.en[own]
    _, group, sizes = np.unique(grid.keys(parents, targets), return_inverse=True, return_counts=True)
    with_siblings = (np.bincount(parents)[parents] > 1).sum()
    return float(((sizes[group] > 1).sum() + SHARING_LINKS * USUAL_SHARING) / (with_siblings + SHARING_LINKS))
