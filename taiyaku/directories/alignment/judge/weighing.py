"""What a judge's answers are worth.

The judge either knows a category's answer or guesses, and a guess says nothing. Its weight w is how often it knows.
An answer that it would guess with the chance g is then 1 + w / ((1 - w) g) times likelier if it is right.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from taiyaku.directories.alignment.judge.questions import NONE, Reply

FEWEST_TESTS = 10  # of each kind
STANDARD_ERRORS = 1.0  # taken off the score, so that luck earns little
EASE = 0.9  # sure links are easier than doubts, so only this share of the score counts
ECHO = 0.5  # the share of guesses that are taken to follow the aligner's own beliefs; the rest fall anywhere
WORD_BLURS = (0.1, 1.5)  # log odds by which a judge that goes by words may see likeness otherwise
PRIOR_DOUBTS, FITTING_ROUNDS = 10, 200
LEAST_CHANCE = 0.001


class Score(NamedTuple):
    """The tests that the judge got right and was asked, with the answer offered and with it withheld."""

    found: int
    offered: int
    declined: int
    withheld: int

    @classmethod
    def of(cls, tests: Sequence[Reply]) -> "Score":
        offered, withheld = (
            [choice == question.right for question, choice in tests if (question.right == NONE) == kind]
            for kind in (False, True)
        )
        return cls(sum(offered), len(offered), sum(withheld), len(withheld))

    @property
    def is_measured(self) -> bool:
        return min(self.offered, self.withheld) >= FEWEST_TESTS

    @property
    def skill(self) -> float:
        """A low estimate of Youden's J, the sum of the two rates less 1.

        It is 0 for chance, for a favourite position, for always saying "none", and for always naming the most alike.
        """
        if not self.is_measured:
            return 0.0
        counts = (self.found, self.offered), (self.declined, self.withheld)
        rates = [((right + 1) / (asked + 2), asked) for right, asked in counts]
        error = sqrt(sum(rate * (1 - rate) / asked for rate, asked in rates))
        return max(sum(rate for rate, _ in rates) - 1 - STANDARD_ERRORS * error, 0.0)


class Opinion(NamedTuple):
    """What an answer says of one pair of nodes that was shown."""

    ja: int
    en: int
    log_likelihood: float  # against the candidates that were not shown
    log_odds: float  # against all the pair's rivals together


def weigh(score: Score, doubts: Sequence[Reply]) -> tuple[float, list[Opinion]]:
    """The judge's weight, and its evidence."""
    usable = [reply for reply in doubts if reply.choice is not None]
    if not score.skill or not usable:
        return 0.0, []
    weight = min(EASE * score.skill, _knowing_share(usable, score.skill))
    return weight, [opinion for reply in usable for opinion in _opinions(reply, weight)]


def _knowing_share(doubts: Sequence[Reply], expected: float) -> float:
    """The share of the answers that fall as right answers would, fitted by EM against some ways of guessing.

    Right answers follow the aligner's probabilities. A judge that passes the tests and is lost on harder questions
    strays from them too often, and one that counts words names the favourite too often.
    """
    likelihoods = np.array([_likelihoods(reply) for reply in doubts])
    guesses = likelihoods.shape[1] - 1
    shares = prior = np.array([expected, *[(1 - expected) / guesses] * guesses])
    for _ in range(FITTING_ROUNDS):
        joint = likelihoods * shares
        counts = (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0)
        shares = (counts + PRIOR_DOUBTS * prior) / (len(doubts) + PRIOR_DOUBTS)
    return float(shares[0])


def _likelihoods(reply: Reply) -> list[float]:
    """Of the answer, if the judge knows, picks at random, says "none", names the likeliest, or goes by words."""
    (shortlist, shown, *_), choice = reply
    known = dict(zip(shortlist.en, shortlist.likeness, strict=True))
    likeness = np.array([*(known.get(en, -np.inf) for en in shown), -np.inf])
    chances, place = shortlist.chances(shown), _place(reply)
    by_words = (softmax(likeness / blur)[place] for blur in WORD_BLURS)
    return [chances[place], 1 / len(chances), choice == NONE, choice == shortlist.en[0], *by_words]


def _opinions(reply: Reply, weight: float) -> list[Opinion]:
    shortlist, shown, *_ = reply.question
    chances, place = shortlist.chances(shown), _place(reply)
    guessed = ECHO * chances[place] + (1 - ECHO) / len(chances)
    lift = weight / ((1 - weight) * guessed)
    likelihoods = np.log1p(lift * (np.arange(len(chances)) == place))
    odds = -np.log1p(lift * np.minimum(chances[place] / np.maximum(1 - chances, LEAST_CHANCE), 1))
    odds[place] = likelihoods[place]
    return [
        Opinion(shortlist.ja, *row)
        for row in zip(shown, (likelihoods - likelihoods[-1]).tolist(), odds.tolist(), strict=False)
    ]


def _place(reply: Reply) -> int:
    return (*reply.question.shown, NONE).index(reply.choice)
