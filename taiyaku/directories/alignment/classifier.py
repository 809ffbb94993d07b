"""Classifying a text of either language into one language's tree."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.alignment.space import ROWS_PER_BLOCK, Effort, Space, blocks
from taiyaku.numeric.ragged import table
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import cells, centred, dense_dots, grouping, scale_rows, strongest, unit

SUBCATEGORY_WEIGHT = 0.7  # of a text in the profile of its category's parent
SHORTLIST, VOTES = 8, 4
FEW_VOTES = 3
LEARNING_RATE = 0.3


class LabelledTexts(NamedTuple):
    """One language's texts, with the node of each; -1 leaves a text out."""

    space: Space
    counts: sparse.csr_array
    words: sparse.csr_array  # as `space.words` gives them
    nodes: np.ndarray


@dataclass
class Classifier:
    """A softmax regression: P(node | text) ∝ exp(w₀ cos(words) + w₁ cos(meanings)), with each node's profile."""

    words: sparse.csr_array  # nodes by features
    meanings: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, texts: LabelledTexts, shape: Shape, features: int, weights: np.ndarray) -> "Classifier":
        """A profile starts as the sum of a node's texts and, at a discount, of its children's profiles."""
        words = subtree_sums(shape, strongest(grouping(texts.nodes, len(shape)) @ texts.words, features), features)
        meanings = np.zeros((len(shape), texts.space.vectors.shape[1]), np.float32)
        for number, counts in enumerate(blocks(texts.counts)):
            nodes, places = np.unique(texts.nodes[number * ROWS_PER_BLOCK :][: counts.shape[0]], return_inverse=True)
            meanings[nodes[nodes >= 0]] += (grouping(places, len(nodes)) @ texts.space.meanings(counts))[nodes >= 0]
        return cls(unit(words), centred(add_subtrees(shape, meanings)), weights)

    def train(self, texts: LabelledTexts, shape: Shape, effort: Effort) -> None:
        """One step of gradient descent on the log loss: a word loses weight in the nodes that it misleads toward.

        A node above the right one is not wrong. Further steps would fit the dictionary's noise.
        """
        found = self.classify(texts, effort.budget).tocoo()
        homes = texts.nodes[found.row]
        predicted = table(
            np.where(shape.contains(found.col, homes), homes, found.col), found.row, found.data, found.shape[::-1]
        )
        right = grouping(texts.nodes, len(shape))
        counts = np.maximum(np.maximum(right.sum(axis=1), predicted.sum(axis=1)), 1)
        step = scale_rows((right - predicted) @ texts.words, LEARNING_RATE / np.sqrt(counts))
        self.words = unit(strongest(self.words + step, effort.category_features))

    def classify(self, texts: LabelledTexts, budget: int) -> sparse.csr_array:
        """Texts by their likeliest nodes, with probabilities. The nodes with the nearest words are considered."""
        found, logits = nearest(texts.words, self.words, SHORTLIST, budget)
        logits *= self.weights[0]
        for number, counts in enumerate(blocks(texts.counts)):
            block = slice(number * ROWS_PER_BLOCK, (number + 1) * ROWS_PER_BLOCK)
            rows, nodes = np.repeat(np.arange(counts.shape[0]), SHORTLIST), np.maximum(found[block], 0).ravel()
            cosines = dense_dots(texts.space.meanings(counts), self.meanings, rows, nodes.astype(np.int64))
            logits[block] += self.weights[1] * cosines.reshape(-1, SHORTLIST)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)) * (found >= 0)
        odds /= np.maximum(odds.sum(axis=1, keepdims=True), 1)
        return strongest(sparse.csr_array(as_matrix(found, odds, self.words.shape[0])), VOTES)


def add_subtrees(shape: Shape, rows: np.ndarray) -> np.ndarray:
    """`subtree_sums` for dense rows, in place."""
    for level in shape.levels[:1:-1]:
        parents, places = np.unique(shape.parent[level], return_inverse=True)
        rows[parents] += SUBCATEGORY_WEIGHT * (grouping(places, len(parents)) @ rows[level])
    return rows


def subtree_sums(shape: Shape, own: sparse.csr_array, features: int) -> sparse.csr_array:
    """Each node's row added to the discounted sums of its children, cut to the heaviest features. The root's is 0."""
    place = np.zeros(len(shape), np.int64)
    for level in shape.levels:
        place[level] = np.arange(len(level))
    sums: list[sparse.csr_array] = []
    for depth in range(len(shape.levels) - 1, 0, -1):
        rows = own[shape.levels[depth]]
        if sums:
            families = grouping(place[shape.parent[shape.levels[depth + 1]]], rows.shape[0])
            rows = rows + families * np.float32(SUBCATEGORY_WEIGHT) @ sums[-1]
        sums.append(strongest(rows, features))
    stacked = sparse.vstack([*sums, sparse.csr_array((1, own.shape[1]), dtype=own.dtype)], format="csr")
    sums.clear()
    return stacked[np.argsort(np.concatenate(shape.levels[::-1]))]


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

        A few counts are added to each margin. χ² itself would grow too fast, since the votes are not independent.
        """
        row, column, total = self.rows[ja], self.columns[en], self.total + 2
        surplus = cells(self.counts, ja, en) - row * column / total
        phi = surplus / np.sqrt((row + FEW_VOTES) * (column + FEW_VOTES) * (1 - row / total) * (1 - column / total))
        return phi * np.log1p(np.minimum(row, column))
