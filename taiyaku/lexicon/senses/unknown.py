"""Translations for Japanese words that the dictionary lacks, from their parts and their sound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from rapidfuzz.distance import Indel

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.senses.words import Word
from taiyaku.lexicon.sound.consonants import consonants
from taiyaku.lexicon.sound.romaji import romaji_key, romanise
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.spelling import japanese_key

LONGEST_COMPOUND = 40  # characters
SOUND_ALIKES = 2
LEAST_LIKENESS = 0.45

_KATAKANA = re.compile("[ァ-ヶー・]{3,}")


class Guesser:
    def __init__(self, dictionary: Dictionary, english: Iterable[str]) -> None:
        """`english` has the words of the English side."""
        self._dictionary = dictionary
        self._spellings = [text.lower() for text in english if text.isalpha()]

    def guesses(self, word: Word) -> Iterator[tuple[str, str, float]]:
        """Translation, origin and weight."""
        if word.loan:
            yield word.loan, "sound", 1
            return
        is_katakana = _KATAKANA.fullmatch(word.text) is not None
        romanised = romanise(word.reading)
        if len(sound := romaji_key(romanised)) > 3 and sound.isascii():
            if sound in self._by_romaji:
                yield self._by_romaji[sound], "sound", 0.4
            elif word.pos == Pos.NAME and not is_katakana:
                yield sound.capitalize(), "sound", 0.05
        if is_katakana:
            alikes = self._by_consonants.get(consonants(romanised), [])
            scored = sorted(((Indel.normalized_similarity(romanised, text), text) for text in alikes), reverse=True)
            yield from ((text, "sound", score**2) for score, text in scored[:SOUND_ALIKES] if score >= LEAST_LIKENESS)
        if word.pos != Pos.NAME or is_katakana:
            parts = self._split(word.text, shortest=3 if is_katakana else 1)
            if len(parts) > 1:
                yield " ".join(parts), "parts", 0.3

    def _split(self, text: str, shortest: int) -> list[str]:
        """The translations of the fewest dictionary words that spell `text`; nothing if none do."""
        if len(text) > LONGEST_COMPOUND:
            return []
        best: dict[int, list[str]] = {0: []}
        for end in range(shortest, len(text) + 1):
            for start in sorted(
                (start for start in best if start <= end - shortest), key=lambda start: len(best[start])
            ):
                glosses = self._dictionary.translations("ja", japanese_key(text[start:end]), 1)
                if glosses and glosses[0].origin != "name":
                    best[end] = [*best[start], glosses[0].text]
                    break
        return best.get(len(text), [])

    @cached_property
    def _by_romaji(self) -> dict[str, str]:
        return {romaji_key(text): text for text in reversed(self._spellings)}

    @cached_property
    def _by_consonants(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for text in self._spellings:
            groups[consonants(text)].append(text)
        return groups
