"""Where a category's listings are expected in the other tree, by its links alone."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.merging.destination import Destination
from taiyaku.numeric.ragged import only_rows, table
from taiyaku.numeric.vectors import cells, distinct, paired_dots, scale_columns, scale_rows, strongest

# Of a linked category's listings, these shares belong in the counterpart itself, in or under it, and under its parent.
AT, UNDER, BESIDE = 0.6, 0.28, 0.1
# The share of a link's confidence that holds for one listing, where the other category is only a part of its own.
PART = 0.4
# Of what its own links leave open, a category is expected to have this share under its parent's counterparts.
INHERITED, INHERITED_KEPT = 0.7, 3
OPENED_REGIONS = 2


class NodeLinks(NamedTuple):
    """Between nodes, from the texts' own tree to the other."""

    own: np.ndarray
    other: np.ndarray
    confidence: np.ndarray
    is_part: np.ndarray  # the other category is only a part of the own one


class Bridge(NamedTuple):
    """Rows by the other tree's nodes. A row's cells in both sum to at most 1, and the rest may be anywhere."""

    points: sparse.csr_array  # the probability of that very node
    regions: sparse.csr_array  # that of its subtree, in which a node's share goes by its size

    @classmethod
    def of(cls, links: NodeLinks, own: Shape, other: Destination) -> "Bridge":
        """A row for each node of the own tree."""
        shape, size = other.shape, len(other.shape)
        linked = table(links.own, links.other, links.confidence * np.where(links.is_part, PART, 1), (len(own), size))
        linked = scale_rows(linked, 1 / np.maximum(linked.sum(axis=1), 1))
        inherited, upward = _inherited(linked, own), shape.families.T
        # Where the other tree keeps its listings in the leaves, a link to a branch sends them further down. But what
        # is listed in a branch of its own tree is as general as the branch.
        child_share = shape.sum_children(other.shares) / np.maximum(shape.child_counts, 1)
        passed_down = AT * np.maximum(1 - other.shares / np.maximum(child_share, 1e-30), 0)
        points = scale_columns(linked, AT + UNDER * (shape.child_counts == 0))
        points -= scale_rows(scale_columns(linked, passed_down), own.child_counts == 0)
        regions = (linked + inherited) * (AT + UNDER) - points + (linked + inherited) @ upward * BESIDE
        return cls(points, scale_columns(regions.tocsr(), np.arange(size) > 0))

    def of_listings(self, nodes: np.ndarray) -> "Bridge":
        """A row for each text, given its node."""
        return Bridge(self.points[nodes], self.regions[nodes])

    def of_texts(self, homes: sparse.csr_array) -> "Bridge":
        """A row for each text, given the probability of each of its own tree's nodes."""
        return Bridge(homes @ self.points, homes @ self.regions)

    @property
    def anywhere(self) -> np.ndarray:
        return np.maximum(1 - self.points.sum(axis=1) - self.regions.sum(axis=1), 1e-6)

    def proposals(self, other: Destination) -> np.ndarray:
        """Pairs worth measuring, as in `Destination.search`: the linked nodes, and the likeliest regions' children."""
        shape, count = other.shape, other.effort.candidates
        rows, regions = strongest(self.regions, OPENED_REGIONS).nonzero()
        few = np.flatnonzero(shape.child_counts[regions] <= other.effort.opened_children)
        places, children = shape.children(regions[few])
        found = [strongest(self.points, count).nonzero(), (rows, regions), (rows[few][places], children)]
        return distinct(*(rows.astype(np.int64) * len(shape) + nodes for rows, nodes in found))

    def chances(self, other: Destination, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """[2 x pairs]: the probability of each pair by `points`, and by `regions`. `rows` ascend."""
        densities = scale_columns(self.regions, 1 / other.subtree_shares)
        within = paired_dots(densities, other.shape.lineages, rows, nodes) * other.shares[nodes]
        return np.array([cells(self.points, rows, nodes), within])


def _inherited(linked: sparse.csr_array, own: Shape) -> sparse.csr_array:
    upward = scale_rows(own.families.T.tocsr(), INHERITED * (1 - linked.sum(axis=1)))
    inherited = sparse.csr_array(linked.shape, dtype=np.float32)
    for depth in range(2, len(own.levels)):
        level = only_rows(upward, own.depths == depth)
        inherited += strongest(level @ linked + level @ inherited, INHERITED_KEPT)
    return inherited
