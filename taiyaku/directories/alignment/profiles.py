"""Profiles of categories, and measures of how alike two are. Rows are nodes: row 0 is the root, which has no text."""

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.beliefs import Shape
from taiyaku.directories.alignment.space import Language, View
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import cells, grouping, paired_dots, strongest

NEIGHBOURS = 8
# Chance has a long tail, such as namesakes, so nearness grows ever more slowly past this.
TAIL = 8
VOTES = 4
FEW_VOTES = 3
# A class that is this much less similar than a document's best gets 1/e of its vote.
VOTE_SPREAD = 0.05


class Nearness:
    """A similarity, on a scale that is the same for any collection.

    The similarities of unrelated categories thin out exponentially, so that the measure is about the log of how many
    categories one has to try before finding one so near by chance. Both directions count, which corrects for hubs.
    """

    def __init__(self, view: View, budget: int) -> None:
        self.view = view
        found, forward = nearest(view.ja, view.en, NEIGHBOURS, budget)
        _, backward = nearest(view.en, view.ja, NEIGHBOURS, budget // 8)
        self._calibrate([np.diff(side.indptr) > 0 for side in view], found, forward, backward)

    def _calibrate(
        self, present: list[np.ndarray], found: np.ndarray, forward: np.ndarray, backward: np.ndarray
    ) -> None:
        """`forward` and `backward` are each category's highest similarities, and `found` is whose the former are."""
        self.present, self.found = present, found
        self.levels = [scores[:, 1:].mean(axis=1) for scores in (forward, backward)]
        seen = forward[forward[:, 0] > 0]
        spacings = -np.diff(seen[:, 1:], axis=1) * np.arange(2, NEIGHBOURS)
        self.scale = (spacings.sum() + 0.5) / ((seen[:, 1:-1] > 0).sum() + 10)
        self.offset = np.log(1 + self.present[1].sum() / NEIGHBOURS)

    def _similarity(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        return paired_dots(*self.view, ja, en)

    def measure(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nearness of each pair, and whether both categories have something to compare."""
        present, nearness = self.present[0][ja] & self.present[1][en], np.zeros(len(ja), np.float32)
        ja, en = ja[present], en[present]
        level = (self.levels[0][ja] + self.levels[1][en]) / 2
        excess = (self._similarity(ja, en) - level) / self.scale
        nearness[present] = np.minimum(excess, TAIL * np.log1p(np.abs(excess) / TAIL)) + self.offset
        return nearness, present


def with_root(rows: sparse.csr_array) -> sparse.csr_array:
    starts = np.concatenate([rows.indptr[:1], rows.indptr])
    return sparse.csr_array((rows.data, rows.indices, starts), shape=(rows.shape[0] + 1, rows.shape[1]))


def own_content(side: Language, texts: sparse.csr_array, features: int) -> sparse.csr_array:
    """The sum of each node's documents and description."""
    nodes = side.tree.text_category + 1
    nodes[: len(side.tree)][~side.described] = -1
    return strongest(grouping(nodes, len(side.tree) + 1) @ texts, features)


def subtree_sums(shape: Shape, own: sparse.csr_array, features: int) -> sparse.csr_array:
    """Each node's row added to those of its descendants, cut to the heaviest features."""
    place = np.zeros(len(shape), np.int64)
    for level in shape.levels:
        place[level] = np.arange(len(level))
    sums: list[sparse.csr_array] = []
    for depth in range(len(shape.levels) - 1, 0, -1):
        rows = own[shape.levels[depth]]
        if sums:
            rows = rows + grouping(place[shape.parent[shape.levels[depth + 1]]], rows.shape[0]) @ sums[-1]
        sums.append(strongest(rows, features))
    order = np.concatenate(shape.levels[:0:-1])
    stacked = sparse.vstack(sums, format="csr")
    sums.clear()
    return with_root(stacked[np.argsort(order)])


def classify(documents: sparse.csr_array, classes: sparse.csr_array, budget: int) -> sparse.csr_array:
    """Each document's vote, shared among the classes with the nearest centroids."""
    found, scores = nearest(documents, classes, VOTES, budget)
    votes = np.exp((scores - scores[:, :1]) / VOTE_SPREAD) * (found >= 0)
    votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1)
    return sparse.csr_array(as_matrix(found, votes, classes.shape[0]))


class Contingency:
    """Counts of (own category, assigned category), from classifying in both directions."""

    def __init__(self, counts: sparse.csr_array) -> None:
        self.counts = counts
        self.rows, self.columns, self.total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()

    def shares(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's share of the Japanese category's votes and of the English one's; low where votes are few."""
        counts = cells(self.counts, ja, en)
        return counts / (self.rows[ja] + FEW_VOTES), counts / (self.columns[en] + FEW_VOTES)

    def measure(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """φ = ±√(χ² / n) of each pair's 2 × 2 table, times the log of its smaller margin.

        One count is added to each margin. χ² itself would grow too fast, since the votes are not independent.
        """
        row, column, total = self.rows[ja], self.columns[en], self.total + 2
        surplus = cells(self.counts, ja, en) - row * column / total
        phi = surplus / np.sqrt((row + 1) * (column + 1) * (1 - row / total) * (1 - column / total))
        return phi * np.log1p(np.minimum(row, column))
