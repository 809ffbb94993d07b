import random

import numpy as np
import pytest
from scipy.special import logit

from taiyaku.directories.alignment.judge import questions
from taiyaku.directories.alignment.judge.questions import NONE, Reply, Shortlist
from taiyaku.directories.alignment.judge.weighing import Score, weigh
from taiyaku.directories.alignment.shape import Shape

PERFECT = Score(40, 40, 40, 40)
CANDIDATES, CHANCES = [1, 2, 3, 4], [0.5, 0.25, 0.1, 0.01]
(DOUBT,) = questions.doubts([Shortlist(1, CANDIDATES, CHANCES, [3, 8, 0, 0])], 0.9)


@pytest.mark.parametrize(
    "score", [Score(40, 40, 0, 40), Score(0, 40, 40, 40), Score(8, 40, 8, 40), Score(22, 40, 21, 40), Score(9, 9, 9, 9)]
)
def test_a_judge_that_shows_no_skill_has_no_say(score):
    assert weigh(score, [Reply(DOUBT, 2)]) == (0, [])


def test_passing_the_tests_is_not_enough():
    chance, answers = random.Random(0), [*CANDIDATES, NONE]
    ways = {
        "knows": chance.choices(answers, DOUBT.shortlist.chances(DOUBT.shown), k=300),
        "at random": chance.choices(answers, k=300),
        "the likeliest": [1] * 300,
        "the most alike": [2] * 300,
    }
    weights = {way: weigh(PERFECT, [Reply(DOUBT, choice) for choice in choices])[0] for way, choices in ways.items()}
    assert weights.pop("knows") > 0.7
    assert max(weights.values()) < 0.3


@pytest.mark.parametrize("choice", [1, 3, NONE])
def test_the_evidence_shown_is_the_change_in_log_odds(choice):
    opinions = weigh(PERFECT, [Reply(DOUBT, choice)])[1]
    weighted = np.array(CHANCES) * np.exp([opinion.log_likelihood for opinion in opinions])
    after = weighted / (weighted.sum() + 1 - sum(CHANCES))
    assert [opinion.log_odds for opinion in opinions] == pytest.approx(logit(after) - logit(CHANCES))
    assert [opinion.en for opinion in opinions if opinion.log_odds > 0] == [choice] * (choice != NONE)


def test_the_most_open_doubts_come_first():
    chances = [0.85, 0.1], [0.4, 0.4], [0.95, 0.01], [0.01, 0.01]
    shortlists = [Shortlist(ja, [1, 2], each, [0, 0]) for ja, each in enumerate(chances)]
    assert [question.shortlist.ja for question in questions.doubts(shortlists, 0.9)] == [1, 0, 3]


def test_a_withheld_answer_takes_its_ancestors_along():
    sure = Shortlist(1, [2, 1, 3, 4], [0.95, 0.02, 0, 0], [5, 1, 0, 0])
    ((offered, withheld),) = questions.tests([sure], 0.9, Shape(np.array([-1, 0, 1, 1, 0])))
    assert (offered.shown, offered.right) == ((2, 1, 3, 4), 2)
    assert (withheld.shown, withheld.right) == ((3, 4), NONE)
    assert not withheld.is_settled_by(offered.shown)
    assert not offered.is_settled_by(withheld.shown)
