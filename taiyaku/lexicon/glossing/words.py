"""A text as a row of words and terms, each with the translation that it takes there."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.senses.candidates import GUESSED
from taiyaku.lexicon.senses.translation import TranslatedCorpus
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus, Pos
from taiyaku.lexicon.text.phrases import find_phrases, phrase_hashes
from taiyaku.spelling import english_key, japanese_key, key

# Origins of senses that a mined term wins over, and one that is too often wrong to show.
OUTRANKED, UNSHOWN = (*GUESSED, "name", "copy"), "cluster"
# Of a mined term. Its rival is a mere guess, unless it is a phrase, whose words would do nearly as well.
LEAST_CONFIDENCE, LEAST_FOR_A_PHRASE = 0.6, 0.9
# A romanised name can be written in many ways. It stays in Latin letters unless the nearest texts use one of them.
LEAST_NEARBY_USE = 0.05
DEFINITION_WORDS = 5

Sense = tuple[str, str, str, float, float]  # the word's key, the translation, its origin, probability and nearby use


class Segment(NamedTuple):
    """A token, or a run of them that is one term."""

    surface: str
    lemma: str
    pos: int
    reading: str
    spaced: bool  # whether a space comes before it
    translation: str  # empty if it has none
    others: tuple[str, ...] = ()  # its other translations, the usual first


class Terms(NamedTuple):
    """By the key of the side that is glossed."""

    accepted: Mapping[str, str]
    mined: Mapping[str, tuple[str, float]]  # with the confidence
    rejected: Rejected


class Segmenter:
    def __init__(self, corpus: Corpus, translation: TranslatedCorpus, senses: Iterable[Sense], terms: Terms) -> None:
        """`senses` are the translation's candidates in turn."""
        self.corpus, self._translation, self._terms = corpus, translation, terms
        self._senses = list(senses)
        self._usable: dict[str, list[int]] = defaultdict(list)  # by key, the usual first
        for number in sorted(range(len(self._senses)), key=lambda number: -self._senses[number][3]):
            word, text, origin, _, nearby = self._senses[number]
            is_homophone = corpus.lang == "en" and origin in OUTRANKED and nearby < LEAST_NEARBY_USE
            if (
                origin != UNSHOWN
                and not is_homophone
                and not (terms.rejected and self._pair(word, text) in terms.rejected)
            ):
                self._usable[word].append(number)
        known = [*self._usable, *terms.accepted, *terms.mined]
        if corpus.lang == "ja":  # a key lacks some kana of the word
            known += translation.words
        self._phrase_starts, self._phrase_ends, _ = find_phrases(corpus, phrase_hashes(corpus.lang, known))
        self._pos = corpus.pos.tolist()

    def _pair(self, word: str, translation: str) -> tuple[str, str]:
        return (word, key("en", translation)) if self.corpus.lang == "ja" else (key("ja", translation), word)

    def chosen(self, text: int) -> dict[str, int]:
        """The sense that each word has in a text."""
        choices = self._translation.choices[slice(*self._translation.counts.indptr[text : text + 2])]
        return {self._senses[number][0]: number for number in choices.tolist() if number >= 0}

    def words(self, sentence: int, chosen: Mapping[str, int]) -> list[Segment]:
        """From the left, the longest term that has a translation is taken."""
        first, end = self.corpus.sentence_starts[sentence : sentence + 2].tolist()
        kinds, spaced = self.corpus.tokens[first:end].tolist(), self.corpus.spaced[first:end].tolist()
        inside = slice(*np.searchsorted(self._phrase_starts, [first, end]))
        phrase_ends: dict[int, list[int]] = defaultdict(list)
        for start, stop in zip(self._phrase_starts[inside].tolist(), self._phrase_ends[inside].tolist(), strict=True):
            phrase_ends[start - first].insert(0, stop - first)
        words, start = [], 0
        while start < len(kinds):
            for stop in [*phrase_ends.get(start, ()), start + 1]:
                word = self._word(kinds[start:stop], spaced[start], chosen)
                if word.translation:
                    break
            words.append(word)
            start = stop
        return words

    def _word(self, kinds: list[int], spaced: bool, chosen: Mapping[str, int]) -> Segment:
        corpus, last = self.corpus, kinds[-1]
        surface, lemma, pos, keys = corpus.surface[last], corpus.lemma[last], self._pos[last], [corpus.key[last]]
        if len(kinds) == 1 and pos in GRAMMAR:
            return Segment(surface, lemma, pos, corpus.reading[last], spaced, "")
        if len(kinds) > 1:
            before = "".join(corpus.surface[kind] + " " * (corpus.lang == "en") for kind in kinds[:-1])
            surface, lemma = before + surface, before + lemma
            keys = [japanese_key(lemma) if corpus.lang == "ja" else english_key(surface)]
            pos = {Pos.LIGHT_VERB: Pos.VERB, Pos.SUFFIX: Pos.NOUN, Pos.FUNCTION: Pos.NOUN}.get(pos, pos)
        elif corpus.lang == "en":
            keys.append(english_key(lemma))
        is_phrase = len(kinds) > 1 and Pos.NAME not in (self._pos[kind] for kind in kinds)
        least = LEAST_FOR_A_PHRASE if is_phrase else LEAST_CONFIDENCE
        found = next(filter(None, (self._translations(each, chosen, least) for each in keys)), [""])
        return Segment(surface, lemma, pos, corpus.reading[last], spaced, found[0], tuple(found[1:]))

    def _translations(self, word: str, chosen: Mapping[str, int], least: float) -> list[str]:
        if word in self._terms.accepted:
            return [self._terms.accepted[word]]
        usable = self._usable.get(word, [])
        numbers = [chosen[word], *usable] if chosen.get(word) in usable else usable
        mined, confidence = self._terms.mined.get(word, ("", 0))
        if confidence >= least and (not numbers or self._senses[numbers[0]][2] in OUTRANKED):
            return [mined]
        senses = [self._senses[number] for number in numbers]
        # A dictionary also has definitions and exclamations, which do not fit into a sentence.
        return [
            sense[1] for sense in sorted(senses, key=lambda sense: sense[2] == "dictionary" and _is_unfit(sense[1]))
        ]


def _is_unfit(gloss: str) -> bool:
    return gloss.count(" ") >= DEFINITION_WORDS - 1 or gloss.endswith(("!", "?"))
