"""What to ask a judge: the doubtful categories, and tests whose answers are known."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.shape import Shape

SHOWN = 6  # candidates in one question
NONE = 0  # the answer "none of these". It is the English root, which stands for nothing
PLAUSIBLE = 0.1  # an earlier answer serves if the judge saw every candidate that is now this probable


class Shortlist(NamedTuple):
    """A Japanese node's candidates, the likeliest first."""

    ja: int
    en: list[int]
    probability: list[float]
    likeness: list[float]  # log odds by content alone

    def chances(self, shown: tuple[int, ...]) -> np.ndarray:
        """The probability that each of `shown` is right, and last, that none is."""
        known = dict(zip(self.en, self.probability, strict=True))
        found = [known.get(en, 0.0) for en in shown]
        return np.array([*found, max(1 - sum(found), 0)])


class Question(NamedTuple):
    shortlist: Shortlist
    shown: tuple[int, ...]
    needed: frozenset[int]  # what another wording of the question must show too
    barred: frozenset[int] = frozenset()  # and what it must not
    right: int | None = None  # a test's answer

    def is_settled_by(self, shown: tuple[int, ...]) -> bool:
        """A decision elsewhere shifts the tail of many shortlists, which is no reason to ask again."""
        return self.needed.issubset(shown) and self.barred.isdisjoint(shown)


class Reply(NamedTuple):
    question: Question
    choice: int | None  # a node that was shown, or NONE; None if the answer was neither


def doubts(shortlists: list[Shortlist], sure: float) -> list[Question]:
    """First those whose answer is hardest to foresee, by Gini's impurity, 1 - Σp²."""
    questions = []
    for each in shortlists:
        if each.probability[0] < sure:
            shown = tuple(each.en[:SHOWN])
            plausible = (en for en, chance in zip(shown, each.probability, strict=False) if chance >= PLAUSIBLE)
            questions.append(Question(each, shown, frozenset([shown[0], *plausible])))
    return sorted(questions, key=lambda question: np.square(question.shortlist.chances(question.shown)).sum())


def tests(shortlists: list[Shortlist], sure: float, english: Shape) -> list[tuple[Question, Question]]:
    """Each sure link twice: with its answer among look-alikes, and with the look-alikes alone.

    Those that stand out least by their words come first, since they are the most like doubts.
    """
    pairs = []
    for each in shortlists:
        if each.probability[0] >= sure:
            right = each.en[0]
            # Without the right answer, its ancestor would be right.
            covers = frozenset(_with_ancestors(right, english))
            decoys = {en: likeness for en, likeness in zip(each.en, each.likeness, strict=True) if en not in covers}
            if decoys:
                offered = Question(each, tuple(each.en[:SHOWN]), frozenset([right]), right=right)
                withheld = Question(each, tuple(decoys)[:SHOWN], frozenset(), covers, NONE)
                pairs.append((each.likeness[0] - max(decoys.values()), (offered, withheld)))
    return [pair for _, pair in sorted(pairs, key=lambda entry: entry[0])]


def _with_ancestors(node: int, shape: Shape) -> Iterator[int]:
    while node > 0:
        yield node
        node = int(shape.parent[node])
