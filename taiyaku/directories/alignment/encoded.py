"""Categories as a multilingual encoder sees them."""

from collections.abc import Callable, Sequence

import numpy as np

from taiyaku.directories.alignment.classifier import add_subtrees
from taiyaku.directories.alignment.shape import Shape
from taiyaku.numeric.ragged import group_max, offsets, owners, ranges
from taiyaku.numeric.search import as_pairs, nearest_dense
from taiyaku.numeric.vectors import centred, dense_dots, grouping

Encode = Callable[[Sequence[str]], np.ndarray]


class Encoded:
    def __init__(self, titles: Sequence[Sequence[tuple[int, str]]], shapes: Sequence[Shape], encode: Encode) -> None:
        """`titles` has each side's nodes and texts, in order of node. Neither side is empty."""
        self.nodes = [np.array([node for node, _ in side], np.int64) for side in titles]
        self.vectors = [centred(encode([text for _, text in side])) for side in titles]
        self.starts, self.profiles = [], []
        for nodes, vectors, shape in zip(self.nodes, self.vectors, shapes, strict=True):
            self.starts.append(np.searchsorted(nodes, np.arange(len(shape) + 1)))
            self.profiles.append(centred(add_subtrees(shape, grouping(nodes, len(shape)) @ vectors)))

    def search(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of nodes with titles that are alike."""
        ja, en = as_pairs(nearest_dense(self.vectors[0], self.vectors[1], count)[0])
        return self.nodes[0][ja], self.nodes[1][en]

    def measure(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean over the Japanese titles of the nearest English one, and the cosine of the profiles."""
        ja_starts, en_starts = self.starts
        counts = np.diff(ja_starts)[ja]
        titles, pairs = ranges(ja_starts[ja], ja_starts[ja + 1]), owners(offsets(counts))
        firsts, ends = en_starts[en[pairs]], en_starts[en[pairs] + 1]
        rows = owners(offsets(ends - firsts))
        cosines = dense_dots(self.vectors[0], self.vectors[1], titles[rows], ranges(firsts, ends))
        best = group_max(rows, cosines, len(titles))
        return np.bincount(pairs, best, len(ja)) / np.maximum(counts, 1), dense_dots(
            self.profiles[0], self.profiles[1], ja, en
        )
