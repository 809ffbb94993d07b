"""How well overlapping clusters match overlapping classes."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.clustering.similarity import divide_rows


class Scores(NamedTuple):
    clusters: float
    coverage: float
    purity: float
    inverse_purity: float
    soft_f1: float
    precision: float
    recall: float
    sense_f1: float


def score(clusters: sparse.csr_array, classes: sparse.csr_array) -> Scores:
    """Both matrices have a row for each word that has a class; only which cells are non-zero counts.

    Purity is Kawahara et al.'s (2014): a word's weight of 1 is split over its clusters, each cluster earns the
    weight of its words in its best class, and a cluster of one earns nothing. Inverse purity swaps the roles.
    For precision and recall over (word, class) senses, a cluster stands for the class with which it shares most
    words, if that is two or more.
    """
    clusters, classes = (sparse.csr_array(matrix != 0, dtype=np.float64) for matrix in (clusters, classes))
    words, sizes = classes.shape[0], clusters.sum(axis=0)
    if not clusters.nnz:
        return Scores(*[0.0] * len(Scores._fields))
    purity = _best_overlaps(clusters, classes)[sizes > 1].sum() / words
    inverse = _best_overlaps(classes, clusters).sum() / words
    shared = sparse.csr_array(clusters.T @ classes)
    shared.sort_indices()
    stands_for = sparse.csr_array(
        (shared.max(axis=1).toarray().ravel() > 1, (np.arange(len(sizes)), shared.argmax(axis=1).ravel())),
        shared.shape,
    )
    right = (clusters @ stands_for).multiply(classes).count_nonzero()
    precision, recall = right / clusters.nnz, right / classes.nnz
    coverage = np.count_nonzero(np.diff(clusters.indptr)) / words
    figures = coverage, purity, inverse, _f1(purity, inverse), precision, recall, _f1(precision, recall)
    return Scores(int(np.count_nonzero(sizes)), *map(float, figures))


def chance(clusters: sparse.csr_array, classes: sparse.csr_array, seed: int = 0, shuffles: int = 20) -> Scores:
    """The mean scores of clusters of the same sizes, filled with words at random."""
    random = np.random.default_rng(seed)
    scores = [score(clusters[random.permutation(classes.shape[0])], classes) for _ in range(shuffles)]
    return Scores(*np.mean(scores, axis=0).tolist())


def _best_overlaps(these: sparse.csr_array, those: sparse.csr_array) -> np.ndarray:
    return (divide_rows(these, these.sum(axis=1)).T @ those).max(axis=1).toarray().ravel()


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision else 0.0
