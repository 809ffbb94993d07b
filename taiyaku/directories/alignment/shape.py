"""The shape of a tree, and the routes between its nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.directories.tree import Tree
from taiyaku.numeric.ragged import table
from taiyaku.numeric.vectors import grouping

# A route goes up to an ancestor and then down. It has the number up * DOWNS + down; any longer one is FAR.
UPS, DOWNS = 3, 4
SAME, CHILD, GRANDCHILD, SIBLING, FAR = 0, 1, 2, DOWNS + 1, UPS * DOWNS


@dataclass(frozen=True)
class Shape:
    """A tree whose node 0 is a root above the top categories, with parents before children."""

    parent: np.ndarray

    def __len__(self) -> int:
        return len(self.parent)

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
        return self.sum_subtrees(np.ones(len(self), np.int64))

    def sum_subtrees(self, values: np.ndarray) -> np.ndarray:
        sums = values.copy()
        for level in self.levels[:0:-1]:
            np.add.at(sums, self.parent[level], sums[level])
        return sums

    @cached_property
    def lineages(self) -> sparse.csr_array:
        """The 0/1 matrix of nodes by themselves and their ancestors, the root apart."""
        nodes, above = [np.arange(1, len(self))], [np.arange(1, len(self))]
        while (going := self.parent[above[-1]] > 0).any():
            nodes.append(nodes[-1][going])
            above.append(self.parent[above[-1][going]])
        return table(np.concatenate(nodes), np.concatenate(above), 1, (len(self), len(self)))

    @cached_property
    def families(self) -> sparse.csr_array:
        """The 0/1 matrix of nodes by their children."""
        return grouping(self.parent, len(self))

    def children(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every child of every one of `nodes`, after its parent's place in `nodes`."""
        found = self.families[nodes]
        return np.repeat(np.arange(len(nodes)), np.diff(found.indptr)), found.indices.astype(np.int64)

    @cached_property
    def child_counts(self) -> np.ndarray:
        return self.sum_children(np.ones(len(self)))

    @cached_property
    def route_counts(self) -> np.ndarray:
        """[nodes x routes]: how many categories each route reaches from a node. The root is no category."""
        below = [np.ones(len(self))]
        while len(below) < DOWNS:
            below.append(self.sum_children(below[-1]))
        counts, turn, before = np.zeros((len(self), FAR), np.float32), np.arange(len(self)), None
        for up in range(UPS):
            for down in range(DOWNS):
                retraced = below[down - 1][before] if up and down else 0
                counts[:, up * DOWNS + down] = (below[down][turn] - retraced) * (turn >= (down == 0))
            turn, before = np.where(turn >= 0, self.parent[turn], -1), turn
        return counts

    def contains(self, ancestors: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Whether each node is its ancestor or lies below it."""
        while (deeper := self.depths[nodes] > self.depths[ancestors]).any():
            nodes = np.where(deeper, self.parent[nodes], nodes)
        return nodes == ancestors

    def routes(self, origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return _routes(self.parent, origins.astype(np.int64, copy=False), targets.astype(np.int64, copy=False))


@dataclass(frozen=True)
class Outline:
    """A tree's categories as nodes. An only child with its parent's name is the same category, and shares its node.

    Classifications of a fixed depth repeat a name down to the last level, and the repeats would be each other's rivals.
    """

    shape: Shape
    node_of_row: np.ndarray
    row_of_node: np.ndarray  # the deepest; -1 for the root

    @classmethod
    def of(cls, tree: Tree) -> "Outline":
        first = np.arange(len(tree))
        only_children = (tree.parent >= 0) & (np.bincount(tree.parent + 1)[tree.parent + 1] == 1)
        for row in np.flatnonzero(only_children).tolist():
            if tree.names[row] == tree.names[tree.parent[row]]:
                first[row] = first[tree.parent[row]]
        firsts, places = np.unique(first, return_inverse=True)
        deepest = np.full(len(firsts) + 1, -1)
        np.maximum.at(deepest, places + 1, np.arange(len(tree)))
        parent = np.append(places + 1, 0)[tree.parent[firsts]]
        return cls(Shape(np.append(-1, parent).astype(np.int64)), places + 1, deepest)


@njit(cache=True, nogil=True)
def route(parent: np.ndarray, origin: int, target: int) -> int:
    for up in range(UPS):
        turn = target
        for down in range(DOWNS):
            if turn == origin:
                return up * DOWNS + down
            if turn == 0:
                break
            turn = parent[turn]
        if origin == 0:
            break
        origin = parent[origin]
    return FAR


@njit(cache=True, nogil=True)
def _routes(parent: np.ndarray, origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
    routes = np.empty(len(origins), np.int64)
    for pair in range(len(origins)):
        routes[pair] = route(parent, origins[pair], targets[pair])
    return routes
