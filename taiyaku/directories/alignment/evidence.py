"""What two categories hold, compared in several ways. The trees' shapes have no say here."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.classifier import Classifier, Contingency
from taiyaku.directories.alignment.encoded import Encoded
from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.alignment.space import Effort
from taiyaku.directories.alignment.titles import Titles
from taiyaku.numeric.search import as_pairs, nearest, nearest_dense
from taiyaku.numeric.vectors import centred, dense_dots, paired_dots, strongest

NodePairs = tuple[np.ndarray, np.ndarray]  # Japanese and English nodes
# Comparing every two vectors takes about a second for each 10^10 products. Past this, only words are searched.
MOST_PRODUCTS = 2e11
SAMENESS_POWER = 4  # turns a likeness into a measure that only near-identical titles score on
ANCESTOR_WEIGHT = 0.7


class Measure(NamedTuple):
    kind: str  # as shown to the user, and as `Settings.without` names it
    weight: float  # until the collection shows its own
    needs: str  # what the Japanese category must have


# Each runs up to 1, and a pair's similarity is their weighted mean over those that the Japanese category can have.
MEASURES = {
    "names cover each other": Measure("names", 0.1, "name"),
    "Japanese name like an English title": Measure("names", 0.25, "name"),
    "English name like a Japanese title": Measure("names", 0.1, "name"),
    "listings like English titles": Measure("titles", 0.25, "titles"),
    "two titles the same": Measure("names", 0.25, "name"),
    "words": Measure("texts", 0.15, "nothing"),
    "meanings": Measure("vectors", 0.3, "nothing"),
    "encoded titles": Measure("encoder", 0.5, "encoder"),
    "encoded profiles": Measure("encoder", 0.2, "encoder"),
}
USUAL_WEIGHTS = np.array([measure.weight for measure in MEASURES.values()])
LISTINGS, WORDS, MEANINGS = map(list(MEASURES).index, ("listings like English titles", "words", "meanings"))


class Evidence:
    def __init__(
        self,
        titles: Titles,
        classifiers: Sequence[Classifier],
        votes: Contingency,
        urls: sparse.csr_array,
        sizes: np.ndarray,
        weights: np.ndarray,
        effort: Effort,
        without: Collection[str],
    ) -> None:
        """`urls` counts the sites that each two nodes both list, and `sizes` the words in each Japanese subtree."""
        self.titles, self.classifiers, self.votes, self.urls = titles, classifiers, votes, urls
        self.weights, self.effort, self.without = weights, effort, without
        self.shapes: Sequence[Shape] = titles.shapes
        self.sizes = sizes
        self.encoded: Encoded | None = None
        self._ancestors = [_ancestor_profiles(*side) for side in zip(self.shapes, classifiers, strict=True)]
        self.shortlist = self._search()

    def _search(self) -> NodePairs:
        """Pairs worth a look, from anywhere in the trees."""
        (ja, en), effort = self.classifiers, self.effort

        def affordable(vectors: Sequence[np.ndarray]) -> bool:
            return "vectors" not in self.without and vectors[0].size * len(vectors[1]) <= MOST_PRODUCTS

        found = [nearest(ja.words, en.words, effort.candidates // 2, effort.category_budget)[0]]
        if affordable([ja.meanings, en.meanings]):
            found.append(nearest_dense(ja.meanings, en.meanings, effort.candidates)[0])
        ends = [
            as_pairs(np.hstack(found)),
            self.titles.search(effort, affordable(self.titles.vectors)),
            strongest(self.votes.counts, effort.candidates // 4).nonzero(),
            strongest(self.urls, effort.candidates).nonzero(),
        ]
        return np.concatenate([end[0] for end in ends]), np.concatenate([end[1] for end in ends])

    def add_encoder(self, encoded: Encoded) -> None:
        self.encoded = encoded
        ja, en = zip(self.shortlist, encoded.search(self.effort.candidates // 2), strict=True)
        self.shortlist = np.concatenate(ja), np.concatenate(en)

    def presence(self) -> np.ndarray:
        """[Japanese nodes x MEASURES]: how far a category has what each measure needs, from 0 to 1."""
        has = {
            "name": self.titles.named,
            "titles": self.titles.listing_counts / (self.titles.listing_counts + 1),
            "encoder": np.full(len(self.shapes[0]), self.encoded is not None),
            "nothing": np.ones(len(self.shapes[0])),
        }
        columns = [has[measure.needs] * (measure.kind not in self.without) for measure in MEASURES.values()]
        return np.column_stack(columns).astype(np.float32)

    def measure(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """[pairs x MEASURES]"""
        (japanese, english), covered = self.classifiers, self.titles.name_coverage(ja, en)
        alike = self.titles.compare(ja, en)
        columns = [
            covered[0] * covered[1],
            alike.japanese_name,
            alike.english_name,
            alike.listings,
            alike.highest**SAMENESS_POWER,
            paired_dots(japanese.words, english.words, ja, en),
            dense_dots(japanese.meanings, english.meanings, ja, en),
            *(self.encoded.measure(ja, en) if self.encoded else np.zeros((2, len(ja)))),
        ]
        return np.column_stack(columns).astype(np.float32)

    def ancestor_likeness(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """The cosine of what the two categories' ancestors hold; 1 where either has none."""
        at_top = (self.shapes[0].parent[ja] == 0) | (self.shapes[1].parent[en] == 0)
        (ja_rows, ja_profiles), (en_rows, en_profiles) = self._ancestors
        rows, columns = ja_rows[self.shapes[0].parent[ja]], en_rows[self.shapes[1].parent[en]]
        return np.where(at_top, 1, dense_dots(ja_profiles, en_profiles, rows, columns))


def _ancestor_profiles(shape: Shape, classifier: Classifier) -> tuple[np.ndarray, np.ndarray]:
    """For each node with children, a row: its profile, and at a discount those of its ancestors."""
    inner = np.flatnonzero(shape.child_counts)
    rows, sums = np.zeros(len(shape), np.int64), classifier.meanings[inner]
    rows[inner] = np.arange(len(inner))
    for level in shape.levels[1:]:
        level = level[shape.child_counts[level] > 0]
        sums[rows[level]] += ANCESTOR_WEIGHT * sums[rows[shape.parent[level]]]
    return rows, centred(sums)
