"""Translating texts that are not in the collection. Its words keep their usual senses, and others are looked up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.conventions import OTHER
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.senses import candidates
from taiyaku.lexicon.senses.candidates import Candidate
from taiyaku.lexicon.senses.unknown import Guesser
from taiyaku.lexicon.senses.words import Word, find_words, term_hashes
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.word_vectors import gloss_vectors, word_vectors
from taiyaku.lexicon.titles.pieces import weigh_senses
from taiyaku.numeric.vectors import grouping
from taiyaku.spelling import key

HEADWORDS = 6  # of an English word
# For those of some keys whose words extract revised: the key, a translation, its origin, number and probability.
RevisedSenses = Callable[[Iterable[str]], Iterable[tuple[str, str, str, int, float]]]


@dataclass
class KnownWords:
    """One language's words in the collection: these fields of its `Translation`."""

    words: list[str]
    keys: list[str]
    glosses: sparse.csr_matrix

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}


class NewTexts(NamedTuple):
    """Texts over a vocabulary of their own."""

    words: list[str]
    counts: sparse.csr_array  # texts by words
    title_counts: sparse.csr_array
    glosses: sparse.csr_array  # words by the other language's words in the collection
    known: np.ndarray  # each word's number in the collection, or -1
    new_vectors: np.ndarray  # of the words that it lacks


class Translator:
    def __init__(
        self,
        lang: str,
        words: Mapping[str, KnownWords],
        mined: Iterable[tuple[str, str]],
        dictionary: Dictionary,
        rejected: Rejected,
        dimensions: int,
    ) -> None:
        """`words` are by language. `mined` has the text and key of each term that the collection has added."""
        self._lang, self._own, self._other, self._dimensions = lang, words[lang], words[OTHER[lang]], dimensions
        self._dictionary, self._rejected = dictionary, rejected
        terms = {term[1]: Word(*term) for term in mined}
        self._mined = terms, term_hashes(lang, terms)

    def read(self, texts: Sequence[tuple[str, str]], revised_senses: RevisedSenses) -> NewTexts:
        """`texts` are (title, body)."""
        vocabulary, counts, title_counts = find_words(analyse(self._lang, texts), self._dictionary, self._mined)
        known = np.array([self._own.numbers.get(word.key, -1) for word in vocabulary.words], np.int64)
        listed = self._revised(revised_senses(vocabulary.numbers))
        new = [word for word, number in zip(vocabulary.words, known, strict=True) if number < 0]
        listed |= {word.key: self._candidates(word) for word in new if word.key not in listed}
        linked = candidates.link_candidates(list(listed.values()), self._other.numbers)
        looked_up = np.array([vocabulary.numbers[word_key] for word_key in listed], np.int64)
        unchanged = known.copy()
        unchanged[looked_up] = -1
        glosses = grouping(unchanged, len(self._own.keys)).T @ self._own.glosses
        glosses += grouping(looked_up, len(known)) @ linked.glosses(linked.shares(linked.weight))
        counts, title_counts, glosses = map(sparse.csr_array, (counts, title_counts, glosses))
        words = [word.text for word in vocabulary.words]
        return NewTexts(
            words, counts, title_counts, glosses, known, self._vectors(new, [listed[word.key] for word in new])
        )

    def _revised(self, senses: Iterable[tuple[str, str, str, int, float]]) -> dict[str, list[Candidate]]:
        """With the decisions that were made since the last run."""
        listed: dict[str, list[Candidate]] = {}
        for word_key, text, origin, number, probability in senses:
            pair = word_key, key(OTHER[self._lang], text)
            if (pair if self._lang == "ja" else pair[::-1]) not in self._rejected:
                listed.setdefault(word_key, []).append(Candidate(text, pair[1], origin, number, probability))
        return {word_key: self._ruled(word_key) or found for word_key, found in listed.items()}

    def _ruled(self, word_key: str) -> list[Candidate]:
        glosses = self._dictionary.translations(self._lang, word_key, 1)
        return [candidates.as_candidate(gloss) for gloss in glosses if gloss.origin == "glossary"]

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self._dictionary, self._other.words)

    def _candidates(self, word: Word) -> list[Candidate]:
        if self._lang == "ja":
            english = self._other.numbers
            return candidates.english_candidates(word, self._dictionary, english, self._guesser, self._rejected)
        found = map(candidates.as_candidate, self._dictionary.headwords(word.key, HEADWORDS))
        return candidates.japanese_candidates(word, found, self._rejected)

    def _vectors(self, words: list[Word], listed: list[list[Candidate]]) -> np.ndarray:
        if not words:
            return np.zeros((0, self._dimensions), np.float32)
        if self._lang == "en":
            return word_vectors([word.text for word in words], self._dimensions)
        pairs = zip(words, listed, strict=True)
        senses = weigh_senses((word.key, c.text, c.origin, 0, c.weight) for word, found in pairs for c in found)
        return gloss_vectors([senses.get(word.key, ()) for word in words], self._dimensions)
