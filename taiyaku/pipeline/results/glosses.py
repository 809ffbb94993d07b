"""Glosses of one side's texts, with the senses that translate chose and the terms that are in force."""

import sqlite3

from taiyaku.db import decisions, directory
from taiyaku.lexicon.glossing.words import LEAST_CONFIDENCE, Segmenter, Terms
from taiyaku.pipeline.collection import Side


def load_segmenter(db: sqlite3.Connection, side: Side) -> Segmenter:
    rejected = frozenset(each.subject() for each in decisions.read(db, "term") if each.verdict == "rejected")
    rows = directory.terms(db, side.lang, LEAST_CONFIDENCE)
    accepted = {key: translation for key, translation, _, is_accepted in rows if is_accepted}
    mined = {key: (translation, confidence) for key, translation, confidence, _ in rows}
    return Segmenter(side.corpus, side.translation, directory.senses(db, side.lang), Terms(accepted, mined, rejected))
