"""Comparing two categories by their names and by the titles of their listings, which may be synonyms or examples."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.shape import Outline, Shape
from taiyaku.directories.alignment.space import Effort
from taiyaku.directories.tree import Tree
from taiyaku.numeric.ragged import group_max, offsets, owners, ranges, table
from taiyaku.numeric.search import as_pairs, nearest_dense
from taiyaku.numeric.vectors import cells, dense_dots, ranks

VECTOR_SHARE = 0.4  # of two titles' similarity; the rest is how far their words account for each other
# The weight of a word that is in every title and is never found, so that a match of common words is not perfect.
UNSEEN, UNSEEN_IN_NAME = 1.0, 0.1
# A word that the parent's name has too says little about which child this is.
INHERITED_WEIGHT = 0.25
PAIRS_PER_BLOCK = 1_000_000
_LIST = re.compile("[・、,&+]|と|や|および|及び")


class WordMatcher(Protocol):
    """What `lexicon.titles.matcher.TitleMatcher` does for the titles that `choose_titles` chose."""

    @property
    def words(self) -> Sequence[sparse.csr_array]: ...
    @property
    def vectors(self) -> Sequence[np.ndarray]: ...
    def found(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...
    def coverage(
        self, ja: np.ndarray, en: np.ndarray, words: Sequence[sparse.csr_array], unseen: float
    ) -> list[np.ndarray]: ...
    def nearest(self, count: int, budget: int) -> np.ndarray: ...
    def learn(self, ja: np.ndarray, en: np.ndarray, counts: np.ndarray) -> None: ...
    def forget(self) -> None: ...


class Chosen(NamedTuple):
    """Titles in order of node. A node's first title is its name, even if that is only a code."""

    texts: np.ndarray  # of the corpus
    nodes: np.ndarray


class Likeness(NamedTuple):
    """For pairs of categories, from 0 to 1."""

    japanese_name: np.ndarray  # against the English category's best title
    english_name: np.ndarray  # against the Japanese category's best title
    listings: np.ndarray  # the mean over the Japanese listings of their best English title
    highest: np.ndarray  # of any two titles
    best: np.ndarray  # [2 x pairs]: those two, or -1


def choose_titles(tree: Tree, outline: Outline, titled: np.ndarray, most: int) -> Chosen:
    """Every name, and up to `most` titles from all over each category. `titled` marks the texts that have one."""
    listings = np.flatnonzero(titled[len(tree) :])
    homes = outline.node_of_row[tree.document_category[listings]]
    place, size = ranks(homes, np.zeros(len(homes))), np.bincount(homes, minlength=1)[homes]
    kept = place * most % size < most
    texts = np.append(outline.row_of_node[1:], listings[kept] + len(tree))
    nodes = np.append(np.arange(1, len(outline.shape)), homes[kept])
    order = np.argsort(nodes, kind="stable")
    return Chosen(texts[order], nodes[order])


class Titles:
    """The titles of both trees. Its methods take pairs of a Japanese and an English node, neither the root."""

    def __init__(
        self,
        matcher: WordMatcher,
        chosen: Sequence[Chosen],
        outlines: Sequence[Outline],
        names: Sequence[str],
        without: Collection[str],
    ) -> None:
        """`names` are those of the Japanese tree's rows."""
        self.matcher, self.chosen, self.without = matcher, chosen, without
        self.vectors = matcher.vectors
        self.shapes = [outline.shape for outline in outlines]
        self.starts = [
            np.searchsorted(side.nodes, np.arange(len(shape) + 1))
            for side, shape in zip(chosen, self.shapes, strict=True)
        ]
        self.listing_counts = np.maximum(np.diff(self.starts[0]) - 1, 0)
        by_node = ["", *(names[row] for row in outlines[0].row_of_node[1:].tolist())]
        self.named = np.array([any(map(str.isalpha, name)) for name in by_node])  # and not just numbered
        numbers: dict[str, int] = {}
        self.name_numbers = np.array([numbers.setdefault(name, len(numbers)) for name in by_node])
        self.listed = np.array([_LIST.search(name) is not None for name in by_node])  # 馬・牛
        sides = zip(matcher.words, chosen, self.starts, self.shapes, strict=True)
        self._name_words = [_distinctive(words, side.nodes, starts, shape) for words, side, starts, shape in sides]

    def learn(self, ja: np.ndarray, en: np.ndarray, counts: np.ndarray) -> None:
        """Learn words from linked categories, each link counting `counts` times."""
        best = self.compare(ja, en).best
        # A category that the Japanese tree lists twice is one observation.
        once = (ranks(best[1], counts) == 0) & (best[0] >= 0)
        self.matcher.learn(best[0, once], best[1, once], counts[once])

    def name_coverage(self, ja: np.ndarray, en: np.ndarray) -> list[np.ndarray]:
        """The share of each name that the other accounts for, by the words that set it apart in its family."""
        shares = self.matcher.coverage(self.starts[0][ja], self.starts[1][en], self._name_words, UNSEEN_IN_NAME)
        return [share * self.named[ja] for share in shares]

    def covered_words(self, ja: np.ndarray, en: np.ndarray) -> sparse.csr_array:
        """Pairs by the words of the Japanese name, with the share of that name that the English one finds in each."""
        words, found = (
            self._name_words[0][self.starts[0][ja]],
            self.matcher.found(self.starts[0][ja], self.starts[1][en]),
        )
        pairs = owners(words.indptr)
        totals = np.bincount(pairs, words.data)[pairs] + UNSEEN_IN_NAME
        return table(pairs, words.indices, found[0] * words.data / totals, words.shape)

    def search(self, effort: Effort, by_vectors: bool) -> tuple[np.ndarray, np.ndarray]:
        """Pairs with titles that are alike."""
        found = self.matcher.nearest(2 * effort.candidates, effort.category_budget)
        if by_vectors:
            found = np.hstack([found, nearest_dense(self.vectors[0], self.vectors[1], effort.candidates // 2)[0]])
        ja, en = as_pairs(found)
        similarity, nodes = self._similarity(ja, en), (self.chosen[0].nodes[ja], self.chosen[1].nodes[en])
        best = np.flatnonzero(ranks(nodes[0] * len(self.shapes[1]) + nodes[1], similarity) == 0)
        best = best[(ranks(nodes[0][best], similarity[best]) < effort.candidates) & (similarity[best] > 0)]
        return nodes[0][best], nodes[1][best]

    def compare(self, ja: np.ndarray, en: np.ndarray) -> Likeness:
        work = np.cumsum(np.diff(self.starts[0])[ja] * np.diff(self.starts[1])[en])
        cuts = np.flatnonzero(np.diff(work // PAIRS_PER_BLOCK)) + 1
        parts = zip(*map(self._compare, np.split(ja, cuts), np.split(en, cuts)), strict=True)
        return Likeness(*(np.concatenate(part, axis=-1) for part in parts))

    def _compare(self, ja: np.ndarray, en: np.ndarray) -> Likeness:
        """A row is one Japanese title against one English category, and a cell is that against one English title."""
        (ja_starts, en_starts), size = self.starts, len(ja)
        titles, pairs = ranges(ja_starts[ja], ja_starts[ja + 1]), owners(offsets(np.diff(ja_starts)[ja]))
        order = np.argsort(titles, kind="stable")
        titles, pairs = titles[order], pairs[order]
        firsts, ends = en_starts[en[pairs]], en_starts[en[pairs] + 1]
        bounds = offsets(ends - firsts)
        rows, others = owners(bounds), ranges(firsts, ends)
        similarity = self._similarity(titles[rows], others)
        row_best, is_name = group_max(rows, similarity, len(titles)), titles == ja_starts[ja[pairs]]

        best = np.full((2, size), -1)
        top = np.flatnonzero((similarity == group_max(pairs, row_best, size)[pairs][rows]) & (similarity > 0))[::-1]
        best[:, pairs[rows[top]]] = titles[rows[top]], others[top]
        return Likeness(
            japanese_name=group_max(pairs, row_best * is_name, size),
            english_name=group_max(pairs, similarity[bounds[:-1]], size),
            listings=np.bincount(pairs, row_best * ~is_name, size) / np.maximum(self.listing_counts[ja], 1),
            highest=group_max(pairs, row_best, size),
            best=best,
        )

    def _similarity(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """Of titles: the harmonic mean of how far each accounts for the other, and the cosine of their vectors."""
        one, other = self.matcher.coverage(ja, en, self.matcher.words, UNSEEN)
        similarity = 2 * one * other / np.maximum(one + other, np.float32(1e-9))
        if "vectors" not in self.without:
            similarity += VECTOR_SHARE * (
                np.maximum(dense_dots(self.vectors[0], self.vectors[1], ja, en), 0) - similarity
            )
        nodes = self.chosen[0].nodes[ja]
        is_name = ja == self.starts[0][nodes]
        names = is_name.astype(np.int8) + (en == self.starts[1][self.chosen[1].nodes[en]])
        allowed = np.array([kind not in self.without for kind in ("titles", "names-in-texts", "names")])
        return similarity * (allowed[names] & (self.named[nodes] | ~is_name))


def _distinctive(words: sparse.csr_array, nodes: np.ndarray, starts: np.ndarray, shape: Shape) -> sparse.csr_array:
    """`words`, with less weight on those that the names of a node's parent and siblings have too."""
    titles = owners(words.indptr)
    homes = nodes[titles]
    in_name = titles == starts[homes]
    names = table(homes[in_name], words.indices[in_name], 1, (len(shape), words.shape[1])).sign()
    parents, columns = shape.parent[homes[in_name]], words.indices[in_name]
    siblings = cells(shape.families @ names, parents, columns)
    weights = words.data.copy()
    weights[in_name] *= np.where(cells(names, parents, columns) > 0, INHERITED_WEIGHT, 1) / np.sqrt(siblings)
    return sparse.csr_array((weights, words.indices, words.indptr), words.shape)
