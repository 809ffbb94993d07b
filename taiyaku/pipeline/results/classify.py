"""Placing new text in either tree, with the classifiers that the align stage stored."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from taiyaku import __version__
from taiyaku.conventions import CONFIDENT, OTHER, check_languages
from taiyaku.db import alignment, decisions, placements, runs, translation
from taiyaku.db.arrays import load_record
from taiyaku.directories.alignment.space import Wording
from taiyaku.directories.merging import placing
from taiyaku.directories.merging.bridge import Bridge
from taiyaku.directories.merging.destination import Vectors, vectorise
from taiyaku.directories.merging.reasons import likeliest_homes, telling_words
from taiyaku.directories.sources.languages import japanese_or_english
from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.senses.new_texts import KnownWords, NewTexts, Translator
from taiyaku.numeric.vectors import grouping
from taiyaku.pipeline.classifiers import links_from, load_model
from taiyaku.pipeline.dictionaries import reviewed_dictionary
from taiyaku.pipeline.results.items import Item, Placement
from taiyaku.pipeline.stages import plan

NOWHERE = 0.5  # the probability from which that is the answer


class _Source(NamedTuple):
    """One language's translator, the links from its tree, and its calibration."""

    translator: Translator
    bridge: Bridge
    calibration: placing.Calibration


def state(db: sqlite3.Connection) -> str:
    """Changes with a crawl, a run, or a decision that bears on classifying."""
    made = [(run.fingerprint, run.finished_at) for run in runs.read(db).values()]
    return plan.digest(made, decisions.read(db, "category"), decisions.read(db, "term"))


class Classifiers:
    """Slow to load and quick to ask. They hold for as long as the database's `state` stays the same."""

    def __init__(self, db: sqlite3.Connection) -> None:
        plan.require_earlier(db, "extract", asker="classify")
        if runs.read(db)["align"].version != __version__:
            raise TaiyakuError("the classifiers are those of another version of taiyaku: run `taiyaku run` first")
        self._models = {lang: load_model(db, lang) for lang in OTHER}
        self._trees = {lang: model.destination() for lang, model in self._models.items()}
        self._words = {lang: load_record(db, f"{lang}.translation", KnownWords) for lang in OTHER}
        self._sources: dict[str, _Source] = {}

    def _source(self, db: sqlite3.Connection, lang: str) -> _Source:
        if lang not in self._sources:
            dictionary = reviewed_dictionary(db, plan.last_settings(db))
            dimensions = self._models[lang].space.vectors.shape[1]
            links = links_from(lang, placements.links_in_force(db), *(each.catalogue for each in self._models.values()))
            self._sources[lang] = _Source(
                Translator(lang, self._words, translation.mined_terms(db, lang), *dictionary, dimensions),
                Bridge.of(links, self._trees[lang].shape, self._trees[OTHER[lang]]),
                load_record(db, f"{lang}.calibration", placing.Calibration),
            )
        return self._sources[lang]

    def classify(
        self, db: sqlite3.Connection, items: Sequence[Item], into: str | None, lang: str | None, every: bool
    ) -> Iterator[Placement]:
        """Each item's best place or, with `every`, its best few. `into` is the other language's tree by default."""
        check_languages(into, lang)
        langs = [item.lang or lang or japanese_or_english(f"{item.title} {item.text}") for item in items]
        answers = {}
        for source in dict.fromkeys(langs):
            own = [item for item, each in zip(items, langs, strict=True) if each == source]
            answers[source] = iter(self._answer(db, own, source, into or OTHER[source], placing.KEPT if every else 1))
        for source in langs:
            yield from next(answers[source])

    def _vectors(self, lang: str, texts: NewTexts) -> Vectors:
        space = self._models[lang].space
        known = grouping(texts.known, len(self._words[lang].keys)).T.tocsr()
        words = space.words(Wording(texts.counts @ known, texts.counts @ texts.glosses))
        return vectorise(words, space.over(texts.known, texts.new_vectors), texts.counts, texts.title_counts)

    def _answer(
        self, db: sqlite3.Connection, items: list[Item], lang: str, into: str, count: int
    ) -> list[list[Placement]]:
        translator, bridge, calibration = self._source(db, lang)
        written = [(item.title, item.text) if item.title else (item.text, "") for item in items]
        texts = translator.read(written, partial(translation.revised_senses, db, lang))
        trees = self._trees[lang], self._trees[OTHER[lang]]
        found = placing.classify(self._vectors(lang, texts), *trees, bridge, calibration, into == lang, count)
        category = cache(lambda lang, node: placements.category(db, int(self._models[lang].catalogue.node_ids[node])))

        reasons = [[each] if each else [] for each in self._word_reasons(texts, found.places, lang, into)]
        for reason, document in zip(reasons, self._like(found.places, into), strict=True):
            if document:
                reason.append(f"like: {alignment.document_title(db, document)}")
        homes = likeliest_homes(found, bridge, trees[1]).tolist() if into != lang else []
        for reason, home in zip(reasons, homes, strict=False):
            if home:
                reason.append(f"linked from: {category(lang, home)[1]}")

        answers: list[list[Placement]] = [[] for _ in items]
        for text, node, confidence, reason in zip(*(each.tolist() for each in found.places[:3]), reasons, strict=True):
            path, _, external_id = category(into, node)
            status = "confident" if confidence >= CONFIDENT else "doubtful"
            answers[text].append(Placement(items[text].id, path, external_id, confidence, status, "; ".join(reason)))
        for item, answer, nowhere in zip(items, answers, found.nowhere.tolist(), strict=True):
            if nowhere > NOWHERE or not answer:
                answer.insert(0, Placement(item.id, None, None, nowhere, "nowhere", "no category is enough like it"))
        return [answer[:count] for answer in answers]

    def _like(self, places: placing.Places, into: str) -> Iterable[int]:
        """The document with the nearest title, or 0."""
        return np.append(self._models[into].catalogue.title_ids, 0)[places.title].tolist()

    def _word_reasons(self, texts: NewTexts, places: placing.Places, lang: str, into: str) -> list[str]:
        words, names = self._words[into], texts.words
        meanings = texts.glosses if into != lang else grouping(texts.known, len(words.keys)).T.tocsr()
        space, profiles = self._models[into].space, self._models[into].classifier.words
        found: list[list[str]] = [[] for _ in places.texts]
        for place, word, match in zip(*telling_words(texts.counts, meanings, places, profiles, space), strict=True):
            same = names[word].casefold() == words.words[match].casefold()
            found[place].append(names[word] if same else f"{names[word]} = {words.words[match]}")
        return [f"words: {', '.join(each)}" if each else "" for each in found]
