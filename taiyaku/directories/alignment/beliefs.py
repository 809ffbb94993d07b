"""Belief propagation over the Japanese tree.

Every Japanese category has one hidden state: the English category that equals it or, failing that, the narrowest one
that covers it. The state 0, the English root, means that nothing does. Given its parent's state, a category

- leaps to any state, whatever its parent's, or to nothing;
- steps to a state nearby; or
- stays at its parent's state, because it has no counterpart of its own.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from taiyaku.directories.alignment.shape import FAR, SAME, Shape, route

# The chance that a family misleads as a whole. Without it, many vague children outvote a clear parent.
DOUBT = 0.05


class Transitions(NamedTuple):
    """Chances for each candidate state."""

    leap: np.ndarray  # of leaping to it
    step: np.ndarray  # [states x routes]: of a child stepping from it to one particular state
    stay: np.ndarray  # of a child staying at it
    unlisted: np.ndarray  # a child's likelihood after a step from it to no candidate, which is booked as nothing
    reach: np.ndarray  # the sum of the chances of all steps from it
    total: np.ndarray  # the sum of all a child's chances


class Beliefs(NamedTuple):
    """Probabilities for each candidate state."""

    total: np.ndarray  # that it is the true one
    moved: np.ndarray  # that it is, and that the category did not just follow its parent there


class Lattice:
    """The candidate states of all Japanese categories, sorted by category. Each category has the state 0."""

    def __init__(self, ja: Shape, en: Shape, nodes: np.ndarray, states: np.ndarray) -> None:
        self.ja, self.nodes, self.states = ja, nodes, states
        self.starts = np.searchsorted(nodes, np.arange(len(ja) + 1))
        self.edge_starts, self.edges = _edges(ja.parent, en.parent, self.starts, states)

    def infer(self, transitions: Transitions, move: np.ndarray, stay: np.ndarray) -> Beliefs:
        """Exact marginals, given each state's likelihood after a step or a leap, and after staying."""
        lattice = self.ja.parent, self.starts, self.edge_starts, self.edges
        return Beliefs(*_propagate(lattice, transitions, move, stay, DOUBT))


@njit(cache=True, nogil=True)
def _edges(ja_parent: np.ndarray, en_parent: np.ndarray, starts: np.ndarray, states: np.ndarray) -> tuple:
    """For each node, (parent's candidate, own candidate, route) of every step."""
    edge_starts = np.zeros(len(ja_parent) + 1, np.int64)
    edges = np.empty((0, 3), np.int32)
    for filling in range(2):
        count = 0
        for node in range(1, len(ja_parent)):
            for origin in range(starts[ja_parent[node]], starts[ja_parent[node] + 1]):
                for target in range(starts[node], starts[node + 1]):
                    way = route(en_parent, states[origin], states[target])
                    if way != FAR and (states[target] > 0 or way == SAME):
                        if filling:
                            edges[count, 0], edges[count, 1], edges[count, 2] = origin, target, way
                        count += 1
            edge_starts[node + 1] = count
        if not filling:
            edges = np.empty((count, 3), np.int32)
    return edge_starts, edges


@njit(cache=True, nogil=True)
def _propagate(lattice: tuple, chances: Transitions, move: np.ndarray, stay: np.ndarray, doubt: float) -> tuple:
    parent, starts, edge_starts, edges = lattice
    below = np.zeros(len(move))  # the log likelihood of the descendants, and then the likelihood itself, scaled
    message, lost = np.zeros(len(move)), np.zeros(len(move))
    for node in range(len(parent) - 1, 0, -1):
        first, end = starts[node], starts[node + 1]
        misled, peak = np.log(doubt) + below[first], -np.inf
        for state in range(first, end):
            below[state] = np.logaddexp(below[state] + np.log1p(-doubt), misled)
            peak = max(peak, below[state])
        for state in range(first, end):
            below[state] = np.exp(below[state] - peak)
        _send(node, lattice, chances, move, stay, below, message, lost)
        for origin in range(starts[parent[node]], starts[parent[node] + 1]):
            below[origin] += np.log(message[origin] / chances.total[origin])

    total, moved = np.zeros(len(move)), np.zeros(len(move))
    total[0] = 1
    for node in range(1, len(parent)):
        first, leaping = starts[node], 0.0
        _send(node, lattice, chances, move, stay, below, message, lost)
        for origin in range(starts[parent[node]], starts[parent[node] + 1]):
            leaping += total[origin] / message[origin]
            total[first] += total[origin] / message[origin] * lost[origin] * stay[first] * below[first]
        for state in range(first, starts[node + 1]):
            moved[state] = leaping * chances.leap[state] * move[state] * below[state]
            total[state] += moved[state]
        for edge in range(edge_starts[node], edge_starts[node + 1]):
            origin, state, way = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            share = total[origin] / message[origin] * below[state]
            total[state] += share * chances.step[origin, way] * move[state]
            if way == SAME:
                total[state] += share * chances.stay[origin] * stay[state]
            else:
                moved[state] += share * chances.step[origin, way] * move[state]
    return total, moved


@njit(cache=True, nogil=True)
def _send(
    node: int,
    lattice: tuple,
    chances: Transitions,
    move: np.ndarray,
    stay: np.ndarray,
    below: np.ndarray,
    message: np.ndarray,
    lost: np.ndarray,
) -> None:
    """For each candidate of the parent, write the likelihood of `node` and its descendants into `message`, and the
    part of it that comes from states that are no candidates into `lost`."""
    parent, starts, edge_starts, edges = lattice
    first, origins, leaps = starts[node], range(starts[parent[node]], starts[parent[node] + 1]), 1e-300
    for state in range(first, starts[node + 1]):
        leaps += chances.leap[state] * move[state] * below[state]
    for origin in origins:
        message[origin], lost[origin] = leaps, chances.reach[origin] * chances.unlisted[origin] + chances.stay[origin]
    for edge in range(edge_starts[node], edge_starts[node + 1]):
        origin, state, way = edges[edge, 0], edges[edge, 1], edges[edge, 2]
        message[origin] += chances.step[origin, way] * move[state] * below[state]
        lost[origin] -= chances.step[origin, way] * chances.unlisted[origin]
        if way == SAME:
            message[origin] += chances.stay[origin] * stay[state] * below[state]
            lost[origin] -= chances.stay[origin]
    for origin in origins:
        lost[origin] = max(lost[origin], 0)
        message[origin] += lost[origin] * stay[first] * below[first]
