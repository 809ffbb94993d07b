"""A judge's answers to questions about nodes: from the database where it has them, and else from the server."""

import sqlite3
from collections.abc import Sequence
from functools import cache

from taiyaku.db import judge as stored
from taiyaku.directories.alignment.judge.prompt import Card, Prompt, make_card, make_prompt
from taiyaku.directories.alignment.judge.questions import NONE, Question, Reply
from taiyaku.directories.alignment.judge.server import Server
from taiyaku.directories.alignment.shape import Outline
from taiyaku.directories.tree import Tree

JA, EN = 0, 1


class Answers:
    def __init__(self, db: sqlite3.Connection, model: str, trees: Sequence[Tree], outlines: Sequence[Outline]) -> None:
        self._db, self._model, self._trees, self._outlines = db, model, trees, outlines
        self._stored = stored.read_answers(db, model)
        self._en_nodes = dict(zip(trees[EN].paths, outlines[EN].node_of_row.tolist(), strict=True))
        self._card = cache(self._read_card)

    def recall(self, question: Question) -> Reply | None:
        """An earlier answer that settles the question, if all that the judge saw then still reads the same."""
        for answer in self._stored.get(self._path(JA, question.shortlist.ja), ()):
            if all(path in self._en_nodes for path in answer.shown):
                asked = question._replace(shown=tuple(self._en_nodes[path] for path in answer.shown))
                if question.is_settled_by(asked.shown) and self._prompt(asked).digest == answer.question:
                    return Reply(asked, None if answer.choice is None else self._en_nodes.get(answer.choice, NONE))
        return None

    def fetch(self, question: Question, server: Server) -> None:
        """The answer is stored at once, so that it outlives a run that is killed."""
        prompt, ja = self._prompt(question), self._path(JA, question.shortlist.ja)
        label = server.ask(prompt)
        answer = stored.StoredAnswer(prompt.digest, list(prompt.paths.values()), label and prompt.paths.get(label, ""))
        stored.save_answer(self._db, self._model, ja, answer)
        self._stored.setdefault(ja, []).append(answer)

    def _prompt(self, question: Question) -> Prompt:
        candidates = {self._path(EN, en): self._card(EN, en) for en in question.shown}
        return make_prompt(self._card(JA, question.shortlist.ja), candidates)

    def _path(self, side: int, node: int) -> str:
        return self._trees[side].paths[self._outlines[side].row_of_node[node]]

    def _read_card(self, side: int, node: int) -> Card:
        category_id = int(self._trees[side].ids[self._outlines[side].row_of_node[node]])
        return make_card(self._path(side, node), *stored.category_texts(self._db, category_id))
