"""Texts of both languages as vectors in one space."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.numeric.vectors import centred, mean_direction, row_range, scale_columns, strongest, unit
from taiyaku.numeric.weighting import idf

ROWS_PER_BLOCK = 50_000


class BothSides(NamedTuple):
    """Rows for each language over the same features, so that a dot product is a similarity."""

    ja: sparse.csr_array
    en: sparse.csr_array


class Effort(NamedTuple):
    """How much of each text and category is kept, and how many entries of the inverted index a search reads."""

    text_features: int
    search_features: int  # of a text with its title's sounds
    category_features: int
    budget: int
    category_budget: int
    dimensions: int  # of word vectors
    titles: tuple[int, int]  # of a Japanese and of an English category's listings
    candidates: int  # from each search
    dense_search: bool  # whether a text to be placed is compared with every vector of the tree
    opened_children: int  # the most children of a linked category that are all measured against its listings


THOROUGH = Effort(400, 160, 1000, 3000, 30_000, 256, (12, 40), 20, True, 60)
PRUNED = Effort(48, 32, 160, 1500, 5000, 128, (2, 0), 10, False, 12)


class Wording(NamedTuple):
    """Texts of one language."""

    counts: sparse.csr_array  # by its own words
    translated: sparse.csr_array  # by the other language's


@dataclass
class Space:
    """Places one language's texts in the space that both share: by their words, and by what the words mean."""

    japanese: bool
    features: int
    own_rarity: np.ndarray
    other_rarity: np.ndarray
    vectors: np.ndarray  # each word's English vector, times its inverse document frequency
    rarest: float  # the inverse document frequency of a word that is in one text
    centre: np.ndarray

    def words(self, texts: Wording) -> sparse.csr_array:
        """Rows whose dot product is the mean of two texts' TF-IDF cosines in English and in Japanese."""
        parts = [(texts.counts, self.own_rarity), (texts.translated, self.other_rarity)]
        counts, rarities = zip(*(parts[::-1] if self.japanese else parts), strict=True)
        return project(counts, rarities, self.features)

    @property
    def first_own_feature(self) -> int:
        """In the rows of `words`, English words come before Japanese ones."""
        return len(self.other_rarity) * self.japanese

    def over(self, known: np.ndarray, new_vectors: np.ndarray) -> "Space":
        """For `meanings` over other words: each has its number here, or -1 and a unit vector, and is then very rare."""
        vectors = np.zeros((len(known), self.vectors.shape[1]), np.float32)
        vectors[known >= 0], vectors[known < 0] = self.vectors[known[known >= 0]], new_vectors * self.rarest
        return replace(self, vectors=vectors)

    def meanings(self, counts: sparse.csr_array) -> np.ndarray:
        """Unit sums of word vectors, less what all texts of the language have in common."""
        return centred(counts.log1p() @ self.vectors, self.centre)


def fit_spaces(ja: Wording, en: Wording, vectors: Sequence[np.ndarray], features: int) -> tuple[Space, Space]:
    """`vectors` has a unit row for each word of each language."""
    rarities = rarity(BothSides(ja.counts, en.translated)), rarity(BothSides(ja.translated, en.counts))

    def fit(side: int, counts: sparse.csr_array) -> Space:
        weights = idf(counts)
        weighted = vectors[side] * weights[:, None]
        centre = mean_direction(unit(counts[:: 1 + counts.shape[0] // ROWS_PER_BLOCK].log1p() @ weighted))
        return Space(
            side == 0, features, rarities[side], rarities[1 - side], weighted, float(weights.max(initial=1)), centre
        )

    return fit(0, ja.counts), fit(1, en.counts)


def rarity(view: BothSides) -> np.ndarray:
    """Inverse document frequency on the side where a feature is commoner; 0 for one that a side lacks."""
    shares = [
        sum(np.bincount(rows.indices, np.minimum(rows.data, 1), side.shape[1]) for rows in blocks(side))
        / (side.shape[0] + 1)
        for side in view
    ]
    floor = 1 / (min(side.shape[0] for side in view) + 2)
    return -np.log(np.minimum(np.maximum(*shares) + floor / 2, 1)) * (np.minimum(*shares) > 0)


def project(parts: Sequence[sparse.csr_array], rarities: Sequence[np.ndarray], features: int) -> sparse.csr_array:
    """Rows whose dot product is the mean over `parts` of the cosine of log(1 + count) · rarity."""
    share = np.float32(len(parts) ** -0.5)

    def weigh(*block: sparse.csr_array) -> list[sparse.csr_array]:
        return [unit(scale_columns(part.log1p(), each)) * share for part, each in zip(block, rarities, strict=True)]

    return side_by_side(parts, weigh, features)


def side_by_side(
    parts: Sequence[sparse.csr_array], weigh: Callable[..., list[sparse.csr_array]], features: int
) -> sparse.csr_array:
    """Each row's heaviest cells of `weigh(*parts)` joined, in blocks, since the whole may not fit in memory."""
    joined = (sparse.hstack(weigh(*block), format="csr") for block in zip(*map(blocks, parts), strict=True))
    return sparse.vstack([strongest(block, features) for block in joined], format="csr")


def blocks(rows: sparse.csr_array) -> Iterator[sparse.csr_array]:
    return (row_range(rows, start, start + ROWS_PER_BLOCK) for start in range(0, rows.shape[0] or 1, ROWS_PER_BLOCK))
