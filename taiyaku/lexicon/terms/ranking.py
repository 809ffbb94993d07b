"""The two models that score candidates: a network for all of them, and boosted trees for each term's best few."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from taiyaku.lexicon.terms.evidence import Pairs
from taiyaku.numeric.ragged import group_max
from taiyaku.numeric.vectors import ranks
from taiyaku.parallel import meanwhile

MODELS = 3  # of each kind, each trained without one fold of the words

NETWORK = {"hidden_layer_sizes": (48,), "alpha": 0.01, "learning_rate_init": 0.003}
TRAINING_STEPS, LEAST_EPOCHS, MOST_EPOCHS = 1500, 6, 25
LARGEST_BATCH, LEAST_BATCHES = 256, 20
SNAPSHOTS_PER_EPOCH = 4
BLOCK = 1000  # rows that are scored at once, few enough for the processor's cache
LEAST_DEVIATION = np.float32(0.02)  # of an input, so that one that hardly varies is not blown up
LARGEST_INPUT, LARGEST_SCORE = 6, 20  # in standard deviations, and in log odds

TREES = {
    "max_iter": 70,
    "learning_rate": 0.12,
    "max_leaf_nodes": 12,
    "l2_regularization": 5,
    "max_features": 0.3,
    "max_bins": 63,
    "early_stopping": False,
}


class Network:
    """Ten times quicker at scoring than trees that rank as well."""

    def __init__(self, pairs: Pairs, right: np.ndarray, rising: np.ndarray, seed: int) -> None:
        """Small values of the `rising` features matter, so the network gets their square roots too."""
        self._rising = rising
        inputs = self._inputs(pairs.features)
        self._mean, self._scale = inputs.mean(0), 1 / (inputs.std(0) + LEAST_DEVIATION)
        inputs = self._standard(inputs)
        batch = min(LARGEST_BATCH, len(right) // LEAST_BATCHES + 1)
        model = MLPClassifier(**NETWORK, batch_size=batch, random_state=seed)
        epochs = int(np.clip(TRAINING_STEPS * batch / len(right), LEAST_EPOCHS, MOST_EPOCHS))
        snapshots = []
        for epoch in range(epochs):
            order = np.random.default_rng([seed, epoch]).permutation(len(right))
            for rows in np.array_split(order, SNAPSHOTS_PER_EPOCH):
                model.partial_fit(inputs[rows], right[rows], classes=[False, True])
                snapshots.append([each.copy() for each in (*model.coefs_, *model.intercepts_)])
        # The mean of the later weights ranks better than the last, which the last few batches sway.
        self._weights = [np.mean(each, axis=0) for each in zip(*snapshots[len(snapshots) // 2 :], strict=True)]

    @staticmethod
    def mean_score(models: Sequence["Network"], pairs: Pairs) -> np.ndarray:
        scores = np.zeros(len(pairs.ja))
        for start in range(0, len(scores), BLOCK):
            inputs = models[0]._inputs(pairs.features[start : start + BLOCK])
            scores[start : start + BLOCK] = np.mean([model._score(inputs) for model in models], axis=0)
        return scores

    def _score(self, inputs: np.ndarray) -> np.ndarray:
        hidden, output, hidden_bias, bias = self._weights
        layer = np.maximum(self._standard(inputs) @ hidden + hidden_bias, 0)
        return (layer @ output + bias).ravel().astype(float).clip(-LARGEST_SCORE, LARGEST_SCORE)

    def _inputs(self, features: np.ndarray) -> np.ndarray:
        sizes = np.abs(features)
        return np.hstack([np.copysign(np.log(1 + sizes), features), np.sqrt(sizes[:, self._rising])])

    def _standard(self, inputs: np.ndarray) -> np.ndarray:
        result = inputs - self._mean
        result *= self._scale
        return result.clip(-LARGEST_INPUT, LARGEST_INPUT, out=result)


class Booster:
    # OpenMP threads spin while they wait for each other, which takes minutes on a busy machine.
    @threadpool_limits.wrap(limits=1, user_api="openmp")
    def __init__(self, pairs: Pairs, right: np.ndarray, rising: np.ndarray, seed: int) -> None:
        """More of a `rising` feature never lowers a score, which keeps a small training set from teaching nonsense."""
        self._model = HistGradientBoostingClassifier(**TREES, monotonic_cst=rising.astype(int), random_state=seed)
        self._model.fit(pairs.features, right)

    @staticmethod
    @threadpool_limits.wrap(limits=1, user_api="openmp")
    def mean_score(models: Sequence["Booster"], pairs: Pairs) -> np.ndarray:
        if not len(pairs.ja):
            return np.zeros(0)
        columns = np.asfortranarray(pairs.features, np.float64)  # each tree reads only a few of them
        return np.mean([model._model.decision_function(columns) for model in models], axis=0)


Model = TypeVar("Model", Network, Booster)


class _Training(NamedTuple):
    kind: type[Network | Booster]
    pairs: Pairs
    right: np.ndarray
    used: np.ndarray
    is_rising: np.ndarray
    fold: np.ndarray
    seed: int


@contextmanager
def cross_fitting(
    kind: type[Model], pairs: Pairs, right: np.ndarray, used: np.ndarray, rising: tuple[str, ...], seed: int
) -> Iterator[Callable[[], tuple[list[Model], np.ndarray]]]:
    """Trains one model for each fold of the terms, on the `used` rows of the others, while the block runs.

    It gives a function that waits for the models, and for each row's held-out score.
    """
    fold = np.unique(pairs.ja, return_inverse=True)[1] % MODELS
    is_rising = np.array([name.startswith(rising) for name in pairs.names])

    def wait(results: Iterable[tuple[Model, np.ndarray]]) -> tuple[list[Model], np.ndarray]:
        models, scores = [], np.zeros(len(right))
        for number, (model, held_out) in enumerate(results):
            models.append(model)
            scores[fold == number] = held_out
        return models, scores

    with meanwhile(_fit_fold, _Training(kind, pairs, right, used, is_rising, fold, seed), range(MODELS)) as results:
        yield partial(wait, results)


def _fit_fold(training: _Training, number: int) -> tuple[Any, np.ndarray]:
    kind, pairs, right, used, is_rising, fold, seed = training
    rows = used & (fold != number)
    model: Any = kind(pairs.take(rows), right[rows], is_rising, seed + number)
    return model, kind.mean_score([model], pairs.take(fold == number))


def best_other(group: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """For each value, the largest of the others in its group, or 0."""
    first = ranks(group, values) == 0
    return np.where(first, group_max(group[~first], values[~first], size)[group], group_max(group, values, size)[group])
