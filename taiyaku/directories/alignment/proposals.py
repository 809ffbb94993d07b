"""Which English categories to consider for each Japanese one."""

from dataclasses import dataclass

import numpy as np

from taiyaku.directories.alignment.beliefs import CHILD, GRANDCHILD, SIBLING, Lattice, Shape
from taiyaku.numeric.vectors import distinct

# For one category and kind of step. Past this a sample stands in, and the search has to find the right one.
MOST_PROPOSALS = 400
# In all, for one kind of step. It only binds when families of thousands meet.
MOST_PAIRS = 1_000_000
MEAN_STATES, EXTRA_STATES = 30, 100_000
RARE_STEP = 0.01


@dataclass(frozen=True)
class Grid:
    """A pair of nodes is one integer key, so that a set of pairs is a sorted array."""

    ja: Shape
    en: Shape

    def keys(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        return ja.astype(np.int64) * len(self.en) + en

    def pairs(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(keys, len(self.en))

    def parents(self, keys: np.ndarray) -> np.ndarray:
        """The pair of parents of each pair; a root is its own parent."""
        ja, en = self.pairs(keys)
        return self.keys(np.maximum(self.ja.parent[ja], 0), np.maximum(self.en.parent[en], 0))

    def affordable(self, keys: np.ndarray, worth: np.ndarray) -> np.ndarray:
        """The worthiest keys that keep the lattice in bounds, though each is handed down to all descendants."""
        keys = keys[np.argsort(-worth, kind="stable")]
        keys = keys[keys >= len(self.en)]  # the root's state is fixed
        keys = keys[np.sort(np.unique(keys, return_index=True)[1])]
        cost = np.cumsum(self.ja.subtree_sizes[self.pairs(keys)[0]])
        return keys[cost <= MEAN_STATES * len(self.ja) + EXTRA_STATES]

    def lattice(self, keys: np.ndarray) -> Lattice:
        """A category may always stay at any state of its parent, so every state is handed down."""
        depths = self.ja.depths[self.pairs(keys)[0]]
        levels = [np.zeros(1, np.int64)]
        for depth in range(1, len(self.ja.levels)):
            nodes, states = self.pairs(levels[-1])
            parents, children = self.ja.children(nodes)
            levels.append(distinct(keys[depths == depth], self.keys(children, states[parents])))
        return Lattice(self.ja, self.en, *self.pairs(distinct(*levels)))

    def steps(self, keys: np.ndarray, probability: np.ndarray, rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that the children of some pairs reach by the commoner steps, sorted, with their priors."""
        nodes, states = self.pairs(keys)
        inner = self.ja.child_counts[nodes] > 0
        nodes, states, probability = nodes[inner], states[inner], probability[inner]
        reach = {CHILD: self.en.children(states)}
        if rates[GRANDCHILD] > RARE_STEP:
            middle, targets = self.en.children(reach[CHILD][1])
            reach[GRANDCHILD] = reach[CHILD][0][middle], targets
        if rates[SIBLING] > RARE_STEP:
            reach[SIBLING] = self.en.children(np.maximum(self.en.parent[states], 0))
        found, priors = [], []
        for step, (owners, targets) in reach.items():
            counts = np.bincount(owners, minlength=len(nodes))
            most = MOST_PROPOSALS
            while most > 1 and np.minimum(counts, most) @ self.ja.child_counts[nodes] > MOST_PAIRS:
                most //= 2
            strides = -(-counts // most)
            sampled = np.arange(len(owners)) % strides[owners] == 0
            owners, targets = owners[sampled], targets[sampled]
            places, children = self.ja.children(nodes[owners])
            found.append(self.keys(children, targets[places]))
            priors.append((probability * rates[step] * strides / np.maximum(counts, 1))[owners[places]])
        order = np.argsort(proposed := np.concatenate(found), kind="stable")
        return proposed[order], np.concatenate(priors)[order]
