"""Links read from the other side: a category's equivalent, or the narrowest category that holds most of its texts."""

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.classifier import add_subtrees, subtree_sums
from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.merging.bridge import NodeLinks
from taiyaku.directories.merging.placing import KEPT, LEAST_CONFIDENCE
from taiyaku.numeric.ragged import group_max, table
from taiyaku.numeric.vectors import cells, grouping, ranks, scale_rows, strongest

LEAST_SHARE = 0.5
PLACES_KEPT = 24
# Texts show what a category is like, and not where its edge is. So a cover that rests on them is never confident.
COVER_TRUST = 0.85


def link_back(
    equivalents: NodeLinks, wholes: NodeLinks, placed: sparse.csr_array, nodes: np.ndarray, own: Shape, other: Shape
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Own nodes by the other tree's: the probability that that equals or covers them, and that it equals them.

    `equivalents` and `wholes` are the links that the other side makes to a node, as its equal and as its part. What
    they leave open goes by where the texts of `nodes` were `placed`.
    """
    shape = len(own), len(other)
    exact, parts = (table(links.own, links.other, links.confidence, shape) for links in (equivalents, wholes))
    linked = exact + parts
    covers = _covers(_subtree_shares(placed, nodes, own) @ other.lineages, exact, own, other)
    claimed = linked.sum(axis=1)
    scale = 1 / np.maximum(claimed, 1)
    found = scale_rows(linked, scale) + scale_rows(covers, COVER_TRUST * np.maximum(1 - claimed, 0))
    found.data *= found.data >= LEAST_CONFIDENCE
    return strongest(found, KEPT), scale_rows(exact, scale)


def _subtree_shares(placed: sparse.csr_array, nodes: np.ndarray, own: Shape) -> sparse.csr_array:
    """Own nodes by the share of their subtrees' texts that is in each of the other tree's nodes."""
    totals = add_subtrees(own, np.bincount(nodes, minlength=len(own)).astype(np.float64)[:, None])[:, 0]
    return scale_rows(subtree_sums(own, grouping(nodes, len(own)) @ placed, PLACES_KEPT), 1 / np.maximum(totals, 1))


def _covers(held: sparse.csr_array, exact: sparse.csr_array, own: Shape, other: Shape) -> sparse.csr_array:
    """Each own node's cover, with the share of its texts that the cover holds and the cover's fullest child does not.

    The equivalent of some other category is alike at most: it covers only that category's descendants.
    """
    held = held.tocoo()
    nodes, others = held.coords
    elsewhere = np.clip(exact.sum(axis=0)[others] - cells(own.lineages @ exact, nodes, others), 0, 1)
    shares = np.minimum(held.data, 1) * (1 - elsewhere)
    holding = np.flatnonzero(shares > LEAST_SHARE)
    found = holding[ranks(nodes[holding], other.depths[others[holding]]) == 0]
    cover = np.full(len(own), -1)
    cover[nodes[found]] = others[found]
    narrower = group_max(nodes, shares * (other.parent[others] == cover[nodes]), len(own))
    return table(nodes[found], others[found], shares[found] - narrower[nodes[found]], (len(own), len(other)))
