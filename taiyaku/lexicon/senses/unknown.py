"""Translations for Japanese words that the dictionary lacks, from their parts and their sound."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.senses.words import Word
from taiyaku.lexicon.sound.knowledge import load_loans
from taiyaku.lexicon.sound.romaji import romaji_key, romanise
from taiyaku.lexicon.sound.search import LENIENT, Sounds
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.numeric.ragged import code_points
from taiyaku.spelling import japanese_key

LONGEST_COMPOUND = 40  # characters
SOUND_ALIKES = 2
LEAST_CHANCE = 0.12  # of a spelling, for each character. Under it, ゲンジボタル sounds like "general"
SHORTEST_ROMAJI = 4
# The weight of each kind of guess. That of a loanword is its probability a character.
ROMANISED, UNSEEN_NAME, BY_PARTS = 0.4, 0.05, 0.3

_KATAKANA = re.compile("[ァ-ヶー・]{3,}")


class Guesser:
    def __init__(self, dictionary: Dictionary, english: Iterable[str]) -> None:
        """`english` has the words of the English side."""
        self._dictionary = dictionary
        self._spellings = [text.lower() for text in english if text.isalpha()]
        self._alike: dict[str, dict[int, float]] = {}  # by katakana, the chance of each of the spellings

    def guesses(self, word: Word) -> Iterator[tuple[str, str, float]]:
        """Translation, origin and weight."""
        if word.loan:
            yield word.loan, "sound", 1
            return
        is_katakana = _KATAKANA.fullmatch(word.text) is not None
        if len(sound := romaji_key(romanise(word.reading))) >= SHORTEST_ROMAJI and sound.isascii():
            if sound in self._by_romaji:
                yield self._by_romaji[sound], "sound", ROMANISED
            elif word.pos == Pos.NAME and not is_katakana:
                yield sound.capitalize(), "sound", UNSEEN_NAME
        if is_katakana:
            yield from self._sound_alikes(word.key)
        if word.pos != Pos.NAME or is_katakana:
            parts = self._split(word.text, shortest=3 if is_katakana else 1)
            if len(parts) > 1:
                yield " ".join(parts), "parts", BY_PARTS

    def expect(self, words: Iterable[Word]) -> None:
        """Sound out together those that are likely to be asked about, which is quicker than one at a time."""
        keys = [word.key for word in words if not word.loan and _KATAKANA.fullmatch(word.text)]
        self._sound_out([key for key in keys if not self._dictionary.has("ja", key)])

    def _sound_alikes(self, katakana: str) -> Iterator[tuple[str, str, float]]:
        if katakana not in self._alike:
            self._sound_out([katakana])
        best = Counter(self._alike[katakana]).most_common(SOUND_ALIKES)
        return ((self._spellings[word], "sound", chance) for word, chance in best)

    def _sound_out(self, katakana: list[str]) -> None:
        if not katakana:
            return
        keys, words, firsts, ends, chances = self._loanwords.find(spelled := code_points(katakana))
        whole = (ends - firsts == np.diff(spelled[0])[keys]) & (chances >= LEAST_CHANCE)
        self._alike |= {key: {} for key in katakana}
        # A word that several rules reach keeps its best chance.
        for chance, word, key in sorted(zip(*(each[whole].tolist() for each in (chances, words, keys)), strict=True)):
            self._alike[katakana[key]][word] = chance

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
    def _loanwords(self) -> Sounds:
        numbered = ((text, number) for number, text in enumerate(self._spellings))
        return Sounds(numbered, load_loans(self._dictionary), {}, romaji=False, leniency=LENIENT)
