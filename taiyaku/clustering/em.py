"""The paper's baseline: a mixture of multinomials, fitted by EM with the labelled words held in their classes."""

import numpy as np
from scipy import sparse

from taiyaku.clustering.similarity import divide_rows
from taiyaku.errors import TaiyakuError
from taiyaku.parallel import spread
from taiyaku.progress import track

ITERATIONS = 30
# Occurrences of a word are far from independent. Thousands of them would make every posterior 0 or 1.
MOST_OCCURRENCES = 100.0
SMOOTHING = 10.0  # occurrences of the mean word, added to each class
SMALLEST_POSTERIOR, SMALLEST_MEMBERSHIP = 1e-3, 0.1
CELLS_PER_BLOCK = 1 << 22


def em_memberships(
    counts: sparse.csr_array, labels: sparse.csr_array, clusters: int | None, seed: int
) -> sparse.csr_array:
    """Posteriors of words by clusters: the labels' classes, and up to `clusters` in all, begun from random words.

    P(f | c) = (n(c, f) + μ m(f)) / (n(c) + μ), where m is the mean word; P(c) = (words in c + 1) / (words + classes).
    """
    n, classes = labels.shape
    if not classes and not clusters:
        raise TaiyakuError("EM needs labels or a number of clusters")
    if clusters and clusters < classes:
        raise TaiyakuError(f"the labels have {classes} classes, more than the {clusters} clusters asked for")
    totals = counts.sum(axis=1)
    counts = divide_rows(counts, np.maximum(totals / MOST_OCCURRENCES, 1))
    counts.eliminate_zeros()
    mean = counts.sum(axis=0) / (counts.sum() or 1)
    free = np.diff(labels.indptr) == 0
    founders = np.random.default_rng(seed).permutation(np.flatnonzero(free))[: (clusters or classes) - classes]
    given = sparse.hstack([divide_rows(labels, labels.sum(axis=1)), sparse.csr_array((n, len(founders)))], format="csr")
    posteriors = given + sparse.csr_array(
        (np.ones(len(founders)), (founders, classes + np.arange(len(founders)))), given.shape
    )
    step = max(CELLS_PER_BLOCK // given.shape[1], 1)
    blocks = [(counts[start : start + step], free[start : start + step]) for start in range(0, n, step)]
    for _ in track(range(ITERATIONS), "EM", ITERATIONS, "iterations"):
        # log P(f | c) is a sparse part, a part for the class, and a part for the feature that cancels out.
        seen = sparse.csr_array(posteriors.T @ counts)
        per_occurrence = -np.log(seen.sum(axis=1) + SMOOTHING)
        seen.data = np.log1p(seen.data / (SMOOTHING * mean[seen.indices]))
        mixture = sparse.csr_array(seen.T), per_occurrence, np.log(posteriors.sum(axis=0) + 1)
        posteriors = given + sparse.vstack(list(spread(_expect, mixture, blocks, threads=True)), format="csr")
    least = SMALLEST_MEMBERSHIP * posteriors.max(axis=1).toarray().ravel()
    posteriors.data[posteriors.data < np.repeat(least, np.diff(posteriors.indptr))] = 0
    posteriors.eliminate_zeros()
    return divide_rows(posteriors, posteriors.sum(axis=1))


def _expect(
    mixture: tuple[sparse.csr_array, np.ndarray, np.ndarray], block: tuple[sparse.csr_array, np.ndarray]
) -> sparse.csr_array:
    (log_odds, per_occurrence, log_prior), (counts, free) = mixture, block
    scores = (counts @ log_odds).toarray() + counts.sum(axis=1)[:, None] * per_occurrence + log_prior
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds[odds < SMALLEST_POSTERIOR] = 0
    return sparse.csr_array(odds / odds.sum(axis=1, keepdims=True) * free[:, None])
