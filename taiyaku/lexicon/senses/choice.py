"""Choosing each occurrence's translation.

The nearest texts in the other language say which of a word's glosses are in use around it. Summed over the word's
occurrences that gives its usual translations; at one occurrence it tips the choice.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.senses.candidates import Candidates
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import scale_columns, strongest, unit
from taiyaku.numeric.weighting import document_frequency, idf
from taiyaku.parallel import spread

NEIGHBOURS, NEIGHBOURS_WHEN_LARGE = 20, 8
LARGE = 200_000  # texts
CATEGORY_SHARE = 0.3  # of a text's neighbourhood, which comes from its category's
PARENT_WEIGHT = 0.4
FREQUENCY_POWER = 0.2
PRIOR_TEXTS = 3  # the dictionary's order counts for this many texts
UNSEEN_FREQUENCY = 0.1  # of a gloss that the other side never uses
USE_ANYWHERE, UNSEEN_USE = 0.1, 0.002  # what use around other words counts, and what none does
USE_FLOOR = 0.05  # a gloss that no neighbour uses stays possible
HABIT_POWER = 0.3
TEXTS_PER_TASK = 20_000
SEARCH_ENTRIES = 1_000_000_000  # of the index, over all texts
LEAST_BUDGET, FULL_BUDGET = 300, 10_000  # of them, for one text
CATEGORY_WORDS = 30


def first_guess(candidates: Candidates, other_frequency: np.ndarray) -> np.ndarray:
    """P(candidate | word) from the dictionary's order and how often the other side uses each gloss."""
    frequency = np.append(other_frequency, 0)[candidates.target]
    return candidates.shares(candidates.weight * (frequency + UNSEEN_FREQUENCY) ** FREQUENCY_POWER)


def text_vectors(counts: sparse.csr_matrix, text_category: np.ndarray, parent: np.ndarray) -> sparse.csr_matrix:
    """TF-IDF rows. A category's row also speaks for its documents and its parent's name."""
    vectors, categories = unit(scale_columns(counts.log1p(), idf(counts))), len(parent)
    children = np.flatnonzero(parent >= 0)
    sizes = np.bincount(text_category, minlength=categories)
    weights = np.concatenate(
        [np.ones(categories), 1 / np.sqrt(sizes[text_category[categories:]]), np.full(len(children), PARENT_WEIGHT)]
    )
    places = np.append(text_category, children), np.append(np.arange(len(text_category)), parent[children])
    pooled = sparse.csr_matrix((weights, places), (categories, len(text_category)), np.float32) @ vectors
    pooled = sparse.csr_matrix(strongest(pooled, CATEGORY_WORDS))
    return sparse.csr_matrix(sparse.vstack([unit(pooled), vectors[categories:]], "csr"))


def search_budget(texts: int) -> int:
    """The entries of the index that each text's search reads."""
    return int(np.clip(SEARCH_ENTRIES // max(texts, 1), LEAST_BUDGET, FULL_BUDGET))


def find_neighbours(
    vectors: sparse.csr_matrix, glosses: sparse.csr_matrix, others: sparse.csr_matrix
) -> sparse.csr_matrix:
    """Texts by the other language's nearest texts, each row summing to 1."""
    count = NEIGHBOURS if vectors.shape[0] < LARGE else NEIGHBOURS_WHEN_LARGE
    indices, scores = nearest(vectors, others, count, search_budget(vectors.shape[0]), through=glosses)
    scores **= 2
    return as_matrix(indices, scores / np.maximum(scores.sum(1, keepdims=True), 1e-30), others.shape[0])


class Surroundings(NamedTuple):
    """Each text's nearest texts in the other language, and their words, as arrays for the compiled loops."""

    text_category: np.ndarray
    neighbour_starts: np.ndarray
    neighbours: np.ndarray
    closeness: np.ndarray
    other_starts: np.ndarray
    other_words: np.ndarray
    other_size: int


def surroundings(neighbours: sparse.csr_matrix, text_category: np.ndarray, other: sparse.csr_matrix) -> Surroundings:
    return Surroundings(
        text_category,
        neighbours.indptr,
        neighbours.indices,
        neighbours.data,
        other.indptr,
        other.indices,
        other.shape[1],
    )


def nearby_use(
    counts: sparse.csr_matrix, candidates: Candidates, around: Surroundings
) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, the share of neighbours that use it around its word, and around any word."""
    shared = (counts.indptr, counts.indices, candidates.starts, candidates.target, around)
    sums = sum(spread(_sum_use_block, shared, _blocks(counts), threads=True), np.zeros(len(candidates.target)))
    lengths = np.diff(counts.indptr) / max(counts.nnz, 1)
    shares = around.closeness * np.repeat(lengths, np.diff(around.neighbour_starts))
    reach = np.bincount(around.neighbours, shares, len(around.other_starts) - 1).astype(np.float32)
    anywhere = np.bincount(around.other_words, np.repeat(reach, np.diff(around.other_starts)), around.other_size + 1)
    return sums / np.maximum(document_frequency(counts), 1)[candidates.word], anywhere[candidates.target]


def use_factor(nearby: np.ndarray, anywhere: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """How far a gloss is used beyond chance around a word that is in so many `texts`."""
    return np.maximum(nearby - anywhere, 0) * texts / (texts + PRIOR_TEXTS) + USE_ANYWHERE * anywhere + UNSEEN_USE


def choose_senses(
    counts: sparse.csr_matrix, candidates: Candidates, usual: np.ndarray, nearby: np.ndarray, around: Surroundings
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen candidate (or -1) and the probability of its sense, for each stored entry of `counts`.

    A gloss that is near the word wherever it stands, as "line" is in texts on software, says less of one place.
    """
    shared = (
        counts.indptr,
        counts.indices,
        candidates.starts,
        candidates.target,
        around,
        candidates.number,
        usual / (nearby + USE_FLOOR) ** HABIT_POWER,
    )
    blocks = [
        (np.zeros(0, np.int32), np.zeros(0, np.float32)),
        *spread(_choose_block, shared, _blocks(counts), threads=True),
    ]
    return np.concatenate([block[0] for block in blocks]), np.concatenate([block[1] for block in blocks])


def _blocks(counts: sparse.csr_matrix) -> list[tuple[int, int]]:
    return [
        (start, min(start + TEXTS_PER_TASK, counts.shape[0])) for start in range(0, counts.shape[0], TEXTS_PER_TASK)
    ]


def _sum_use_block(shared: tuple, block: tuple[int, int]) -> np.ndarray:
    return _sum_use(*block, *shared)


def _choose_block(shared: tuple, block: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    return _choose(*block, *shared)


@njit(cache=True, nogil=True)
def _mark(use: np.ndarray, text: int, share: float, around: Surroundings) -> None:
    """Add `share` of the text's neighbourhood to `use`, or with 0, clear it again."""
    for at in range(around.neighbour_starts[text], around.neighbour_starts[text + 1]):
        neighbour, weight = around.neighbours[at], share * around.closeness[at]
        for entry in range(around.other_starts[neighbour], around.other_starts[neighbour + 1]):
            word = around.other_words[entry]
            use[word] = use[word] + weight if share else 0


@njit(cache=True, nogil=True)
def _move(use: np.ndarray, previous: int, text: int, around: Surroundings) -> None:
    """Make `use` that of `text` (row 0) and its category (row 1), from that of `previous`. The last column stays 0."""
    if previous >= 0:
        _mark(use[0], previous, 0.0, around)
    _mark(use[0], text, 1 - CATEGORY_SHARE, around)
    if previous < 0 or around.text_category[previous] != around.text_category[text]:
        if previous >= 0:
            _mark(use[1], around.text_category[previous], 0.0, around)
        _mark(use[1], around.text_category[text], CATEGORY_SHARE, around)


@njit(cache=True, nogil=True)
def _sum_use(
    first: int,
    last: int,
    text_starts: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    target: np.ndarray,
    around: Surroundings,
) -> np.ndarray:
    use, sums = np.zeros((2, around.other_size + 1), np.float32), np.zeros(len(target))
    for text in range(first, last):
        _move(use, text - 1 if text > first else -1, text, around)
        for word in words[text_starts[text] : text_starts[text + 1]]:
            for candidate in range(starts[word], starts[word + 1]):
                sums[candidate] += use[0, target[candidate]] + use[1, target[candidate]]
    return sums


@njit(cache=True, nogil=True)
def _choose(
    first: int,
    last: int,
    text_starts: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    target: np.ndarray,
    around: Surroundings,
    number: np.ndarray,
    usual: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    use, offset = np.zeros((2, around.other_size + 1), np.float32), text_starts[first]
    chosen = np.full(text_starts[last] - offset, -1, np.int32)
    confidence = np.zeros(len(chosen), np.float32)
    for text in range(first, last):
        _move(use, text - 1 if text > first else -1, text, around)
        for at in range(text_starts[text], text_starts[text + 1]):
            total = best_mass = mass = top_score = 0.0
            top = -1
            for candidate in range(starts[words[at]], starts[words[at] + 1]):
                if top >= 0 and number[candidate] != number[top]:
                    mass = top_score = 0.0
                score = usual[candidate] * (use[0, target[candidate]] + use[1, target[candidate]] + USE_FLOOR)
                total += score
                mass += score
                if score >= top_score:
                    top, top_score = candidate, score
                if mass > best_mass:
                    chosen[at - offset], best_mass = top, mass
            if total > 0:
                confidence[at - offset] = best_mass / total
    return chosen, confidence
