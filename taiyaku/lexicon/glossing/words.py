"""A text as a row of words and terms, each with the translation that it takes there."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.senses.candidates import GUESSED
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus, Pos
from taiyaku.lexicon.text.phrases import find_phrases, phrase_hashes
from taiyaku.spelling import english_key, japanese_key

UNSURE = (*GUESSED, "name", "copy")  # origins
# Of a mined term. Its rival is a mere guess, unless it is a phrase, whose words would do nearly as well.
LEAST_CONFIDENCE, LEAST_FOR_A_PHRASE = 0.6, 0.9
# A romanised name can be written in many ways. It stays in Latin letters unless the nearest texts use one of them.
LEAST_NEARBY_USE = 0.05
DEFINITION_WORDS = 5


class StoredSense(NamedTuple):
    id: int
    word: str
    key: str
    translation: str
    origin: str
    probability: float
    nearby_use: float = 0.0
    mined: float = 0.0  # the pair's confidence
    is_mined: bool = False  # whether nothing else speaks for it


class Segment(NamedTuple):
    """A token, or a run of them that is one term."""

    surface: str
    lemma: str
    pos: int
    reading: str
    spaced: bool  # whether a space comes before it
    translation: str  # empty if it has none
    others: tuple[str, ...] = ()  # its other translations, the usual first


class Segmenter:
    def __init__(
        self, corpus: Corpus, senses: Iterable[StoredSense], accepted: Mapping[str, str], rejected: Rejected
    ) -> None:
        """`accepted` has translations by the key of the side that is glossed."""
        self.corpus, self._accepted = corpus, accepted
        self._usable: dict[str, list[StoredSense]] = defaultdict(list)  # by key, the usual first
        for sense in sorted(senses, key=lambda sense: -sense.probability):
            is_unsure = sense.is_mined or (
                corpus.lang == "en" and sense.origin in UNSURE and sense.nearby_use < LEAST_NEARBY_USE
            )
            if not (is_unsure and sense.mined < LEAST_CONFIDENCE) and not (rejected and self._pair(sense) in rejected):
                self._usable[sense.key].append(sense)
        known = [*self._usable, *accepted]
        if corpus.lang == "ja":  # a key lacks some kana of the word
            known += (senses[0].word for senses in self._usable.values())
        self._phrase_starts, self._phrase_ends, _ = find_phrases(corpus, phrase_hashes(corpus.lang, known))
        self._pos = corpus.pos.tolist()

    def _pair(self, sense: StoredSense) -> tuple[str, str]:
        if self.corpus.lang == "ja":
            return sense.key, english_key(sense.translation)
        return japanese_key(sense.translation), sense.key

    def words(self, sentence: int, chosen: Container[int]) -> list[Segment]:
        """From the left, the longest term that has a translation is taken. `chosen` has its text's senses."""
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

    def _word(self, kinds: list[int], spaced: bool, chosen: Container[int]) -> Segment:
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

    def _translations(self, word: str, chosen: Container[int], least: float) -> list[str]:
        if word in self._accepted:
            return [self._accepted[word]]
        senses = [sense for sense in self._usable.get(word, ()) if not sense.is_mined or sense.mined >= least]
        # A dictionary also has definitions and exclamations, which do not fit into a sentence.
        senses.sort(
            key=lambda sense: (sense.origin == "dictionary" and _is_unfit(sense.translation), sense.id not in chosen)
        )
        return [sense.translation for sense in senses]


def _is_unfit(gloss: str) -> bool:
    return gloss.count(" ") >= DEFINITION_WORDS - 1 or gloss.endswith(("!", "?"))
