"""Consulting the judge: test it on sure links, ask it about doubtful ones up to the cap, and report."""

from collections import Counter
from collections.abc import Sequence

from taiyaku.conventions import CONFIDENT
from taiyaku.directories.alignment.judge import questions
from taiyaku.directories.alignment.judge.questions import Question, Reply, Shortlist
from taiyaku.directories.alignment.judge.server import NoReply, Server, UnfitQuestion
from taiyaku.directories.alignment.judge.weighing import FEWEST_TESTS, Opinion, Score, weigh
from taiyaku.directories.alignment.shape import Shape
from taiyaku.pipeline.stages.judge_answers import Answers
from taiyaku.pipeline.stages.plan import Sitting
from taiyaku.progress import log, track

TESTED_LINKS = 40  # each takes two requests
MOST_FAILURES_IN_A_ROW = 3  # each after the client's own retries


class Judge:
    """Without a server it has only the stored answers."""

    def __init__(self, answers: Answers, server: Server | None, english: Shape, cap: int, sitting: Sitting) -> None:
        self._answers, self._server, self._english, self._cap = answers, server, english, cap
        self._number, self._requests = sitting
        self._failures, self._failures_in_a_row = Counter[str](), 0
        self.notes: list[str] = []
        self.summary: dict[str, object] = {}

    def consult(self, shortlists: list[Shortlist]) -> list[Opinion]:
        doubts, tests = questions.doubts(shortlists, CONFIDENT), self._choose_tests(shortlists)
        if not doubts:
            self.notes.append("the judge was not asked: no category is in doubt")
            tests = []
        elif len(tests) < 2 * FEWEST_TESTS:
            self.notes.append(
                f"the judge was not asked: testing it takes {FEWEST_TESTS} sure links, and there are {len(tests) // 2}."
                " Decisions and --anchors count"
            )
            doubts = tests = []
        self._announce(tests, doubts)
        score = Score.of(self._ask(tests, "testing the judge"))
        if tests and not score.skill and not self._unanswered(tests):
            doubts = []
        replies = self._ask(doubts, "asking the judge") if score.skill else []
        weight, opinions = weigh(score, replies)
        self._report(score, weight, replies, len(self._unanswered(tests + doubts)))
        return opinions

    def _choose_tests(self, shortlists: list[Shortlist]) -> list[Question]:
        """Those that are paid for stay, while their links are sure."""
        pairs = questions.tests(shortlists, CONFIDENT, self._english)
        pairs.sort(key=lambda pair: len(self._unanswered(pair)))
        return [question for pair in pairs[:TESTED_LINKS] for question in pair]

    def _unanswered(self, asked: Sequence[Question]) -> list[Question]:
        return [question for question in asked if not self._answers.recall(question)]

    def _announce(self, tests: list[Question], doubts: list[Question]) -> None:
        if not self._server or not tests:
            return
        new_tests, new_doubts = len(self._unanswered(tests)), len(self._unanswered(doubts))
        left = max(self._cap - self._requests, 0)
        log.info(
            "judge: up to %s requests to %s. Unanswered: %s tests on sure links, %s doubtful categories. The cap is %s",
            f"{min(new_tests + new_doubts, left):,}",
            self._server.host,
            new_tests,
            f"{new_doubts:,}",
            f"{self._cap:,}",
        )

    def _ask(self, asked: list[Question], label: str) -> list[Reply]:
        for question in track(self._unanswered(asked)[: max(self._cap - self._requests, 0)], label, unit="requests"):
            if not self._server or self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                break
            self._requests += 1
            try:
                self._answers.fetch(question, self._server)
                self._failures_in_a_row = 0
            except NoReply as failure:
                self._failures[str(failure)] += 1
                self._failures_in_a_row += not isinstance(failure, UnfitQuestion)
        return [reply for reply in map(self._answers.recall, asked) if reply]

    def _report(self, score: Score, weight: float, replies: list[Reply], unanswered: int) -> None:
        unusable = sum(reply.choice is None for reply in replies)
        self.summary = {
            "judged": len(replies) - unusable,
            "judge_weight": round(weight, 2),
            "judge": {"sitting": self._number, "requests": self._requests, "unanswered": unanswered} | score._asdict(),
        }
        if score.offered or score.withheld:
            verdict = "" if score.skill else "; that earns it no say" if score.is_measured else "; too few to weigh it"
            self.notes.append(
                f"the judge found {score.found} of {score.offered} sure links, and said none for {score.declined} of "
                f"{score.withheld} whose answer was withheld{verdict}"
            )
        if unusable:
            self.notes.append(
                f"{unusable:,} of the judge's answers were neither a candidate nor none, and were ignored"
            )
        self.notes += [f"{count:,} of the requests failed: the judge {what}" for what, count in self._failures.items()]
        if unanswered:
            self.notes.append(f"{unanswered:,} questions for the judge are unanswered: a run with --judge URL goes on")
