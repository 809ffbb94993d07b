"""Fitting the model of the two trees to a collection, while its candidate states grow from the top down.

A pair of nodes is one integer, Japanese node * English nodes + English node, so a set of pairs is a sorted array.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taiyaku.directories.beliefs import ANYWHERE, CHILD, GRANDCHILD, SIBLING, STAY, Beliefs, Lattice
from taiyaku.directories.documents import Cells
from taiyaku.directories.evidence import MEASURES, Evidence
from taiyaku.directories.vectors import distinct, look_up, ranks

# How often each of `STEPS` is taken where it can be, and how many categories that guess is worth.
USUAL_RATES = np.array([0, 0.6, 0.1, 0.02, 0.04, 0.04, 0.01, 0.06])
RATE_PRIOR = 20
WEIGHT_PRIOR = 2
# How freely an English category takes a second Japanese one, as when one tree splits what the other joins.
SHARING = 0.03
LEAST_VACANCY = 0.2
MOST_ROUNDS = 8
LEARNING_ROUNDS = (1, 2, 3)
SWEEPS = 5
LIKELY = 0.1
UNLIKELY = 1e-3
PROPOSALS_KEPT = 6
MOST_PROPOSALS = 400  # for one category and kind of step; past this a sample stands in, and the search finds the rest
MOST_EXAMPLES = 60_000


class Hints(NamedTuple):
    """Pairs that are known or ruled out, with the factor by which that changes their odds."""

    ja: np.ndarray
    en: np.ndarray
    odds: np.ndarray


class Matching(NamedTuple):
    """Candidate pairs of nodes, sorted."""

    ja: np.ndarray
    en: np.ndarray
    probability: np.ndarray  # that `en` equals `ja` or is the narrowest category that covers it
    exact: np.ndarray  # that it equals `ja`
    part: np.ndarray  # that it is a part of `ja` with no equivalent
    contributions: np.ndarray  # [pairs x MEASURES], in log odds


class Matcher:
    def __init__(self, evidence: Evidence, hints: Hints, without: Collection[str]) -> None:
        self.evidence, self.without = evidence, without
        self.ja, self.en = (shape.flat() if "tree" in without else shape for shape in evidence.shapes)
        self.width = len(self.en)
        keys = self._keys(hints.ja, hints.en)
        self.hinted, self.hint_logs = np.sort(keys), np.log(hints.odds[np.argsort(keys)])
        self.rates = USUAL_RATES
        self.usual_weights = self.weights = np.array([measure.weight for measure in MEASURES.values()])

    def match(self) -> Matching:
        ja, en = self.evidence.shortlist()
        keys = distinct(self._keys(ja, en), self._keys(self.ja.parent[ja], self.en.parent[en]))
        expanded = np.zeros(0, np.int64)
        for number in range(1, MOST_ROUNDS + 1):
            lattice, measures = self._lay_out(keys)
            beliefs, vacancy = self._infer(lattice, measures)
            keys = self._keys(lattice.nodes, lattice.states)
            learning = number in LEARNING_ROUNDS
            likely = beliefs.total > LIKELY
            fresh = likely & (learning | ~np.isin(keys, expanded))
            if number == MOST_ROUNDS or not fresh.any():
                break
            expanded = distinct(expanded, keys[likely])
            if learning and "learning" not in self.without:
                linked = beliefs.moved > 0.5
                self.evidence.names.learn(lattice.nodes[linked], lattice.states[linked], beliefs.moved[linked])
            proposed, chance = self._propose(lattice.nodes[fresh], lattice.states[fresh], beliefs.total[fresh])
            proposed_measures = self.evidence.measure(*np.divmod(proposed, self.width))
            if learning and number > 1 and "learning" not in self.without:
                near = (beliefs.expected > 0) & (beliefs.moved > UNLIKELY)
                found = self.evidence.measure(lattice.nodes[near], lattice.states[near])
                others = chance * (1 - look_up(keys, beliefs.moved, proposed))
                self.weights = fit_weights(found, beliefs.moved[near], proposed_measures, others, self.usual_weights)
            promise = np.log(chance) + proposed_measures @ self.weights
            proposed, promise = proposed[promise > np.log(UNLIKELY / 10)], promise[promise > np.log(UNLIKELY / 10)]
            upward = fresh & (lattice.states > 0)
            keys = distinct(
                keys[beliefs.total > UNLIKELY],
                proposed[ranks(proposed // self.width, promise) < PROPOSALS_KEPT],
                self._keys(self.ja.parent[lattice.nodes[upward]], self.en.parent[lattice.states[upward]]),
            )
        return self._conclude(lattice, measures, beliefs, vacancy)

    def _keys(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        return ja.astype(np.int64) * self.width + en

    def _lay_out(self, keys: np.ndarray) -> tuple[Lattice, np.ndarray]:
        """A category may always stay at any of its parent's states, so every state is handed down."""
        keys = distinct(keys, self.hinted)
        depths = self.ja.depths[keys // self.width]
        levels = [np.zeros(1, np.int64)]
        for depth in range(1, len(self.ja.levels)):
            nodes, states = np.divmod(levels[-1], self.width)
            parents, children = self.ja.children(nodes)
            levels.append(distinct(keys[depths == depth], self._keys(children, states[parents])))
        nodes, states = np.divmod(distinct(*levels), self.width)
        return Lattice(self.ja, self.en, nodes, states), self.evidence.measure(nodes, states)

    def _infer(self, lattice: Lattice, measures: np.ndarray) -> tuple[Beliefs, np.ndarray]:
        """Passes over the tree alternate with competition for the English categories, and update the rates."""
        hint = look_up(self.hinted, self.hint_logs, self._keys(lattice.nodes, lattice.states))
        score = np.clip(measures @ self.weights, -30, 30)
        move = np.exp(np.where(hint > 0, np.maximum(score, 0), score) + hint) * (lattice.states > 0)
        stay, vacancy = np.exp(hint), np.ones(len(move))
        for sweep in range(SWEEPS):
            beliefs = lattice.infer(self.rates, stay, move * vacancy)
            if sweep == SWEEPS - 1:
                break
            if "competition" not in self.without:
                latest = self._vacancy(lattice, beliefs, vacancy)
                vacancy = np.sqrt(vacancy * latest) if sweep else latest
            if sweep == SWEEPS - 2:
                self.rates = _fit_rates(beliefs)
        return beliefs, vacancy

    def _vacancy(self, lattice: Lattice, beliefs: Beliefs, vacancy: np.ndarray) -> np.ndarray:
        """The message from "an English category has one equivalent" to each claim on it.

        It is below 1 where others claim the category, and above 1 where an equivalent is expected and nobody else is.
        """
        moved, states = np.minimum(beliefs.moved, 1 - 1e-9), lattice.states
        claims = moved / (1 - moved) / vacancy
        expected = beliefs.total * self.ja.child_counts[lattice.nodes] * lattice.open[:, CHILD] * self.rates[CHILD]
        expected = np.bincount(states, expected, self.width) / np.maximum(self.en.child_counts, 1)
        unclaimed = np.maximum(1 - expected[self.en.parent[states]], LEAST_VACANCY)
        return SHARING + (1 - SHARING) / (unclaimed + np.maximum(np.bincount(states, claims)[states] - claims, 0))

    def _propose(self, nodes: np.ndarray, states: np.ndarray, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The usual steps from likely states, for their children, each with its prior probability."""
        inner = self.ja.child_counts[nodes] > 0
        nodes, states, probability = nodes[inner], states[inner], probability[inner]
        owners, below = self.en.children(states)
        reach: dict[int, Cells] = {CHILD: (owners, below)}
        if self.rates[GRANDCHILD] > 0.01:
            middle, targets = self.en.children(below)
            reach[GRANDCHILD] = owners[middle], targets
        if self.rates[SIBLING] > 0.01:
            reach[SIBLING] = self.en.children(np.maximum(self.en.parent[states], 0))
        keys, chances = [], []
        for step, (owners, targets) in reach.items():
            counts = np.bincount(owners, minlength=len(nodes))
            strides = -(-counts // MOST_PROPOSALS)
            sampled = np.arange(len(owners)) % strides[owners] == 0
            owners, targets = owners[sampled], targets[sampled]
            places, children = self.ja.children(nodes[owners])
            keys.append(self._keys(children, targets[places]))
            chances.append((probability * self.rates[step] * strides / np.maximum(counts, 1))[owners[places]])
        order = np.argsort(proposed := np.concatenate(keys), kind="stable")
        return proposed[order], np.concatenate(chances)[order]

    def _conclude(self, lattice: Lattice, measures: np.ndarray, beliefs: Beliefs, vacancy: np.ndarray) -> Matching:
        contributions = measures * self.weights.astype(np.float32)
        exact = beliefs.moved * (1 - SHARING / vacancy)
        # An English category with no equivalent is a part of a Japanese one by the same odds as the other way round.
        free = np.maximum(1 - np.bincount(lattice.states, exact), 0)[lattice.states]
        odds = SHARING * beliefs.expected * np.exp(np.clip(contributions.sum(axis=1), -30, 30))
        part = free * odds / (1 + np.bincount(lattice.states, odds)[lattice.states])
        return Matching(lattice.nodes, lattice.states, np.minimum(beliefs.total, 1), exact, part, contributions)


def _fit_rates(beliefs: Beliefs) -> np.ndarray:
    rates = (beliefs.steps + RATE_PRIOR * USUAL_RATES) / (beliefs.chances + RATE_PRIOR)
    rates[STAY] = 0
    rates[ANYWHERE] = max(rates[ANYWHERE], 1e-3)
    return rates * min(1, 0.97 / rates.sum())


def fit_weights(
    links: np.ndarray, link_weights: np.ndarray, others: np.ndarray, other_weights: np.ndarray, usual: np.ndarray
) -> np.ndarray:
    """w such that w · x is the log ratio of x's density among links to that among other pairs.

    Logistic regression by Newton's method, with the classes' log odds as a fixed offset, and pulled toward `usual`.
    """
    stride = 1 + len(others) // MOST_EXAMPLES
    examples = np.vstack([links, others[::stride]]).astype(np.float64)
    weights = np.concatenate([link_weights, other_weights[::stride] * stride])
    label = np.arange(len(examples)) < len(links)
    offset = np.log((link_weights.sum() + 1) / (other_weights.sum() + 1))
    pull = WEIGHT_PRIOR * np.maximum(weights @ examples**2 / (weights.sum() + 1), 0.1)
    fitted = usual
    for _ in range(8):
        predicted = expit(examples @ fitted + offset)
        gradient = (weights * (label - predicted)) @ examples - pull * (fitted - usual)
        curvature = (examples.T * (weights * np.maximum(predicted * (1 - predicted), 1e-3))) @ examples + np.diag(pull)
        fitted = fitted + np.linalg.solve(curvature, gradient)
    return fitted
