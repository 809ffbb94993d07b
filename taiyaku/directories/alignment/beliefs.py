"""Belief propagation over the Japanese tree.

Every Japanese category has one hidden state: the English category that equals it or, failing that, the narrowest one
that covers it. The state is a step away from its parent's state. Staying means "no counterpart of its own".
Node 0 of both trees is a root above the top categories, so the state 0 means that nothing covers the category.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.numeric.vectors import grouping

STEPS = ("stay", "child", "grandchild", "great-grandchild", "sibling", "nephew", "parent", "anywhere")
STAY, CHILD, GRANDCHILD, GREAT_GRANDCHILD, SIBLING, NEPHEW, PARENT, ANYWHERE = range(len(STEPS))
# The chance that a family's texts mislead as a whole. Without it, many vague children outvote a clear parent.
DOUBT = 0.05


@dataclass(frozen=True)
class Shape:
    """A tree whose node 0 is its root, with parents before children."""

    parent: np.ndarray

    @classmethod
    def above(cls, parent_rows: np.ndarray) -> "Shape":
        """Puts a root above a forest, so that row r becomes node r + 1."""
        return cls(np.concatenate([[-1], parent_rows.astype(np.int64) + 1]))

    def __len__(self) -> int:
        return len(self.parent)

    def flat(self) -> "Shape":
        return Shape(np.minimum(self.parent, 0))

    def sum_children(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.parent[1:], values[1:], len(self))

    @cached_property
    def levels(self) -> list[np.ndarray]:
        """The nodes of each depth, from the root down."""
        levels = [np.zeros(1, np.int64)]
        while len(below := self.children(levels[-1])[1]):
            levels.append(below)
        return levels

    @cached_property
    def depths(self) -> np.ndarray:
        depths = np.zeros(len(self), np.int64)
        for depth, level in enumerate(self.levels):
            depths[level] = depth
        return depths

    @cached_property
    def subtree_sizes(self) -> np.ndarray:
        sizes = np.ones(len(self), np.int64)
        for level in self.levels[:0:-1]:
            np.add.at(sizes, self.parent[level], sizes[level])
        return sizes

    @cached_property
    def _by_parent(self) -> sparse.csr_array:
        return grouping(self.parent, len(self))

    def children(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every child of every one of `nodes`, after its parent's place in `nodes`."""
        found = self._by_parent[nodes]
        return np.repeat(np.arange(len(nodes)), np.diff(found.indptr)), found.indices.astype(np.int64)

    @cached_property
    def child_counts(self) -> np.ndarray:
        return self.sum_children(np.ones(len(self)))

    @cached_property
    def step_counts(self) -> np.ndarray:
        """[nodes x STEPS]: how many nodes each kind of step can reach."""
        counts = np.ones((len(self), len(STEPS)))
        counts[:, CHILD] = self.child_counts
        counts[:, GRANDCHILD] = self.sum_children(counts[:, CHILD])
        counts[:, GREAT_GRANDCHILD] = self.sum_children(counts[:, GRANDCHILD])
        counts[:, SIBLING] = counts[self.parent, CHILD] - 1
        counts[:, NEPHEW] = counts[self.parent, GRANDCHILD] - counts[:, CHILD]
        counts[:, ANYWHERE] = len(self)
        counts[:, PARENT] = self.parent > 0
        counts[0, [SIBLING, NEPHEW]] = 0
        return counts


@dataclass(frozen=True)
class Beliefs:
    """One value for each candidate state."""

    total: np.ndarray  # that the state is the true one
    moved: np.ndarray  # that it is, and was reached by a step to a category of its own
    expected: np.ndarray  # of such a step, from the parent's beliefs alone
    steps: np.ndarray  # for each kind of step, how many categories take it
    chances: np.ndarray  # and how many could have


class Lattice:
    """The candidate states of all Japanese categories, sorted by category, and the steps between them."""

    def __init__(self, ja: Shape, en: Shape, nodes: np.ndarray, states: np.ndarray) -> None:
        self.ja, self.en, self.nodes, self.states = ja, en, nodes, states
        self.starts = np.searchsorted(nodes, np.arange(len(ja) + 1))
        self.edge_starts, self.edges = _edges(ja.parent, en.parent, self.starts, states)
        ways = en.step_counts[states]
        self.open = (ways > 0).astype(np.float64)  # how far each kind of step from a state is open to the children
        # Of two families of unequal size, only as many as the smaller one has can pair off.
        self.open[:, CHILD] = ways[:, CHILD] / np.maximum(np.maximum(ways[:, CHILD], ja.child_counts[nodes]), 1)
        self.open[:, STAY] = 0
        self.each = self.open / np.maximum(ways, 1)

    def infer(self, rates: np.ndarray, stay: np.ndarray, move: np.ndarray, unlisted: np.ndarray) -> Beliefs:
        """Exact marginals, given the rate of each kind of step and each state's likelihood by staying and by moving.

        `unlisted` is the likelihood of a step from each state to one that is no candidate. It is booked as staying.
        """
        transitions = self.each * rates
        transitions[:, STAY] = 1 - self.open @ rates * (1 - unlisted)
        total, moved, expected, steps = _propagate(
            self.ja.parent, self.starts, self.edge_starts, self.edges, transitions, stay, move
        )
        return Beliefs(total, moved, expected, steps, (total * self.ja.child_counts[self.nodes]) @ self.open)


@njit(cache=True, nogil=True)
def _step(parent: np.ndarray, origin: int, target: int) -> int:
    if target == origin:
        return STAY
    if target == parent[origin]:
        return PARENT
    above = parent[target]
    if above == origin:
        return CHILD
    if above >= 0 and above == parent[origin]:
        return SIBLING
    if above > 0:
        above = parent[above]
        if above == origin:
            return GRANDCHILD
        if above == parent[origin]:
            return NEPHEW
        if above > 0 and parent[above] == origin:
            return GREAT_GRANDCHILD
    return ANYWHERE


@njit(cache=True, nogil=True)
def _edges(ja_parent: np.ndarray, en_parent: np.ndarray, starts: np.ndarray, states: np.ndarray) -> tuple:
    """For each node, (parent's candidate, own candidate, kind) of every step but ANYWHERE, which joins them all."""
    edge_starts = np.zeros(len(ja_parent) + 1, np.int64)
    edges = np.empty((0, 3), np.int32)
    for filling in range(2):
        count = 0
        for node in range(1, len(ja_parent)):
            for origin in range(starts[ja_parent[node]], starts[ja_parent[node] + 1]):
                for target in range(starts[node], starts[node + 1]):
                    kind = _step(en_parent, states[origin], states[target])
                    if kind != ANYWHERE:
                        if filling:
                            edges[count, 0], edges[count, 1], edges[count, 2] = origin, target, kind
                        count += 1
            edge_starts[node + 1] = count
        if not filling:
            edges = np.empty((count, 3), np.int32)
    return edge_starts, edges


@njit(cache=True, nogil=True)
def _propagate(
    parent: np.ndarray,
    starts: np.ndarray,
    edge_starts: np.ndarray,
    edges: np.ndarray,
    transitions: np.ndarray,
    stay: np.ndarray,
    move: np.ndarray,
) -> tuple:
    size = len(stay)
    below = np.zeros(size)  # the log likelihood of the descendants, and then the likelihood itself, scaled
    message = np.zeros(size)
    for node in range(len(parent) - 1, 0, -1):
        peak = -np.inf
        for state in range(starts[node], starts[node + 1]):
            if below[state] != 0:
                below[state] = np.logaddexp(below[state] + np.log1p(-DOUBT), np.log(DOUBT))
            peak = max(peak, below[state])
        for state in range(starts[node], starts[node + 1]):
            below[state] = np.exp(below[state] - peak)
        _send(node, parent, starts, edge_starts, edges, transitions, stay, move, below, message)
        for origin in range(starts[parent[node]], starts[parent[node] + 1]):
            below[origin] += np.log(message[origin]) + peak

    total, moved, expected, steps = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(ANYWHERE + 1)
    total[0] = 1
    for node in range(1, len(parent)):
        _send(node, parent, starts, edge_starts, edges, transitions, stay, move, below, message)
        leap = 0.0
        for origin in range(starts[parent[node]], starts[parent[node] + 1]):
            leap += total[origin] / message[origin] * transitions[origin, ANYWHERE]
        for state in range(starts[node], starts[node + 1]):
            total[state] = moved[state] = leap * move[state] * below[state]
            steps[ANYWHERE] += total[state]
        for edge in range(edge_starts[node], edge_starts[node + 1]):
            origin, state, kind = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            share = total[origin] / message[origin] * transitions[origin, kind] * below[state]
            if kind == STAY:
                share *= stay[state]
            else:
                share *= move[state]
                moved[state] += share
                expected[state] += total[origin] * transitions[origin, kind]
            total[state] += share
            steps[kind] += share
    return total, moved, expected, steps


@njit(cache=True, nogil=True)
def _send(
    node: int,
    parent: np.ndarray,
    starts: np.ndarray,
    edge_starts: np.ndarray,
    edges: np.ndarray,
    transitions: np.ndarray,
    stay: np.ndarray,
    move: np.ndarray,
    below: np.ndarray,
    message: np.ndarray,
) -> None:
    """Write the likelihood of `node` and its descendants, for each candidate of its parent, into `message`."""
    anywhere = 0.0
    for state in range(starts[node], starts[node + 1]):
        anywhere += move[state] * below[state]
    for origin in range(starts[parent[node]], starts[parent[node] + 1]):
        message[origin] = transitions[origin, ANYWHERE] * anywhere + 1e-300
    for edge in range(edge_starts[node], edge_starts[node + 1]):
        origin, state, kind = edges[edge, 0], edges[edge, 1], edges[edge, 2]
        likelihood = stay[state] if kind == STAY else move[state]
        message[origin] += transitions[origin, kind] * likelihood * below[state]
