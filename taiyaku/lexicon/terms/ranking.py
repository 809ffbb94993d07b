"""Ranking candidates with a model that learns from hidden dictionary words, and calibrating its confidence."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from taiyaku.clustering.vectors import ranks
from taiyaku.lexicon.terms.arrays import group_max
from taiyaku.lexicon.terms.evidence import Pairs
from taiyaku.lexicon.terms.glosses import LISTED, RELATED

CONFIDENT = 0.9
LEAST_WORDS = 100  # hidden words with a listed translation among their candidates
# More of these never makes a pair less likely, which keeps a small training set from teaching nonsense.
_RISING = ("parts_score", "parts_ja", "parts_en", "parts_weakest", "aligned_", "matched_dice", "matched_titles")
_RISING += ("similar_gain", "similar_left_over", "kanji_", "context_", "brackets_", "loan_strength", "stated_")  # type: ignore[assignment]
_RISING += ("encoder_", "untrained", "first_score", "first_share", "first_margin", "rival_margin")  # type: ignore[assignment]


class Estimate(NamedTuple):
    """From hidden words that the models did not train on."""

    words: int
    precision: float  # of their confident pairs
    recall: float  # the share of the words that got a confident, right pair


def untrained_score(pairs: Pairs) -> np.ndarray:
    """Log odds by rule of thumb: a feature for the model, and the ranking where there is too little to learn from."""
    column = pairs.column
    composed = column("parts_score") ** 1.5 * (1 - 0.5 * (column("ja_length") <= 2) * column("reading_en"))
    aligned = np.sqrt(column("aligned_forward") * column("aligned_backward"))
    nearby = np.tanh(column("similar_left_over")) * (1 - 1 / (1 + column("similar_support")))
    other = column("matched_dice") + np.tanh(column("brackets_count")) + 2 * column("kanji_all") + nearby
    loose = column("en_cut_left") + column("en_cut_right") + column("en_inflected_last")
    return -5 + 5.5 * composed + 4 * aligned + 1.5 * other + 1.5 * column("matched_titles") - 0.5 * loose


class Booster:
    def __init__(self, pairs: Pairs, right: np.ndarray, seed: int, trees: int, leaves: int) -> None:
        rising = [int(name.startswith(_RISING)) for name in pairs.names]
        self._model = HistGradientBoostingClassifier(
            max_iter=trees,
            learning_rate=min(0.15, 14 / trees),
            max_leaf_nodes=leaves,
            l2_regularization=5,
            max_features=0.3,
            max_bins=63,
            monotonic_cst=rising,
            early_stopping=False,
            random_state=seed,
        ).fit(pairs.features, right)

    def score(self, pairs: Pairs) -> np.ndarray:
        return self._model.decision_function(pairs.features) if len(pairs.ja) else np.zeros(0)


def cross_fit(
    pairs: Pairs, right: np.ndarray, used: np.ndarray, folds: int, seed: int, trees: int, leaves: int
) -> tuple[list[Booster], np.ndarray]:
    """One model for each fold of the terms, trained on the `used` rows of the others, and each row's held-out score."""
    fold = np.unique(pairs.ja, return_inverse=True)[1] % folds
    models, scores = [], np.zeros(len(right))
    for number in range(folds):
        training = used & (fold != number)
        models.append(Booster(pairs.take(training), right[training], seed + number, trees, leaves))
        scores[fold == number] = models[-1].score(pairs.take(fold == number))
    return models, scores


def standing(pairs: Pairs, scores: np.ndarray, phrases: int) -> dict[str, np.ndarray]:
    """How each pair's first score compares with its term's other candidates, and with its phrase's other terms."""
    odds = np.exp(scores)
    term = np.unique(pairs.ja, return_inverse=True)[1]
    share = odds / (np.bincount(term, odds)[term] + 0.05)
    probability = expit(scores)
    rival = _best_other(pairs.en, probability * share, phrases)
    return {
        "first_score": scores,
        "first_share": share,
        "first_margin": scores - np.log(_best_other(term, odds, len(term)) + 1e-4),
        "rival_best": rival,
        "rival_margin": np.log((probability * share + 1e-3) / (rival + 1e-3)),
    }


def exclusive(term: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """Log odds, lowered where a term's candidates claim much more than one right answer between them."""
    total = np.bincount(term, probability)[term]
    return logit((probability / np.maximum(total, 1) ** 0.25).clip(1e-6, 1 - 1e-6))


def calibrate(term: np.ndarray, scores: np.ndarray, verdict: np.ndarray) -> tuple[tuple[float, float], Estimate]:
    """Platt's slope and intercept for the hidden words' best candidates, and what they give at CONFIDENT.

    Each half of the words is judged by the other half's curve.
    """
    best = ranks(term, scores) == 0
    scores, right = scores[best], verdict[best] >= RELATED
    half = np.arange(len(right)) % 2 == 0
    confidence = np.zeros(len(right))
    for judged in (half, ~half):
        slope, intercept = _platt(scores[~judged], right[~judged])
        confidence[judged] = expit(slope * scores[judged] + intercept)
    sure = confidence >= CONFIDENT
    hits = int((sure & right).sum())
    return _platt(scores, right), Estimate(len(right), hits / max(int(sure.sum()), 1), hits / len(right))


def answerable(pairs: Pairs, verdict: np.ndarray) -> np.ndarray:
    """The rows of the terms that have a listed translation among their candidates."""
    return np.isin(pairs.ja, pairs.ja[verdict == LISTED])


def _platt(scores: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    # One surprise at each end keeps the fit finite when the words are all right or all wrong.
    model = LogisticRegression(C=10).fit(np.append(scores, [-1, 1])[:, None], np.append(right, [True, False]))
    return max(float(model.coef_[0, 0]), 0.1), float(model.intercept_[0])


def _best_other(group: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    first = ranks(group, values) == 0
    return np.where(first, group_max(group[~first], values[~first], size)[group], group_max(group, values, size)[group])
