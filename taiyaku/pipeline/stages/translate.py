"""The translate stage: from documents to words, their senses, and each occurrence's translation."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from taiyaku.conventions import LANGUAGES
from taiyaku.db import texts
from taiyaku.db import translation as tables
from taiyaku.db.arrays import save_record
from taiyaku.files.account import Account
from taiyaku.lexicon.senses.translation import CategorisedTexts, Translated, translate
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import reviewed_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.outcome import Outcome
from taiyaku.pipeline.stages.sense_rows import document_choices
from taiyaku.progress import track


def compute(db: sqlite3.Connection, settings: Settings, mined: Sequence[tuple[str, str, str]] = ()) -> Outcome:
    """`mined` holds the term, reading and translation of pairs from an earlier round."""
    dictionary, rejected = reviewed_dictionary(db, settings, mined, account := Account())

    trees, sources = {lang: Side(db, lang).tree for lang in LANGUAGES}, {}
    for lang, tree in trees.items():
        total = len(tree) + len(tree.document_ids)
        corpus = analyse(lang, track(texts.texts(db, lang), f"analysing {LANGUAGES[lang]}", total, "texts"))
        sources[lang] = CategorisedTexts(corpus, tree.text_category, tree.parent)
    translated = translate(sources, dictionary, rejected, settings.senses)

    def save(db: sqlite3.Connection) -> None:
        tables.clear(db)
        first_word = first_sense = 1
        for lang, side in translated.items():
            save_record(db, f"{lang}.corpus", sources[lang].corpus)
            save_record(db, f"{lang}.translation", side.translation)
            save_record(db, f"{lang}.neighbourhood", side.neighbourhood)
            _save_words(db, side, first_word, first_sense)
            sense_ids = np.where(side.choices >= 0, side.choices + np.int32(first_sense), np.int32(-1))
            choices = document_choices(trees[lang], side.translation.counts.indptr, sense_ids, side.confidence)
            tables.insert(db, "document_senses", choices)
            first_word += len(side.vocabulary)
            first_sense += len(side.candidates.items)

    summary: dict[str, object] = {}
    for lang, side in translated.items():
        frequency, known = np.array(side.vocabulary.frequency), np.diff(side.candidates.starts) > 0
        summary[f"{LANGUAGES[lang]} words"] = len(frequency)
        summary[f"share of {LANGUAGES[lang]} translated"] = round(
            float(frequency[known].sum() / max(frequency.sum(), 1)), 3
        )
    return Outcome(save, summary, account.lines())


def _save_words(db: sqlite3.Connection, side: Translated, first_word: int, first_sense: int) -> None:
    vocabulary, candidates = side.vocabulary, side.candidates
    words = enumerate(zip(vocabulary.words, vocabulary.frequency, strict=True), first_word)
    tables.insert(db, "words", ((i, vocabulary.lang, w.text, w.key, w.reading, count) for i, (w, count) in words))
    tables.insert(db, "word_forms", ((form, first_word + word) for word, form in sorted(vocabulary.forms)))
    figures = (column.round(3).tolist() for column in side.evidence)
    senses = enumerate(
        zip(candidates.items, (candidates.word + first_word).tolist(), *figures, strict=True), first_sense
    )
    rows = ((i, word, c.text, c.origin, c.number, *evidence) for i, (c, word, *evidence) in senses)
    tables.insert(db, "senses", rows)
