"""From scores to probabilities. This is the last step: nothing changes a confidence after it."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from taiyaku.conventions import CONFIDENT
from taiyaku.numeric.vectors import ranks

FREEDOM = 3  # scikit-learn's C


class Estimate(NamedTuple):
    """From hidden words that the models did not train on."""

    words: int
    precision: float  # of their confident pairs
    recall: float  # the share of the words that got a confident, right pair


class Curve(NamedTuple):
    """A logistic regression on the score of a term's best candidate and on the strength of each kind of evidence.

    The score says whether a candidate is the dictionary's very wording. The strengths add how often it is right all
    the same. A term's other candidates keep their distance from its best, in log odds.
    """

    slope: float
    weights: np.ndarray
    intercept: float

    @staticmethod
    def fit(scores: np.ndarray, strengths: np.ndarray, right: np.ndarray, counts: np.ndarray) -> "Curve":
        # One of each answer at the origin keeps the fit finite when the words are all right or all wrong.
        inputs = np.pad(np.column_stack([scores, strengths]), [(0, 2), (0, 0)])
        weights = FREEDOM * np.append(counts, [1, 1])  # the same as C, which scikit-learn 1.10 deprecates
        model = LogisticRegression().fit(inputs, np.append(right, [True, False]), weights)
        return Curve(float(model.coef_[0, 0]), model.coef_[0, 1:], float(model.intercept_[0]))

    def confidence(self, terms: np.ndarray, scores: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """`terms` has the term of each score, in rising order."""
        first = np.flatnonzero(ranks(terms, scores) == 0)
        best = first[np.searchsorted(terms[first], terms)]
        odds = self.slope * scores + strengths @ self.weights + self.intercept
        return expit(odds[best] + scores - scores[best])


def estimate(scores: np.ndarray, strengths: np.ndarray, right: np.ndarray, counts: np.ndarray) -> Estimate:
    """Of each word's best candidate. Each half of the words is judged by the other half's curve."""
    words = np.arange(len(right))
    sure = np.zeros(len(right), bool)
    for judged in (words % 2 == 0, words % 2 == 1):
        curve = Curve.fit(scores[~judged], strengths[~judged], right[~judged], counts[~judged])
        sure[judged] = curve.confidence(words[judged], scores[judged], strengths[judged]) >= CONFIDENT
    hits = int((sure & right).sum())
    return Estimate(len(right), hits / max(int(sure.sum()), 1), hits / len(right))
