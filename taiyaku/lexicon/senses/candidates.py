"""The translations that each word may take, before any context is read."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary, Gloss
from taiyaku.lexicon.dictionary.entries import Rejected
from taiyaku.lexicon.senses.unknown import Guesser
from taiyaku.lexicon.senses.words import Word, WordList
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.spelling import english_key, japanese_key

MOST_GLOSSES = 48
# Translations that the other side never uses are kept only so that a word has something to show.
UNSEEN_NAMES = 2
UNSEEN_HEADWORDS = 2
NAME_TAGGED_BOOST = 3
OTHER_READING_WEIGHT = 0.25
# A rarer gloss adds more noise and work to a translated text than it is worth.
LEAST_PROBABILITY = 0.02
GUESSED = ("parts", "sound")
# How often a word's best guess of each kind is a translation at all, roughly.
TRUST = {"parts": 0.4, "sound": 0.6}


class Candidate(NamedTuple):
    text: str
    key: str
    origin: str
    number: int  # of the sense; synonyms share it
    weight: float


@dataclass
class Candidates:
    """Every word's candidates in one run, those of a word together and in order of sense."""

    starts: np.ndarray  # by word, with the end
    items: list[Candidate]
    target: np.ndarray  # the other language's word that the whole candidate is, or -1
    parts: sparse.csr_matrix  # candidates by the other language's words

    @cached_property
    def word(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def weight(self) -> np.ndarray:
        return np.array([item.weight for item in self.items], np.float64)

    @cached_property
    def number(self) -> np.ndarray:
        return np.array([item.number for item in self.items], np.int32)

    @cached_property
    def trust(self) -> np.ndarray:
        return np.array([TRUST.get(item.origin, 1) for item in self.items], np.float32)

    def heaviest(self) -> np.ndarray:
        """1 for each word's first candidate by the dictionary's order, and 0 for the others."""
        order, marks = np.lexsort((-self.weight, self.word)), np.zeros(len(self.items))
        marks[order[self.starts[:-1][np.diff(self.starts) > 0]]] = 1
        return marks

    def by_word(self, values: np.ndarray) -> sparse.csr_matrix:
        """A value for each candidate, as a matrix of words by candidates."""
        shape = (len(self.starts) - 1, len(self.items))
        return sparse.csr_matrix((values.astype(np.float32), np.arange(len(self.items)), self.starts), shape)

    def glosses(self, probability: np.ndarray, least: float = LEAST_PROBABILITY) -> sparse.csr_matrix:
        """Words by the other language's words, given each candidate's probability."""
        return self.by_word(np.where(probability >= least, probability, 0)) @ self.parts

    def shares(self, values: np.ndarray) -> np.ndarray:
        """`values`, scaled to sum to 1 over each word."""
        totals = np.bincount(self.word, values, len(self.starts) - 1)
        return values / np.maximum(totals, 1e-300)[self.word]


def list_candidates(
    vocabularies: dict[str, WordList], dictionary: Dictionary, rejected: Rejected
) -> dict[str, list[list[Candidate]]]:
    """By language, then by word."""
    japanese, english = vocabularies["ja"], vocabularies["en"]
    guesser = Guesser(dictionary, (word.text for word in english.words))
    guesser.expect(japanese.words)
    forward = [english_candidates(word, dictionary, english.numbers, guesser, rejected) for word in japanese.words]
    backward: dict[str, list[Candidate]] = defaultdict(list)
    for word, candidates in zip(japanese.words, forward, strict=True):
        for candidate in candidates:
            if candidate.key in english.numbers:
                backward[candidate.key].append(Candidate(word.text, word.key, candidate.origin, 0, candidate.weight))
    for word in english.words:
        found = backward[word.key]
        if len(found) < UNSEEN_HEADWORDS:
            found += map(as_candidate, dictionary.headwords(word.key, UNSEEN_HEADWORDS))
        backward[word.key] = japanese_candidates(word, found, rejected)
    return {"ja": forward, "en": [backward[word.key] for word in english.words]}


def english_candidates(
    word: Word, dictionary: Dictionary, english: Container[str], guesser: Guesser, rejected: Rejected
) -> list[Candidate]:
    """Of a Japanese word. `english` has the keys of the English side's words."""
    return _tidy(c for c in _into_english(word, dictionary, english, guesser) if (word.key, c.key) not in rejected)


def japanese_candidates(word: Word, found: Iterable[Candidate], rejected: Rejected) -> list[Candidate]:
    """Of an English word. The dictionary has no senses in this direction, so each translation counts as one."""
    usual_first = sorted((c for c in found if (c.key, word.key) not in rejected), key=lambda c: -c.weight)
    return _tidy(Candidate(*c[:3], place, c.weight) for place, c in enumerate(usual_first, 1))


def as_candidate(gloss: Gloss, scale: float = 1) -> Candidate:
    return Candidate(gloss.text, gloss.key, gloss.origin, gloss.sense, gloss.weight * scale)


def _into_english(word: Word, dictionary: Dictionary, english: Container[str], guesser: Guesser) -> list[Candidate]:
    glosses = dictionary.translations("ja", word.key, MOST_GLOSSES)
    if word.pos in (Pos.LATIN, Pos.NUMBER) and word.text.isascii() and not any(g.origin == "glossary" for g in glosses):
        return [Candidate(word.text, english_key(word.text), "copy", 1, 1)]
    if all(gloss.origin == "name" for gloss in glosses) and (standard := japanese_key(word.standard)) != word.key:
        glosses = glosses + [gloss for gloss in dictionary.translations("ja", standard) if gloss.origin != "name"]
    found, unseen_names = [], 0
    for gloss in sorted(glosses, key=lambda gloss: gloss.reading != word.reading):
        is_name = gloss.origin == "name"
        if is_name and gloss.key not in english:
            unseen_names += 1
            if unseen_names > UNSEEN_NAMES or (word.pos != Pos.NAME and glosses[0].origin != "name"):
                continue
        scale = 1 if gloss.reading in (word.reading, "") else OTHER_READING_WEIGHT
        found.append(as_candidate(gloss, scale * (NAME_TAGGED_BOOST if is_name and word.pos == Pos.NAME else 1)))
    if all(candidate.origin == "name" for candidate in found):
        last = max((candidate.number for candidate in found), default=0)
        for place, (text, origin, weight) in enumerate(guesser.guesses(word), last + 1):
            found.append(Candidate(text, english_key(text), origin, place, weight))
    return found


def _tidy(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The heaviest candidates, one for each key, in order of sense. A glossary's leave room for no others."""
    heaviest: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda c: (c.origin != "glossary", -c.weight)):
        heaviest.setdefault(candidate.key, candidate)
    kept = [c for c in heaviest.values() if c.origin == "glossary"] or list(heaviest.values())[:MOST_GLOSSES]
    return sorted(kept, key=lambda candidate: candidate.number)


def link_candidates(by_word: list[list[Candidate]], other: Mapping[str, int]) -> Candidates:
    """Tie each candidate to the words of the other language that it is made of. `other` numbers their keys."""
    items = [candidate for candidates in by_word for candidate in candidates]
    target = np.array([other.get(item.key, -1) for item in items], np.int32)
    whole = np.flatnonzero(target >= 0)
    rows, columns, weights = whole.tolist(), target[whole].tolist(), [1.0] * len(whole)
    for row, item in enumerate(items):
        if " " in item.key:
            parts = [other[part] for part in item.key.split() if part in other]
            rows += [row] * len(parts)
            columns += parts
            weights += [1 / max(len(parts), 2) ** 0.5] * len(parts)
    matrix = sparse.csr_matrix((weights, (rows, columns)), (len(items), len(other)), np.float32)
    return Candidates(np.cumsum([0, *map(len, by_word)]), items, target, matrix)
