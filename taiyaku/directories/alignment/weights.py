"""How much each measure counts, learnt from the links that the model believes in."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

MOST_EXAMPLES = 30_000
# The prior's standard deviation is up to this many times a weight's usual size. Labels that the model gave itself
# mostly confirm what it thought, so a few of them must not move it far.
SPREAD, LINKS_FOR_FULL_SPREAD = 2, 200


def fit_weights(
    links: np.ndarray,
    link_weights: np.ndarray,
    doubts: np.ndarray,
    others: np.ndarray,
    other_weights: np.ndarray,
    usual: np.ndarray,
) -> np.ndarray:
    """w such that w · x is the log ratio of x's density among links to that among other pairs.

    A link also counts as another pair, by its `doubts`. Unlike `others`, these close cases are never sampled.
    Logistic regression with the classes' log odds as a fixed offset, and a normal prior around `usual`. scikit-learn's
    has neither.
    """
    stride = 1 + len(others) // MOST_EXAMPLES
    examples = np.vstack([links, links, others[::stride]])
    used = examples.any(axis=0)
    if not used.any():
        return usual
    examples, centre = examples[:, used].astype(np.float64), usual[used]
    weights = np.concatenate([link_weights, doubts, other_weights[::stride] * stride])
    label = np.arange(len(examples)) < len(links)
    offset = np.log((link_weights.sum() + 1) / (doubts.sum() + other_weights.sum() + 1))
    pull = (SPREAD * min(1, (link_weights.sum() + 1) / LINKS_FOR_FULL_SPREAD) * (np.abs(centre) + 0.3)) ** -2

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        odds, shift = examples @ fitted + offset, fitted - centre
        value = weights @ (np.logaddexp(0, odds) - label * odds) + pull @ shift**2 / 2
        return value, (weights * (expit(odds) - label)) @ examples + pull * shift

    def curvature(fitted: np.ndarray) -> np.ndarray:
        predicted = expit(examples @ fitted + offset)
        return (examples.T * (weights * predicted * (1 - predicted))) @ examples + np.diag(pull)

    result = usual.copy()
    result[used] = minimize(loss, centre, jac=True, hess=curvature, method="trust-exact", tol=1e-3).x
    return result
