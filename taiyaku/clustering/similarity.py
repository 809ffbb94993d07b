"""Similarities between words, each a vector of feature counts.

Every measure is a sum over the features that two words share, plus terms that belong to one word. So one sparse
loop serves them all. With x and y the relative frequencies, and X and Y the sets of features that count as present:

    pmi      cosine of log(1 + x / m) · m^⅙, at unit length and less the mean such vector; m is the mean of x
    bcos     |X ∩ Y| / √(|X| |Y|)            rfcos    cosine of x and y
    dice     2 |X ∩ Y| / (|X| + |Y|)         jaccard  |X ∩ Y| / |X ∪ Y|
    l1       1 / Σ |x − y|                   kl       1 / D(x ‖ y), with one added to every count
    skew     1 / D(y ‖ αx + (1 − α)y)        js       2 / (D(x ‖ (x + y)/2) + D(y ‖ (x + y)/2))

The two lopsided divergences are averaged over both directions. Words that share no feature have similarity 0.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.numeric.vectors import unit
from taiyaku.numeric.weighting import lift

ALPHA = 0.9
BINARY = ("bcos", "dice", "jaccard")
# PMI overrates rare features; this power of a feature's frequency tempers that.
FREQUENCY_POWER = 1 / 6
SMALLEST_DISTANCE = 1e-9
PRODUCT, SMALLER, CROSS_ENTROPY, SKEW, JENSEN_SHANNON = range(5)
TERMS = {"l1": SMALLER, "kl": CROSS_ENTROPY, "skew": SKEW, "js": JENSEN_SHANNON}


@dataclass(frozen=True)
class FeatureVectors:
    """Words made ready for one measure."""

    measure: str
    values: sparse.csr_array
    logs: np.ndarray  # beside values.data
    word_terms: np.ndarray  # (terms, words)
    centre: np.ndarray

    def similarities(self, words: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The similarity of each of `words` to those in its row of `others`, which may have one row for all."""
        values, term = self.values, TERMS.get(self.measure, PRODUCT)
        starts, features = values.indptr.astype(np.int64), values.indices.astype(np.uint32)
        words, others = words.astype(np.int64), others.astype(np.int64)
        shared = _shared_sums(term, starts, features, values.data, self.logs, values.shape[1], words, others)
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = self._finish(shared, self.word_terms[:, words, None], self.word_terms[:, others])
        scores[shared == 0] = 0
        return scores

    def _finish(self, shared: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        match self.measure:
            case "pmi" | "rfcos" | "bcos":
                return (shared - x[1] - y[1]) / x[0] / y[0]
            case "dice":
                return 2 * shared / (x[0] + y[0])
            case "jaccard":
                return shared / (x[0] + y[0] - shared)
            case "l1":
                distance = 2 - 2 * shared
            case "kl":
                distance = (x[0] + y[0] - shared - x[1] / y[2] - y[1] / x[2]) / 2
            case "skew":
                distance = shared / 2 - np.log(1 - ALPHA)
            case _:
                distance = shared / 2 + np.log(2)
        return 1 / np.maximum(distance, SMALLEST_DISTANCE)

    def for_search(self) -> sparse.csr_array:
        """Vectors whose cosine finds a word's likely neighbours under this measure."""
        return self.values.sqrt() if self.measure in TERMS else self.values


def prepare(counts: sparse.csr_array, measure: str, threshold: float | None = None) -> FeatureVectors:
    """Binary measures count a feature from a relative frequency of `threshold`; by default, from its mean."""
    counts = sparse.csr_array(counts, dtype=np.float64, copy=True)
    counts.sum_duplicates()
    counts.eliminate_zeros()
    words, features = counts.shape
    totals = counts.sum(axis=1)
    values = divide_rows(counts, totals)
    mean = values.sum(axis=0) / max(np.count_nonzero(totals), 1)
    centre, logs = np.zeros(features), np.zeros(0)
    if measure in BINARY:
        least = mean[values.indices] if threshold is None else threshold
        values.data = (values.data >= least * (1 - 1e-9)).astype(np.float64)
        values.eliminate_zeros()
    elif measure == "pmi":
        values.data = np.log1p(lift(values, mean)) * (mean**FREQUENCY_POWER)[values.indices]
        values = unit(values)
        centre = values.sum(axis=0) / (words + 1)  # + 1, or identical words would have no direction left

    if measure in ("dice", "jaccard"):
        word_terms = [values.sum(axis=1)]
    elif measure == "kl":
        smoothed, logs = totals + features, np.log1p(counts.data)
        values = divide_rows(counts, smoothed)
        log_sums = _row_sums(counts, logs)
        word_terms = [_row_sums(counts, (counts.data + 1) * logs) / np.maximum(smoothed, 1), log_sums, smoothed]
    elif measure in TERMS:
        logs, word_terms = values.data * np.log(values.data), [totals]
    else:
        offset = values @ centre - np.square(centre).sum() / 2
        word_terms = [np.sqrt(np.maximum(_row_sums(values, values.data**2) - 2 * offset, 0)), offset]
    return FeatureVectors(measure, values, logs, np.array(word_terms), centre)


def divide_rows(matrix: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    data = matrix.data / np.repeat(np.where(divisors > 0, divisors, 1), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def _row_sums(matrix: sparse.csr_array, data: np.ndarray) -> np.ndarray:
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape) @ np.ones(matrix.shape[1])


@njit(cache=True, nogil=True)
def _shared_sums(
    term: int,
    starts: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
    logs: np.ndarray,
    width: int,
    words: np.ndarray,
    others: np.ndarray,
) -> np.ndarray:
    sums = np.zeros((len(words), others.shape[1]))
    own, own_logs = np.zeros(width), np.zeros(width)
    for i, word in enumerate(words):
        for at in range(starts[word], starts[word + 1]):
            own[features[at]] = values[at]
            if len(logs):
                own_logs[features[at]] = logs[at]
        for j, other in enumerate(others[i if len(others) > 1 else 0]):
            first, last, total = np.uint64(starts[other]), np.uint64(starts[other + 1]), 0.0
            if term == PRODUCT:
                for entry in range(first, last):
                    total += own[features[entry]] * values[entry]
            else:
                for entry in range(first, last):
                    if own[features[entry]] > 0:
                        total += _term(
                            term, own[features[entry]], own_logs[features[entry]], values[entry], logs[entry]
                        )
            sums[i, j] = total
        for at in range(starts[word], starts[word + 1]):
            own[features[at]] = 0
    return sums


@njit(cache=True, nogil=True)
def _term(term: int, x: float, x_log: float, y: float, y_log: float) -> float:
    if term == SMALLER:
        return min(x, y)
    if term == CROSS_ENTROPY:
        return x * y_log + y * x_log
    if term == SKEW:
        mixed = y * np.log(ALPHA * x / (1 - ALPHA) + y) + x * np.log(ALPHA * y / (1 - ALPHA) + x)
        return x_log + y_log - mixed
    return x_log + y_log - (x + y) * np.log(x + y)
