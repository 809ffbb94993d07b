"""Fitting the model of the two trees to a collection, while its candidate states grow from the top down."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.beliefs import CHILD, STAY, Beliefs, Lattice
from taiyaku.directories.alignment.evidence import MEASURES, Evidence
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.numeric.vectors import distinct, look_up, ranks
from taiyaku.progress import track

# How often each of `STEPS` is taken where it can be, and how many categories that guess is worth.
USUAL_RATES = np.array([0, 0.72, 0.08, 0.02, 0.04, 0.04, 0.01, 0.05])
RATE_PRIOR = 5
LEAST_STAY = 0.03
LEAST_RATE = 0.003  # rare steps are not all proposed, so they are undercounted
# How freely an English category takes a second Japanese one, as when one tree splits what the other joins.
SHARING = 0.01

PAIRS_PER_BLOCK = 100_000
ROUNDS = 7
SWEEPS, LAST_SWEEPS = 3, 8
FIRST_STATES = 3
PROPOSALS_KEPT = 10
LIKELY, UNLIKELY = 0.1, 1e-3  # states over the first are explored, and those under the second dropped
# A small tree can afford to keep and explore unlikely states too: this many, shared among its categories.
SPARE_STATES = 12_000
# The likelihood of the steps that are not candidates, before and after they were looked at.
UNEXPLORED, DISCARDED = 0.9, 0.003
LEARNING_ROUNDS = 3  # in a large tree; a small one learns in every round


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
    contributions: np.ndarray  # [pairs x MEASURES], in log odds


class Fit(NamedTuple):
    keys: np.ndarray
    lattice: Lattice
    beliefs: Beliefs
    vacancy: np.ndarray
    measures: np.ndarray


class Matcher:
    def __init__(self, evidence: Evidence, hints: Hints, without: Collection[str]) -> None:
        self.evidence, self.without = evidence, without
        self.grid = Grid(*(shape.flat() if "tree" in without else shape for shape in evidence.shapes))
        keys = self.grid.keys(hints.ja, hints.en)
        self.hinted, self.hint_logs = np.sort(keys), np.log(hints.odds[np.argsort(keys)])
        self.room = min(SPARE_STATES // len(self.grid.ja), 100)
        self.explored = np.zeros(0, np.int64)
        self.rates = USUAL_RATES
        self.usual_weights = self.weights = np.array([measure.weight for measure in MEASURES.values()])

    def match(self) -> Matching:
        self.evidence.names.forget()
        fit = self._infer(self._first_states(), None, 0)
        for number in track(range(1, ROUNDS + 1), "linking categories", unit="rounds"):
            learning = "learning" not in self.without and (number <= LEARNING_ROUNDS or self.room >= PROPOSALS_KEPT)
            fit = self._infer(self._grow(fit, learning, number), fit, number)
        return self._conclude(fit)

    def _measure(self, keys: np.ndarray) -> np.ndarray:
        measures = np.empty((len(keys), len(MEASURES)), np.float32)
        for start in range(0, len(keys), PAIRS_PER_BLOCK):
            block = slice(start, start + PAIRS_PER_BLOCK)
            measures[block] = self.evidence.measure(*self.grid.pairs(keys[block]))
        return measures

    def _score(self, measures: np.ndarray) -> np.ndarray:
        return np.clip(measures @ self.weights.astype(np.float32), -30, 30).astype(np.float64)

    def _first_states(self) -> np.ndarray:
        """The best of what the search found for each category, and the parents of what it found for its children."""
        keys = distinct(self.grid.keys(*self.evidence.shortlist()))
        nodes, odds = self.grid.pairs(keys)[0], np.exp(self._score(self._measure(keys)))
        parents = distinct(self.grid.parents(keys))
        shares = odds / (1 + np.bincount(nodes, odds)[nodes])
        votes = np.bincount(np.searchsorted(parents, self.grid.parents(keys)), shares)
        own, voted = ranks(nodes, odds) < FIRST_STATES, ranks(self.grid.pairs(parents)[0], votes) < FIRST_STATES
        found = self.grid.affordable(np.append(keys[own], parents[voted]), np.append(shares[own], votes[voted]))
        return distinct(found, self.grid.parents(self.hinted))

    def _grow(self, fit: Fit, learning: bool, number: int) -> np.ndarray:
        """The next states: the plausible ones, the best steps from the likely ones, and their parents."""
        total, moved, nodes = fit.beliefs.total, fit.beliefs.moved, fit.lattice.nodes
        rank = ranks(nodes, total)
        likely = (total > LIKELY) | (rank < self.room // 20)
        fresh = likely & (learning | ~np.isin(fit.keys, self.explored))
        self.explored = distinct(self.explored, fit.keys[likely])
        if learning:
            self.evidence.names.learn(*self.grid.pairs(fit.keys[moved > 0.5]), moved[moved > 0.5])
        proposed, prior = self.grid.steps(fit.keys[fresh], total[fresh] + 1e-6, self.rates)
        measures = self._measure(proposed)
        # The first round has seen only what the search found, which is no fair sample of the links.
        if learning and number > 1:
            linked = (fit.beliefs.expected > 0) & (moved > UNLIKELY)
            links, others = self._measure(fit.keys[linked]), prior * ~np.isin(proposed, fit.keys[linked])
            doubts = fit.beliefs.expected[linked] * (1 - np.minimum(moved[linked], 1))
            self.weights = fit_weights(links, moved[linked], doubts, measures, others, self.usual_weights)
        promise = np.log(prior) + self._score(measures)
        owners = self.grid.pairs(proposed)[0]
        if self.room < PROPOSALS_KEPT:
            bar = np.full(len(self.grid.ja), np.log(LEAST_STAY))
            np.maximum.at(bar, owners, promise)
            worthy = promise > bar[owners] + np.log(UNLIKELY)
            proposed, owners, promise = proposed[worthy], owners[worthy], promise[worthy]
        best = ranks(owners, promise) < PROPOSALS_KEPT + self.room
        odds = np.exp(promise[best])
        # A state that was only stayed at comes back from the parent.
        kept = (moved > UNLIKELY) | (rank < self.room)
        return self.grid.affordable(
            np.concatenate([fit.keys[kept], proposed[best], self.grid.parents(fit.keys[fresh])]),
            np.concatenate([moved[kept], odds / (1 + odds), moved[fresh] * LIKELY]),
        )

    def _infer(self, keys: np.ndarray, last: Fit | None, number: int) -> Fit:
        """Passes over the tree alternate with competition for the English categories, and update the rates."""
        lattice = self.grid.lattice(distinct(keys, self.hinted))
        keys = self.grid.keys(lattice.nodes, lattice.states)
        measures, hint = self._measure(keys), look_up(self.hinted, self.hint_logs, keys)
        score = self._score(measures)
        move = np.exp(np.where(hint > 0, np.maximum(score, 0), score) + hint) * (lattice.states > 0)
        stay, unlisted = np.exp(hint), np.where(np.isin(keys, self.explored), DISCARDED, UNEXPLORED)
        vacancy = np.ones(len(keys))
        if last and "one-to-one" not in self.without:
            claims = look_up(last.keys, _claims(last.beliefs, last.vacancy), keys)
            vacancy = self._vacancy(lattice, look_up(last.keys, last.beliefs.total, keys), claims)
        beliefs = lattice.infer(self.rates, stay, move * vacancy, unlisted)
        for _ in range((LAST_SWEEPS if number == ROUNDS else SWEEPS) - 1):
            # Weights that are still guesses find too few links, and the rates would follow them down.
            if number > 2:
                self.rates = _fit_rates(beliefs)
            if "one-to-one" not in self.without:
                vacancy = np.sqrt(vacancy * self._vacancy(lattice, beliefs.total, _claims(beliefs, vacancy)))
            beliefs = lattice.infer(self.rates, stay, move * vacancy, unlisted)
        return Fit(keys, lattice, beliefs, vacancy, measures)

    def _vacancy(self, lattice: Lattice, total: np.ndarray, claims: np.ndarray) -> np.ndarray:
        """The message from "an English category has one equivalent" to each claim on it.

        It is below 1 where others claim the category, and above 1 where an equivalent is expected and nobody else is.
        """
        ja, en, states = self.grid.ja, self.grid.en, lattice.states
        expected = total * ja.child_counts[lattice.nodes] * lattice.open[:, CHILD] * self.rates[CHILD]
        expected = np.bincount(states, expected, len(en)) / np.maximum(en.child_counts, 1)
        unclaimed = 1 - np.minimum(expected[en.parent[states]], self.rates[CHILD])
        return SHARING + (1 - SHARING) / (unclaimed + np.maximum(np.bincount(states, claims)[states] - claims, 0))

    def _conclude(self, fit: Fit) -> Matching:
        beliefs, states = fit.beliefs, fit.lattice.states
        exact = beliefs.moved * (1 - SHARING / fit.vacancy)
        contributions = fit.measures * self.weights.astype(np.float32)
        return Matching(fit.lattice.nodes, states, np.minimum(beliefs.total, 1), exact, contributions)


def _claims(beliefs: Beliefs, vacancy: np.ndarray) -> np.ndarray:
    """The odds of each step, were there no competition for its target."""
    moved = np.minimum(beliefs.moved, 1 - 1e-9)
    return moved / (1 - moved) / vacancy


def _fit_rates(beliefs: Beliefs) -> np.ndarray:
    rates = (beliefs.steps + RATE_PRIOR * USUAL_RATES) / (beliefs.chances + RATE_PRIOR)
    rates = np.maximum(rates, LEAST_RATE)
    rates[STAY] = 0
    return rates * min(1, (1 - LEAST_STAY) / rates.sum())
