"""Texts of both languages as vectors in one space."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.directories.tree import Tree
from taiyaku.numeric.vectors import row_range, scale_columns, strongest

ROWS_PER_BLOCK = 50_000


@dataclass
class Language:
    """One side's categories."""

    tree: Tree
    names: sparse.csr_array  # categories by words
    name_sounds: sparse.csr_array  # categories by runs of consonants
    described: np.ndarray  # whether a category has a description
    glosses: sparse.csr_array  # words by the other language's words


class View(NamedTuple):
    """Rows for each language over the same features, so that a dot product is a similarity."""

    ja: sparse.csr_array
    en: sparse.csr_array


class Effort(NamedTuple):
    """How many features a vector keeps, and how many entries of the inverted index a search reads."""

    text_features: int
    search_features: int  # of a text with its title's sounds
    category_features: int
    budget: int
    category_budget: int


THOROUGH = Effort(400, 160, 1000, 3000, 30_000)
PRUNED = Effort(48, 32, 160, 1500, 5000)


def rarity(view: View) -> np.ndarray:
    """Inverse document frequency on the side where a feature is commoner; 0 for a feature that one side lacks."""
    shares = [
        sum(np.bincount(rows.indices, np.minimum(rows.data, 1), side.shape[1]) for rows in _blocks(side))
        / (side.shape[0] + 1)
        for side in view
    ]
    floor = 1 / (min(side.shape[0] for side in view) + 2)
    return np.where(np.minimum(*shares) > 0, -np.log(np.minimum(np.maximum(*shares) + floor / 2, 1)), 0)


def embed(*views: View, features: int = 1000) -> View:
    """Rows whose dot product is the mean over `views` of the cosine of log(1 + count) · rarity."""
    weights, share = [rarity(view) for view in views], np.float32(len(views) ** -0.5)

    def weigh(*parts: sparse.csr_array) -> list[sparse.csr_array]:
        return [unit(scale_columns(part.log1p(), each)) * share for part, each in zip(parts, weights, strict=True)]

    return View(*(side_by_side(sides, weigh, features) for sides in zip(*views, strict=True)))


def side_by_side(
    parts: Sequence[sparse.csr_array], weigh: Callable[..., list[sparse.csr_array]], features: int
) -> sparse.csr_array:
    """Each row's heaviest cells of `weigh(*parts)` joined, in blocks, since the whole may not fit in memory."""
    blocks = zip(*map(_blocks, parts), strict=True)
    return sparse.vstack(
        [strongest(sparse.hstack(weigh(*block), format="csr"), features) for block in blocks], format="csr"
    )


def unit(rows: sparse.csr_array) -> sparse.csr_array:
    """Scales `rows` in place."""
    return normalize(rows, copy=False) if rows.nnz else rows


def _blocks(rows: sparse.csr_array) -> Iterator[sparse.csr_array]:
    return (row_range(rows, start, start + ROWS_PER_BLOCK) for start in range(0, rows.shape[0] or 1, ROWS_PER_BLOCK))
