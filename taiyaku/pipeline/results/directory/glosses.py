"""Glosses of one side's texts, with the senses that translate chose and the terms that are in force."""

import sqlite3
from functools import cached_property

from taiyaku.db import decisions, directory
from taiyaku.lexicon.glossing.texts import gloss_text
from taiyaku.lexicon.glossing.words import LEAST_CONFIDENCE, Segmenter, Terms
from taiyaku.pipeline.collection import Side


class Glosser:
    def __init__(self, db: sqlite3.Connection, lang: str) -> None:
        self._db, self._lang = db, lang

    def gloss(self, text: int, body: str = "") -> tuple[str, str]:
        """Of the title of a text of the corpus, and of as much of it as `body` has."""
        return gloss_text(self._segmenter, text, body)

    @cached_property
    def _segmenter(self) -> Segmenter:
        db, side = self._db, Side(self._db, self._lang)
        rejected = frozenset(each.subject() for each in decisions.read(db, "term") if each.verdict == "rejected")
        rows = directory.terms(db, side.lang, LEAST_CONFIDENCE)
        accepted = {key: translation for key, translation, _, is_accepted in rows if is_accepted}
        mined = {key: (translation, confidence) for key, translation, confidence, _ in rows}
        terms = Terms(accepted, mined, rejected)
        return Segmenter(side.corpus, side.translation, directory.senses(db, side.lang), terms)
