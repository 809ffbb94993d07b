"""Categories as a multilingual encoder sees them. Rows are nodes."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from sklearn.preprocessing import normalize

from taiyaku.directories.alignment.profiles import NEIGHBOURS, Nearness
from taiyaku.directories.tree import Tree
from taiyaku.numeric.vectors import grouping, ranks

TITLES_PER_CATEGORY = 8
BLOCK = 2000
Encode = Callable[[Sequence[str]], np.ndarray]


class EncodedNearness(Nearness):
    """The same measure over dense vectors, given for some nodes of each tree."""

    def __init__(self, sizes: Sequence[int], nodes: Sequence[np.ndarray], vectors: Sequence[np.ndarray]) -> None:
        # Each language's mean says only which language it is.
        self.vectors = [normalize(side - side.sum(axis=0) / (len(side) + 1)) for side in vectors]
        self.rows = [np.full(size, -1) for size in sizes]
        found, scores = np.full((sizes[0], NEIGHBOURS), -1), [np.zeros((size, NEIGHBOURS)) for size in sizes]
        for side in (0, 1):
            self.rows[side][nodes[side]] = np.arange(len(nodes[side]))
            count = min(NEIGHBOURS, len(nodes[1 - side]))
            for start in range(0, len(nodes[side]), BLOCK):
                block = nodes[side][start : start + BLOCK]
                similarity = self.vectors[side][start : start + BLOCK] @ self.vectors[1 - side].T
                best = np.argpartition(-similarity, count - 1)[:, :count]
                best = np.take_along_axis(best, np.argsort(-np.take_along_axis(similarity, best, 1)), 1)
                scores[side][block, :count] = np.maximum(np.take_along_axis(similarity, best, 1), 0)
                if side == 0:
                    found[block, :count] = nodes[1][best]
        self._calibrate([rows >= 0 for rows in self.rows], found, *scores)

    def _similarity(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        similarity = np.zeros(len(ja), np.float32)
        starts = np.flatnonzero(np.diff(ja, prepend=-1, append=-1)).tolist()
        rows, columns = self.rows[0][ja], self.rows[1][en]
        for start, end in pairwise(starts):
            similarity[start:end] = self.vectors[1][columns[start:end]] @ self.vectors[0][rows[start]]
        return similarity


def encode_categories(
    trees: Sequence[Tree], wanted: Sequence[np.ndarray], title_of: Callable[[int], str], encode: Encode
) -> list[Nearness | None]:
    """Nearness by name, and by the titles of a few documents. `wanted` marks the categories worth the time."""
    names, titles = [], []
    for tree, chosen in zip(trees, wanted, strict=True):
        rows = [row for row in np.flatnonzero(chosen).tolist() if any(map(str.isalpha, tree.names[row]))]
        names.append((np.array(rows, np.int64), [tree.names[row] for row in rows]))
        homes = tree.document_category
        sample = np.flatnonzero(chosen[homes] & (ranks(homes, np.zeros(len(homes))) < TITLES_PER_CATEGORY))
        texts = {document: text for document in sample.tolist() if (text := title_of(int(tree.document_ids[document])))}
        titles.append((homes[list(texts)], list(texts.values())))
    return [_nearness(trees, sides, encode) for sides in (names, titles)]


def _nearness(trees: Sequence[Tree], sides: Sequence[tuple[np.ndarray, list[str]]], encode: Encode) -> Nearness | None:
    if not all(texts for _, texts in sides):
        return None
    nodes, vectors = [], []
    for rows, texts in sides:
        present, groups = np.unique(rows, return_inverse=True)
        nodes.append(present + 1)
        vectors.append(normalize(grouping(groups, len(present)) @ encode(texts)))
    return EncodedNearness([len(tree) + 1 for tree in trees], nodes, vectors)
