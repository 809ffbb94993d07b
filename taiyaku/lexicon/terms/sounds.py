"""The English words that a Japanese term, or a stretch of it, sounds like."""

from functools import cached_property
from string import ascii_lowercase

import numpy as np
from scipy import sparse

from taiyaku.lexicon.sound.knowledge import Knowledge
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.sound.search import Sounds, merge_rules
from taiyaku.lexicon.sound.transliteration import Rules
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.glosses import Glosses
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.parts import Parts
from taiyaku.numeric.ragged import code_points, table
from taiyaku.numeric.vectors import strongest

# The probability that kana, or a word as MeCab reads it, is romanised in the plain way.
PLAIN_KANA, MECAB_READING = 0.8, 0.5
IRREGULAR_KANA: Rules = {
    **{vowel: [("u", 0.5), ("", 0.5)] for vowel in "うウ"},
    **{mark: [("ga", 0.4), ("ka", 0.2), ("ke", 0.5)] for mark in "ヶケ"},
    "ー": [("", PLAIN_KANA)],
}
TELLING_LETTERS = 6  # a shorter word is easily found in a stated reading by chance
LEAST_SOUND, SUREST_SOUND, SOUND_ALIKES = 0.1, 0.8, 2  # of whole words
_KANA = [chr(code) for code in (*range(ord("ぁ"), ord("ゖ") + 1), *range(ord("ァ"), ord("ヶ") + 1))]


class TermSounds:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, glosses: Glosses, knowledge: Knowledge) -> None:
        self._ja, self._en = ja, en
        syllables = [*_KANA, *(kana + small for kana in _KANA for small in "ゃゅょャュョ")]
        spelled = {kana: [(fold(romanise(kana)), PLAIN_KANA)] for kana in syllables} | IRREGULAR_KANA
        analysed: Rules = {}
        for key, kana in zip(ja.texts.corpus.key, ja.texts.corpus.lemma_reading, strict=True):
            if kana:
                analysed.setdefault(key, []).append((fold(romanise(kana)), MECAB_READING))
        rules = merge_rules(knowledge.readings, spelled, analysed)
        corpus = en.texts.corpus
        letters = (
            text.lower() if text.isascii() else key for text, key in zip(corpus.surface, corpus.key, strict=True)
        )
        english = list(zip(letters, en.type_word.tolist(), strict=True))
        # The dictionary's reading of a whole term would give a hidden word away, so it serves only longer terms.
        self._romaji = Sounds(english, rules, merge_rules(glosses.readings), romaji=True)
        self._loans = Sounds(english, knowledge.loans, {}, romaji=False)
        self._letters = Sounds(english, {letter: [(letter, 1.0)] for letter in ascii_lowercase}, {}, romaji=True)

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        """By the reading of its kanji, as a loanword, and by the reading that the text states in brackets."""
        keys = code_points([self._ja.keys[term] for term in terms.tolist()])
        loans = self._loans.find(keys)
        foreign = ~self._ja.native[terms[loans[0]]]
        found = {
            "reading": self._romaji.find(keys),
            "loan": tuple(column[foreign] for column in loans),
            "stated": self._stated(terms, np.diff(keys[0])),
        }
        return {source: Parts._make((*columns, False)) for source, columns in found.items()}

    @cached_property
    def whole_words(self) -> sparse.csr_array:
        """Terms of one word by the English roots that they sound like."""
        ja, length = self._ja, self._ja.traits["ja_length"]
        words = np.flatnonzero((ja.traits["ja_tokens"] == 1) & (length > 1) & ja.mined)
        sources = self.parts(words).values()
        term, word, first, end, strength = (np.concatenate([parts[i] for parts in sources]) for i in range(5))
        whole = (end - first == length[words[term]]) & (strength > LEAST_SOUND)
        shape = len(ja), len(self._en.roots)
        found = table(words[term[whole]], self._en.word_root[word[whole]], strength[whole], shape)
        return strongest(found, SOUND_ALIKES).minimum(SUREST_SOUND)

    def _stated(self, terms: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
        stated = code_points([fold(romanise(self._ja.stated_readings.get(term, ""))) for term in terms.tolist()])
        term, word, first, end, strength = self._letters.find(stated)
        # Which characters a stretch of the reading spells is a guess, by proportion.
        scale = lengths[term] / np.diff(stated[0])[term]
        start, stop = np.rint(first * scale).astype(np.int32), np.rint(end * scale).astype(np.int32)
        kept = (stop > start) & np.isclose(strength, 1, atol=0.01)
        return tuple(
            column[kept] for column in (term, word, start, stop, ((end - first) / TELLING_LETTERS).clip(max=1))
        )
