"""From similarities to odds: how strongly what two categories hold says that they correspond.

The rival of every pair is that nothing corresponds. A pair wins against it only by being more alike than the
category's other candidates, than the English category's other suitors, and than chance.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from taiyaku.directories.alignment.evidence import Evidence
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.numeric.ragged import positions
from taiyaku.numeric.vectors import cells, distinct, ranks

SHARPNESS = 30  # log odds for each unit of similarity
BELOW_THE_BAR = 0.8  # a translation may simply fail, so a want of likeness says only this share as much
RUNNERS_UP = 6
HUB_SHARE = 0.4  # of a pair's bar that comes from the English category's other suitors
HUB_REACH = 0.1  # how far below the usual bar a category counts that nobody else wants
# The similarity that unrelated categories reach by chance: this much, and more where one word is much of a category.
CHANCE, CHANCE_OF_ONE_WORD = 0.08, 0.55
# Where equivalents mostly have the same name, half a name in common means little. So no bar is further than this
# below the collection's typical link.
SHORT_OF_TYPICAL = 0.25
AT_THE_BAR = -3.0  # the log odds of a pair that is no better than its rivals
NOTHING = 0.3  # the usual share of categories to which nothing corresponds
RELATED = 0.5  # content alone finds about this share of the categories of two trees that are about the same things
PRIOR_CATEGORIES, FITTING_ROUNDS = 4, 20
VOTE_ODDS = 2.5  # log odds for each unit of the votes' measure
URL_ODDS = 2.0  # log odds for each e-fold of shared URLs
PAIRS_PER_BLOCK = 200_000


class Ranked(NamedTuple):
    """Pairs of nodes, sorted, by content alone."""

    ja: np.ndarray
    en: np.ndarray
    probability: np.ndarray


class Content:
    """The odds of pairs of categories by what they hold. A pair is a key of the grid, and is measured once."""

    def __init__(self, evidence: Evidence, grid: Grid, weights: np.ndarray) -> None:
        self.evidence, self.grid = evidence, grid
        self._shortlist = distinct(grid.keys(*evidence.shortlist))
        self._keys, self._measures = np.zeros(0, np.int64), np.zeros((0, len(weights)), np.float16)
        shares = self.evidence.presence() * weights.astype(np.float32)
        self.shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        (ja, en), similarity = self.grid.pairs(self._shortlist), self.similarity(self._shortlist)
        by_ja, by_en = ranks(ja, similarity), ranks(en, similarity)
        self._ja_bar = _runners_up(ja, by_ja, similarity, len(self.grid.ja), 0)
        mutual = similarity[(by_ja == 0) & (by_en == 0)]
        usual, chance = float(np.median(self._ja_bar[1:])), CHANCE + CHANCE_OF_ONE_WORD / np.sqrt(self.evidence.sizes)
        self._crowding = _runners_up(en, by_en, similarity, len(self.grid.en), usual - HUB_REACH)
        self._least_bar = np.maximum(chance, np.median(mutual) - SHORT_OF_TYPICAL if len(mutual) else 0)
        self.overlap = 0.0  # until it is fitted
        self.overlap = _overlap(np.bincount(ja, self._odds(self._shortlist), len(self.grid.ja))[1:])

    def measures(self, keys: np.ndarray) -> np.ndarray:
        """[keys x MEASURES]"""
        new = distinct(keys[positions(self._keys, keys) < 0])
        if len(new):
            blocks = np.array_split(new, 1 + len(new) // PAIRS_PER_BLOCK)
            found = [self.evidence.measure(*self.grid.pairs(block)).astype(np.float16) for block in blocks]
            order = np.argsort(known := np.append(self._keys, new), kind="stable")
            self._keys, self._measures = known[order], np.concatenate([self._measures, *found])[order]
        return self._measures[np.searchsorted(self._keys, keys)].astype(np.float32)

    def similarity(self, keys: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", self.measures(keys), self.shares[self.grid.pairs(keys)[0]])

    def bar(self, keys: np.ndarray) -> np.ndarray:
        """The similarity that a pair has to exceed."""
        ja, en = self.grid.pairs(keys)
        bar = (1 - HUB_SHARE) * self._ja_bar[ja] + HUB_SHARE * self._crowding[en]
        return np.maximum(bar, self._least_bar[ja])

    def lead(self, keys: np.ndarray) -> np.ndarray:
        """The log odds by which a pair exceeds its bar."""
        lead = SHARPNESS * (self.similarity(keys) - self.bar(keys)) + self.by_votes(keys)
        lead = np.maximum(lead, lead * BELOW_THE_BAR)
        return lead + self.by_urls(keys, lead)

    def by_votes(self, keys: np.ndarray) -> np.ndarray:
        """Unlike a similarity, this grows with the number of listings."""
        return (
            VOTE_ODDS
            * self.evidence.votes.measure(*self.grid.pairs(keys))
            * ("classification" not in self.evidence.without)
        )

    def by_urls(self, keys: np.ndarray, lead: np.ndarray) -> np.ndarray:
        """A category's shared URLs share its say. One that has it all makes up for any want of likeness."""
        ja, en = self.grid.pairs(keys)
        shared = cells(self.evidence.urls, ja, en)
        say = shared / np.maximum(self.evidence.urls.sum(axis=1)[ja], 1)
        return say * (np.maximum(-AT_THE_BAR - lead, 0) + URL_ODDS * np.log1p(shared))

    def probability(self, keys: np.ndarray) -> np.ndarray:
        """By content alone."""
        listed, ja = self.grid.pairs(self._shortlist)[0], self.grid.pairs(keys)[0]
        rivals = np.bincount(listed, self._odds(self._shortlist), len(self.grid.ja))[ja]
        odds = self._odds(keys)
        return odds / (1 + rivals + odds * (positions(self._shortlist, keys) < 0))

    def _odds(self, keys: np.ndarray) -> np.ndarray:
        return np.exp(self.lead(keys) + AT_THE_BAR + self.overlap) * (1 - NOTHING) / NOTHING

    def rank(self, count: int, ruled_out: np.ndarray) -> Ranked:
        """Each Japanese category's `count` best English ones."""
        keys = self._shortlist[~np.isin(self._shortlist, ruled_out)]
        (ja, en), odds = self.grid.pairs(keys), self._odds(keys)
        kept = ranks(ja, odds) < count
        return Ranked(ja[kept], en[kept], (odds / (1 + np.bincount(ja, odds)[ja]))[kept])


def _overlap(odds: np.ndarray) -> float:
    """The log odds, at most 0, by which fewer categories than usual have a counterpart. The share is fitted by EM.

    Among thousands of unrelated categories, a few are alike by chance. The thousands show that it is chance.
    """
    shift = 0.0
    for _ in range(FITTING_ROUNDS):
        found = expit(np.log(odds + 1e-300) + shift).sum()
        share = (found + PRIOR_CATEGORIES * RELATED) / (len(odds) + PRIOR_CATEGORIES)
        shift = min(0.0, logit(share) - logit(RELATED))
    return shift


def _runners_up(nodes: np.ndarray, rank: np.ndarray, similarity: np.ndarray, size: int, least: float) -> np.ndarray:
    """The mean similarity of each node's runners-up. One that is missing or lower counts as `least`."""
    counted = (rank >= 1) & (rank <= RUNNERS_UP)
    return least + np.bincount(nodes, np.maximum(similarity - least, 0) * counted, size) / RUNNERS_UP
