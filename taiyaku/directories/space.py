"""Texts of both languages as vectors in one space."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.clustering.vectors import scale_columns
from taiyaku.directories.tree import Tree


@dataclass
class Language:
    """One side of the collection. Texts are the tree's categories and then its documents."""

    tree: Tree
    counts: sparse.csr_array  # texts by words
    title_counts: sparse.csr_array
    translated: sparse.csr_array  # texts by the other language's words
    glosses: sparse.csr_array  # words by the other language's words
    sounds: sparse.csr_array  # texts by letter trigrams of the romanised title


class View(NamedTuple):
    """Rows for each language over the same features, so that a dot product is a similarity."""

    ja: sparse.csr_array
    en: sparse.csr_array


class Effort(NamedTuple):
    """How much of each vector and of the inverted index a search reads."""

    document_features: int
    category_features: int
    budget: int


THOROUGH = Effort(document_features=160, category_features=1000, budget=3000)
PRUNED = Effort(document_features=32, category_features=200, budget=2000)


def rarity(view: View) -> np.ndarray:
    """Inverse document frequency on the side where a feature is commoner; 0 for a feature that one side lacks."""
    shares = [np.bincount(side.indices, np.minimum(side.data, 1), side.shape[1]) / (side.shape[0] + 1) for side in view]
    floor = 1 / (min(side.shape[0] for side in view) + 2)
    return np.where(np.minimum(*shares) > 0, -np.log(np.minimum(np.maximum(*shares) + floor / 2, 1)), 0)


def weigh(view: View) -> View:
    """Unit rows of log(1 + count) · rarity."""
    weights = rarity(view)
    sides = [scale_columns(side.log1p(), weights) for side in view]
    return View(*map(unit, sides))


def unit(rows: sparse.csr_array) -> sparse.csr_array:
    rows = sparse.csr_array(rows, dtype=np.float32, copy=True)
    rows.eliminate_zeros()
    return normalize(rows, copy=False) if min(rows.shape) else rows


def join(*views: View) -> View:
    """The similarity in the result is the mean of those in `views`."""
    scale = np.float32(len(views) ** -0.5)
    return View(*(sparse.hstack(sides, format="csr") * scale for sides in zip(*views, strict=True)))


def text_view(ja: Language, en: Language) -> View:
    """Whole texts, compared in English and in Japanese."""
    return join(weigh(View(ja.translated, en.counts)), weigh(View(ja.counts, en.translated)))
