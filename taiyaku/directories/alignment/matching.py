"""Joining content with the trees, as far as they agree.

Content and the trees are not independent: a child's name repeats its parent's, so both point near the same place.
They therefore share their weight. Where the trees disagree, content has all of it.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.agreement import Agreement
from taiyaku.directories.alignment.beliefs import Beliefs, Lattice, Transitions
from taiyaku.directories.alignment.content import AT_THE_BAR, NOTHING, Content, Ranked
from taiyaku.directories.alignment.shape import CHILD, FAR, SAME
from taiyaku.numeric.vectors import distinct, look_up, ranks
from taiyaku.progress import track

CEDED = 0.35  # the share of its weight that content gives up to trees that agree fully
STAYING = 0.15  # the odds of having no counterpart of one's own, against taking a step
# A category that is merely inside its parent's counterpart resembles it too, so such a link counts for less.
FOLLOWING = 0.5
# Namesakes from another field (ドーナツ among pet beds) cost log odds for each unit by which the cosine of their
# ancestors falls short of this.
ALIEN_ANCESTORS, ALIEN_COST = 0.4, 8
# The likelihood of a counterpart whose content shows nothing, and of a step that has not been looked at yet.
UNRECOGNISED, UNEXPLORED = 0.003, 0.5
# Descendants that match nothing are expected under a childless state, and nowhere else. All of them together favour
# such a state over nothing by about this many log odds, or a large unrelated branch would end up under any leaf.
CHILDLESS_LEAD = 6
RULED_OUT = 1e-30  # as a likelihood
TELLING_TRUST = 0.5
ROUNDS, SWEEPS = 3, 4
LIKELY, EXPLORED_ANYWAY = 0.05, 2  # states over this probability, and this many of each category's, are explored
UNLIKELY, KEPT_ANYWAY = 1e-3, 4
HANDED_DOWN, PROPOSALS_KEPT = 0.1, 8


class Hints(NamedTuple):
    """Sorted pairs that are known or ruled out, with the log odds that this adds."""

    keys: np.ndarray
    log_odds: np.ndarray


NO_HINTS = Hints(np.zeros(0, np.int64), np.zeros(0))


class Matching(NamedTuple):
    """Candidate pairs of nodes, sorted."""

    ja: np.ndarray
    en: np.ndarray
    probability: np.ndarray  # that `en` equals `ja` or is the narrowest category that covers it
    exact: np.ndarray  # that it equals `ja`


class TreeMatcher:
    def __init__(
        self,
        content: Content,
        agreement: Agreement,
        hints: Hints,
        without: Collection[str],
        judged: Hints = NO_HINTS,
        *,
        alone: np.ndarray,
    ) -> None:
        """`judged` is evidence like any other, whereas a hint makes up for any want of likeness.

        The Japanese nodes in `alone` have no counterpart, so they claim none and lead their children to none.
        """
        self.content, self.grid, self.agreement, self.hints = content, content.grid, agreement, hints
        self.judged, self.alone = judged, alone
        self.sharing = 1.0 if "one-to-one" in without else agreement.sharing
        self.trust = agreement.trust * ("tree" not in without)
        self.explored = np.zeros(0, np.int64)

    def match(self, candidates: Ranked) -> Matching:
        """Rounds of inference alternate with looking around the states that have become likely."""
        grid = self.grid
        keys = grid.keys(candidates.ja, candidates.en)
        handed = distinct(keys[candidates.probability > HANDED_DOWN], self.hints.keys[self.hints.log_odds > 0])
        chosen = self.judged.keys[self.judged.log_odds > 0]
        for number in track(range(ROUNDS), "linking categories", unit="rounds"):
            keys = distinct(keys, grid.handed_down(handed), self.hints.keys, chosen)
            beliefs, vacancy = self._infer(keys, number == ROUNDS - 1)
            if number < ROUNDS - 1:
                keys, handed = self._look_around(keys, beliefs), keys[beliefs.total > HANDED_DOWN]
        # Of several categories with one counterpart, only the one that would have had it alone is its equivalent.
        exact = beliefs.moved * (1 - self.agreement.sharing / vacancy)
        return Matching(*grid.pairs(keys), np.minimum(beliefs.total, 1), exact)

    def _look_around(self, keys: np.ndarray, beliefs: Beliefs) -> np.ndarray:
        rank = ranks(self.grid.pairs(keys)[0], beliefs.total)
        likely = keys[(beliefs.total > LIKELY) | (rank < EXPLORED_ANYWAY)]
        self.explored = distinct(self.explored, likely)
        proposed = self.grid.below(likely)
        best = proposed[ranks(self.grid.pairs(proposed)[0], self._likelihood(proposed)) < PROPOSALS_KEPT]
        return distinct(keys[(beliefs.moved > UNLIKELY) | (rank < KEPT_ANYWAY)], best, self.grid.above(likely))

    def _likelihood(self, keys: np.ndarray) -> np.ndarray:
        """Of a pair's content if the two correspond, against that if nothing does."""
        ja, en = self.grid.pairs(keys)
        trust, alike = self.trust[self.grid.ja.parent[ja]], self.content.evidence.ancestor_likeness(ja, en)
        lead = self.content.lead(keys) * (1 - CEDED * trust) - trust * ALIEN_COST * np.maximum(
            ALIEN_ANCESTORS - alike, 0
        )
        return np.exp(lead + AT_THE_BAR + self.content.overlap) * len(self.grid.en) + UNRECOGNISED

    def _infer(self, keys: np.ndarray, last: bool) -> tuple[Beliefs, np.ndarray]:
        """Passes over the tree alternate with competition for the English categories."""
        lattice = Lattice(self.grid.ja, self.grid.en, *self.grid.pairs(keys))
        real, hinted = lattice.states > 0, look_up(*self.hints, keys)
        move = np.ones(len(keys))
        move[real] = self._likelihood(keys[real])
        told = np.exp(hinted + look_up(*self.judged, keys))
        told[real & np.isin(lattice.nodes, self.alone)] = RULED_OUT
        move = np.where(hinted > 0, np.maximum(move, len(self.grid.en)), move) * told
        chances = self._transitions(lattice, np.where(np.isin(keys, self.explored) | last, UNRECOGNISED, UNEXPLORED))
        vacancy = np.ones(len(keys))
        for _ in range(SWEEPS):
            applied = vacancy if self.sharing < 1 else 1
            beliefs = lattice.infer(chances, move * applied, told)
            moved = np.minimum(beliefs.moved * real, 1 - 1e-9)
            vacancy = np.sqrt(vacancy * self._vacancy(lattice, moved / (1 - moved) / applied))
        return beliefs, vacancy

    def _vacancy(self, lattice: Lattice, claims: np.ndarray) -> np.ndarray:
        """How free each state is of other categories' claims. Never above 1: being the last one left is no evidence.

        Where the trees do not tell namesakes apart, those are one category listed twice, and no rivals.
        """
        names = self.content.evidence.titles.name_numbers[lattice.nodes]
        groups = np.unique(self.grid.keys(names, lattice.states), return_inverse=True)[1]
        others, namesakes = (np.bincount(each, claims)[each] - claims for each in (lattice.states, groups))
        twice = self.agreement.trust[self.grid.ja.parent[lattice.nodes]] < TELLING_TRUST
        rivals = np.maximum(others - namesakes * twice, 0)
        return self.agreement.sharing + (1 - self.agreement.sharing) / (1 + rivals)

    def _transitions(self, lattice: Lattice, unlisted: np.ndarray) -> Transitions:
        ja, nodes, size = self.grid.ja, lattice.nodes, len(self.grid.en)
        rates, counts = self.agreement.routes[nodes], self.grid.en.route_counts[lattice.states]
        far, near = rates[:, FAR], rates[:, :FAR] * (counts > 0)
        # Of two families of unequal size, only as many as the smaller one has can pair off.
        room = np.minimum(counts[:, CHILD] / np.maximum(ja.child_counts[nodes], 1), 1)
        near[:, CHILD] *= self.sharing + (1 - self.sharing) * room
        stay = STAYING * (1 - far)
        scale = (1 - far) / (near.sum(axis=1) + stay)
        step = near * scale[:, None] / np.maximum(counts, 1)
        step[:, SAME] *= FOLLOWING
        stay *= scale

        # A step is so many times likelier than a leap to the same place; that factor is raised to the trust.
        base, trust = far / size, self.trust[nodes]
        step = base[:, None] * ((1 + step / base[:, None]) ** trust[:, None] - 1)
        stay = base * ((1 + stay / base) ** trust - 1)
        reach = (step * counts).sum(axis=1)
        total = reach + stay + far
        homeless = (lattice.states == 0) & (nodes > 0)
        least = (total - far) * np.exp(-CHILDLESS_LEAD / np.maximum(ja.subtree_sizes[nodes] - 1, 1))
        stay[homeless] = np.maximum(stay, least)[homeless]
        targets = np.where(lattice.states > 0, (1 - NOTHING) / size, NOTHING)
        return Transitions(self.agreement.routes[ja.parent[nodes], FAR] * targets, step, stay, unlisted, reach, total)
