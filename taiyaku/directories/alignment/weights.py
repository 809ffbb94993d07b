"""How much each measure counts, learnt from questions whose answers are known."""

import numpy as np


def fit_weights(
    questions: np.ndarray,
    measures: np.ndarray,
    right: np.ndarray,
    usual: np.ndarray,
    spread: float,
    offset: np.ndarray | float = 0,
) -> np.ndarray:
    """Softmax regression: w ≥ 0 that maximises Σ log P(a right candidate), where P ∝ exp(offset + measures · w).

    `questions` numbers the question of each candidate, from 0. `right` may give degrees of rightness. The prior on
    log w is normal around log `usual`, with the standard deviation `spread`. scikit-learn has no weights that are
    shared by all classes, and no such prior.
    """
    from scipy.optimize import minimize  # slow to import, and `classify` fits nothing

    measures = measures.astype(np.float64)
    with np.errstate(divide="ignore"):
        log_right = np.log(right.astype(np.float64))

    def softmax(logits: np.ndarray) -> tuple[float, np.ndarray]:
        peaks = np.full(questions.max(initial=-1) + 1, -np.inf)
        np.maximum.at(peaks, questions, logits)
        odds = np.exp(logits - peaks[questions])
        sums = np.bincount(questions, odds)
        return float((peaks + np.log(sums)).sum()), odds / sums[questions]

    def loss(shift: np.ndarray) -> tuple[float, np.ndarray]:
        weights = usual * np.exp(shift)
        logits = measures @ weights + offset
        (every, predicted), (wanted, observed) = softmax(logits), softmax(logits + log_right)
        gradient = (predicted - observed) @ measures * weights + shift / spread**2
        return every - wanted + shift @ shift / (2 * spread**2), gradient

    bounds = [(-5.0, 5.0)] * len(usual)
    return usual * np.exp(minimize(loss, np.zeros(len(usual)), jac=True, method="L-BFGS-B", bounds=bounds).x)
