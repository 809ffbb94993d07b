"""A tree that texts are placed in, and how well a text fits each of its categories."""

from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.directories.alignment.classifier import Classifier
from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.alignment.space import Effort, Space
from taiyaku.numeric.ragged import Rows, rows_of, unsigned
from taiyaku.numeric.search import Index, as_pairs, nearest_dense
from taiyaku.numeric.vectors import distinct, dot

MEASURES = ("words", "meanings", "nearest title", "branch")
USUAL_WEIGHTS = np.array([8, 7, 3, 8], np.float32)  # log odds for each unit
# A word of this weight in a profile is fairly present there. More of it adds ever less to the branch's measure.
PRESENT, FULLY_PRESENT = 0.02, 3
EMPTY_SIZE = 0.5  # the listings that a category without any is worth
MOST_DENSE_CELLS = 10_000_000  # of vectors that every text is compared with; a larger tree is searched by words alone
# A table of so many flags stays in the processor's cache, and spares most look-ups in a dense row that would not.
SIEVE = 1 << 14


class Vectors(NamedTuple):
    """Texts of either language."""

    words: sparse.csr_array
    meanings: np.ndarray
    titles: np.ndarray  # the meanings of their titles

    def take(self, rows: np.ndarray) -> "Vectors":
        return Vectors(self.words[rows], self.meanings[rows], self.titles[rows])


def vectorise(words: sparse.csr_array, space: Space, counts: sparse.csr_array, titles: sparse.csr_array) -> Vectors:
    """A text without a title stands for its own."""
    meanings, titled = space.meanings(counts), np.diff(titles.indptr)[:, None] > 0
    return Vectors(words, meanings, np.where(titled, space.meanings(titles), meanings))


@dataclass
class Contents:
    """What a tree's nodes hold, besides their profiles."""

    parent: np.ndarray
    listings: np.ndarray  # how many
    title_nodes: np.ndarray  # ascending: each node's name, and some of its listings' titles
    title_words: sparse.csr_array  # titles by words


class Fit(NamedTuple):
    """For pairs of a text and a node."""

    measures: np.ndarray  # [pairs x MEASURES]
    title: np.ndarray  # the nearest


class Destination:
    def __init__(self, contents: Contents, classifier: Classifier, space: Space, effort: Effort) -> None:
        self.shape, self.profiles, self.effort = Shape(contents.parent), classifier, effort
        sizes = np.append(0, contents.listings[1:] + EMPTY_SIZE)
        self.listings = contents.listings
        self.shares = sizes / sizes.sum()  # of the texts that each node is expected to hold
        self.subtree_shares = self.shape.sum_subtrees(self.shares)
        self._title_nodes, self._titles = contents.title_nodes, space.meanings(contents.title_words)
        self._title_starts = np.searchsorted(contents.title_nodes, np.arange(len(self.shape) + 1))
        self._index, self._words = Index(classifier.words), rows_of(classifier.words)

    def with_effort(self, effort: Effort) -> "Destination":
        other = copy(self)
        other.effort = effort
        return other

    def search(self, texts: Vectors) -> np.ndarray:
        """Pairs worth measuring, each as text * nodes + node."""
        count = self.effort.candidates
        found = [as_pairs(self._index.nearest(texts.words, count, self.effort.budget)[0])]
        if self.effort.dense_search and self.profiles.meanings.size <= MOST_DENSE_CELLS:
            found.append(as_pairs(nearest_dense(texts.meanings, self.profiles.meanings, count)[0]))
        if self.effort.dense_search and self._titles.size <= MOST_DENSE_CELLS:
            rows, titles = as_pairs(nearest_dense(texts.titles, self._titles, count // 2)[0])
            found.append((rows, self._title_nodes[titles]))
        return distinct(*(rows * len(self.shape) + nodes for rows, nodes in found))

    def measure(self, texts: Vectors, rows: np.ndarray, nodes: np.ndarray) -> Fit:
        """`rows` ascend. The branch's measure is the share of the text's words that the node and its ancestors have.

        It finds what a cosine misses: a common word, such as "wholesale", that decides between the top categories.
        """
        tree = self._words, self.profiles.meanings, self._title_starts, self._titles, self.shape.parent
        return Fit(
            *_measure(rows_of(texts.words), texts.meanings, texts.titles, *tree, rows, nodes, texts.words.shape[1])
        )


@njit(cache=True, nogil=True, fastmath=True)
def _measure(
    text_words: Rows,
    text_meanings: np.ndarray,
    text_titles: np.ndarray,
    words: Rows,
    meanings: np.ndarray,
    title_starts: np.ndarray,
    titles: np.ndarray,
    parent: np.ndarray,
    rows: np.ndarray,
    nodes: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    measures, nearest = np.zeros((len(rows), 4), np.float32), np.full(len(rows), -1)
    text, features, total = np.zeros(width, np.float32), text_words[1][:0], 0.0
    (starts, node_words, weights), sieve = words, np.zeros(SIEVE, np.bool_)
    # Candidates share ancestors, so each node is compared with a text once.
    compared, cosines, present = np.full(len(parent), -1), np.zeros(len(parent)), np.zeros(len(parent))
    for pair in range(len(rows)):
        row, node = rows[pair], nodes[pair]
        if pair == 0 or row != rows[pair - 1]:
            for feature in features:
                text[feature] = sieve[feature % SIEVE] = 0
            first, end = text_words[0][row], text_words[0][row + 1]
            features = text_words[1][first:end]
            total = 1e-9
            for cell, feature in enumerate(features, first):
                text[feature], sieve[feature % SIEVE] = text_words[2][cell], True
                total += np.sqrt(text_words[2][cell])
        above = node
        depth = 0
        while above > 0:
            if compared[above] != row:
                compared[above], cosines[above], present[above] = row, 0, 0
                for at in range(unsigned(starts[above]), unsigned(starts[above + 1])):
                    word = unsigned(node_words[at])
                    if sieve[word % unsigned(SIEVE)] and text[word] > 0:
                        cosines[above] += text[word] * weights[at]
                        present[above] += np.sqrt(text[word]) * np.log1p(weights[at] / PRESENT)
            measures[pair, 3] += present[above] / (total * FULLY_PRESENT)
            above = parent[above]
            depth += 1
        measures[pair, 3] /= depth
        measures[pair, 0], measures[pair, 1] = cosines[node], dot(text_meanings[row], meanings[node])
        for title in range(title_starts[node], title_starts[node + 1]):
            cosine = dot(text_titles[row], titles[title])
            if cosine > measures[pair, 2]:
                measures[pair, 2], nearest[pair] = cosine, title
    return measures, nearest
