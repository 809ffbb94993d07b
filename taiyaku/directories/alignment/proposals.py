"""Which English categories to consider for each Japanese one, besides those that content finds."""

from dataclasses import dataclass

import numpy as np

from taiyaku.directories.alignment.shape import CHILD, DOWNS, GRANDCHILD, SIBLING, Shape
from taiyaku.numeric.vectors import distinct

PROPOSED_ROUTES = (CHILD, GRANDCHILD, SIBLING)
# For one category and route, and for one route in all. A route that leads to more is left to the search.
MOST_PROPOSALS, MOST_PAIRS = 400, 1_000_000


@dataclass(frozen=True)
class Grid:
    """A pair of nodes is one integer key, so that a set of pairs is a sorted array."""

    ja: Shape
    en: Shape

    def keys(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        return ja.astype(np.int64) * len(self.en) + en

    def pairs(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(keys, len(self.en))

    def above(self, keys: np.ndarray) -> np.ndarray:
        """Each Japanese parent with its child's state, and with that state's parent."""
        ja, en = self.pairs(keys)
        parents, en = self.ja.parent[ja[ja > 0]], en[ja > 0]
        found = distinct(self.keys(parents, en), self.keys(parents, np.maximum(self.en.parent[en], 0)))
        return found[found >= len(self.en)]  # the root's state is fixed

    def handed_down(self, keys: np.ndarray) -> np.ndarray:
        """Each state, and "nothing", for its category and all below it, since what covers a category covers those."""
        depths = self.ja.depths[self.pairs(keys)[0]]
        levels = [np.zeros(1, np.int64)]
        for depth in range(1, len(self.ja.levels)):
            nodes, states = self.pairs(levels[-1])
            parents, children = self.ja.children(nodes)
            levels.append(distinct(keys[depths == depth], self.keys(children, states[parents])))
        return distinct(*levels)

    def below(self, keys: np.ndarray) -> np.ndarray:
        """The pairs that the children of some pairs reach by the commoner routes."""
        nodes, states = self.pairs(keys)
        found = []
        for route in PROPOSED_ROUTES:
            counts, most = self.en.route_counts[states, route] * (self.ja.child_counts[nodes] > 0), MOST_PROPOSALS
            while (counts * (counts <= most)) @ self.ja.child_counts[nodes] > MOST_PAIRS:
                most //= 2
            sources = np.flatnonzero((counts > 0) & (counts <= most))
            targets = self.en.parent[states[sources]] if route >= DOWNS else states[sources]
            for _ in range(route % DOWNS):
                places, targets = self.en.children(targets)
                sources = sources[places]
            places, children = self.ja.children(nodes[sources])
            found.append(self.keys(children, targets[places]))
        return distinct(*found)
