"""Ranking candidates with a model that learns from hidden dictionary words, and calibrating its confidence."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from taiyaku.lexicon.terms.evidence import Pairs
from taiyaku.lexicon.terms.glosses import LISTED, RELATED
from taiyaku.numeric.ragged import group_max
from taiyaku.numeric.vectors import ranks

CONFIDENT = 0.9
LEAST_WORDS = 100  # hidden words with a listed translation among their candidates
# More of these never makes a pair less likely, which keeps a small training set from teaching nonsense.
_RISING = (
    *("parts_score", "parts_ja", "parts_en", "parts_weakest", "aligned_", "matched_dice", "matched_titles"),
    *("similar_gain", "similar_left_over", "kanji_", "context_", "brackets_", "loan_strength", "stated_"),
    *("encoder_", "untrained", "first_", "rival_margin"),
)
# Small values of these matter, so the network gets their square roots too.
_FAINT = ("kanji_", "similar_", "texts_", "context_", "aligned_", "matched_")
MODELS = 3
TRAINING_STEPS = 1500


Curve = tuple[np.ndarray, float]  # a logistic regression's weights and intercept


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
    if "encoder_close" in pairs.names:
        other += 2 * column("encoder_close")
    return -5 + 5.5 * composed + 4 * aligned + 1.5 * other + 1.5 * column("matched_titles") - 0.5 * loose


def network_inputs(pairs: Pairs) -> Pairs:
    faint = [i for i, name in enumerate(pairs.names) if name.startswith(_FAINT) and "relative" not in name]
    sizes = np.abs(pairs.features)
    return pairs._replace(
        features=np.hstack([np.copysign(np.log(1 + sizes), pairs.features), np.sqrt(sizes[:, faint])])
    )


class Network:
    """The first model. It sees every candidate, and is ten times quicker at that than trees that rank as well."""

    def __init__(self, pairs: Pairs, right: np.ndarray, seed: int) -> None:
        inputs = pairs.features
        self._mean, self._scale = inputs.mean(0), 1 / (inputs.std(0) + np.float32(0.02))
        batch = min(256, len(right) // 20 + 1)
        epochs = int(np.clip(TRAINING_STEPS * batch / len(right), 6, 25))
        self._model = MLPClassifier((64,), alpha=0.05, batch_size=batch, learning_rate_init=0.003, random_state=seed)
        inputs = self._standard(inputs)
        for epoch in range(epochs):
            order = np.random.default_rng([seed, epoch]).permutation(len(right))
            self._model.partial_fit(inputs[order], right[order], classes=[False, True])

    def score(self, pairs: Pairs) -> np.ndarray:
        (hidden, output), (hidden_bias, bias) = self._model.coefs_, self._model.intercepts_
        layer = np.maximum(self._standard(pairs.features) @ hidden + hidden_bias, 0)
        return (layer @ output + bias).ravel().astype(float).clip(-20, 20)

    def _standard(self, inputs: np.ndarray) -> np.ndarray:
        return ((inputs - self._mean) * self._scale).clip(-6, 6)


class Booster:
    """The second model, for each term's finalists."""

    # OpenMP threads spin while they wait for each other, which takes minutes on a busy machine.
    @threadpool_limits.wrap(limits=1, user_api="openmp")
    def __init__(self, pairs: Pairs, right: np.ndarray, seed: int) -> None:
        self._model = HistGradientBoostingClassifier(
            max_iter=70,
            learning_rate=0.12,
            max_leaf_nodes=12,
            l2_regularization=5,
            max_features=0.3,
            max_bins=63,
            monotonic_cst=[int(name.startswith(_RISING)) for name in pairs.names],
            early_stopping=False,
            random_state=seed,
        ).fit(pairs.features, right)

    @threadpool_limits.wrap(limits=1, user_api="openmp")
    def score(self, pairs: Pairs) -> np.ndarray:
        return self._model.decision_function(pairs.features) if len(pairs.ja) else np.zeros(0)


Model = TypeVar("Model", Network, Booster)


def cross_fit(
    pairs: Pairs, right: np.ndarray, used: np.ndarray, kind: type[Model], seed: int
) -> tuple[list[Model], np.ndarray]:
    """One model for each fold of the terms, trained on the `used` rows of the others, and each row's held-out score."""
    fold = np.unique(pairs.ja, return_inverse=True)[1] % MODELS
    models, scores = [], np.zeros(len(right))
    for number in range(MODELS):
        training = used & (fold != number)
        models.append(kind(pairs.take(training), right[training], seed + number))
        scores[fold == number] = models[-1].score(pairs.take(fold == number))
    return models, scores


def mean_score(models: Sequence[Network | Booster], pairs: Pairs) -> np.ndarray:
    return np.mean([model.score(pairs) for model in models], axis=0)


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


def calibrate(pairs: Pairs, scores: np.ndarray, verdict: np.ndarray, used: np.ndarray) -> tuple[Curve, Estimate]:
    """Fit the chance that a term's best candidate is right to the `used` rows, and see what it gives at CONFIDENT.

    The ranking wants the listed wording, but here a derivative or a romanisation is right too. All the words are
    judged, each half by the other half's curve.
    """
    best = ranks(pairs.ja, scores) == 0
    inputs, right, used = _curve_inputs(pairs, scores)[best], verdict[best] >= RELATED, used[best]
    half = np.arange(len(right)) % 2 == 0
    sure = np.zeros(len(right), bool)
    for judged in (half, ~half):
        weights, intercept = _fit_curve(inputs[~judged & used], right[~judged & used])
        sure[judged] = expit(inputs[judged] @ weights + intercept) >= CONFIDENT
    hits = int((sure & right).sum())
    return _fit_curve(inputs[used], right[used]), Estimate(
        len(right), hits / max(int(sure.sum()), 1), hits / len(right)
    )


def confidence(pairs: Pairs, scores: np.ndarray, curve: Curve) -> np.ndarray:
    """A term's other candidates keep their distance in score from its best."""
    best = np.flatnonzero(ranks(pairs.ja, scores) == 0)
    top = best[np.searchsorted(pairs.ja[best], pairs.ja)]
    return expit(_curve_inputs(pairs, scores)[top] @ curve[0] + curve[1] + scores - scores[top])


def answerable(pairs: Pairs, verdict: np.ndarray) -> np.ndarray:
    """The rows of the terms that have a listed translation among their candidates."""
    return np.isin(pairs.ja, pairs.ja[verdict == LISTED])


def _curve_inputs(pairs: Pairs, scores: np.ndarray) -> np.ndarray:
    column = pairs.column
    whole = (column("parts_ja") > 0.99) & (column("parts_en") > 0.99) & (column("ja_length") > 2)
    sounded = np.maximum(column("reading_ja"), column("stated_ja"))
    return np.column_stack([scores, whole, whole * sounded, column("aligned_forward")])


def _fit_curve(inputs: np.ndarray, right: np.ndarray) -> Curve:
    # One of each answer at the origin keeps the fit finite when the words are all right or all wrong.
    model = LogisticRegression(C=3).fit(np.vstack([inputs, 0 * inputs[:2]]), np.append(right, [True, False]))
    return model.coef_[0], float(model.intercept_[0])


def _best_other(group: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    first = ranks(group, values) == 0
    return np.where(first, group_max(group[~first], values[~first], size)[group], group_max(group, values, size)[group])
