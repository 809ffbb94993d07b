"""The dictionary's translations of the collection's terms and of their pieces, as far as the English text has them."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary, Gloss
from taiyaku.lexicon.sound.knowledge import KANJI
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.sound.transliteration import Rules
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.text.english import FUNCTION_WORDS, root
from taiyaku.numeric.ragged import group_max, table
from taiyaku.spelling import english_key, is_japanese

MAX_GLOSSES = 30
MOST_READINGS, READING_PROBABILITY = 8, 0.1  # of a piece, and what they share
LONGEST_INNER_PIECE = 3  # characters; a long word also has the pieces that leave at least as many
LONG_WORD = 3  # characters
LONGEST_GLOSS = 4  # content words
FREQUENCY_POWER = 0.2  # a gloss whose words are common in the English text counts a little more
# What the dictionary says of a phrase for a term: nothing, that the term is read so, that it is a derivative of a
# listed translation, or that it is one.
WRONG, ROMANISED, DERIVED, LISTED = range(4)


class Glosses:
    """Pieces are the terms, in their order, and then the short stretches inside single words."""

    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, dictionary: Dictionary) -> None:
        words = [ja.keys[term] for term in np.flatnonzero(ja.traits["ja_tokens"] == 1).tolist()]
        sizes = range(1, LONGEST_INNER_PIECE + 1)
        inner = {w[at : at + n] for w in words if KANJI.search(w) for n in sizes for at in range(len(w))}
        inner = {piece for piece in inner if KANJI.match(piece)}
        cuts = ((w, at) for w in words for at in range(LONGEST_INNER_PIECE, len(w) - LONGEST_INNER_PIECE + 1))
        inner |= {part for w, at in cuts for part in (w[:at], w[at:])}
        self.pieces = [*ja.keys, *sorted(inner - ja.numbers.keys())]
        self.listed: dict[int, list[Gloss]] = {
            piece: glosses for piece, key in enumerate(self.pieces) if (glosses := dictionary.translations("ja", key))
        }
        for term in np.flatnonzero(ja.native).tolist():
            if glosses := dictionary.translations("ja", ja.in_kanji[term]):
                self.listed[term] = glosses + self.listed.get(term, [])
        self.known = np.zeros(len(ja), bool)
        self.known[[piece for piece in self.listed if piece < len(ja)]] = True
        self.words = self._words(ja, en)
        self.readings: Rules = {}
        for piece, glosses in self.listed.items():
            if len(self.pieces[piece]) <= LONGEST_INNER_PIECE and KANJI.search(self.pieces[piece]):
                readings = list(dict.fromkeys(gloss.reading for gloss in glosses if gloss.reading))[:MOST_READINGS]
                self.readings[self.pieces[piece]] = [
                    (fold(romanise(kana)), READING_PROBABILITY / len(readings)) for kana in readings
                ]

        flat = [(term, gloss) for term, glosses in self.listed.items() if term < len(ja) for gloss in glosses]
        found = en.find([gloss.key for _, gloss in flat])
        attested: dict[tuple[int, int], float] = {}
        in_glossary: dict[tuple[int, int], float] = {}
        for (term, gloss), phrase in zip(flat, found.tolist(), strict=True):
            if phrase >= 0:
                kept = in_glossary if gloss.origin == "glossary" else attested
                kept[term, phrase] = max(gloss.weight, kept.get((term, phrase), 0))
        # Terms by the phrases that the dictionaries list for them, and that a glossary does, with the glosses' weights.
        self.attested, self.in_glossary = (
            table(
                [term for term, _ in cells], [phrase for _, phrase in cells], list(cells.values()), (len(ja), len(en))
            )
            for cells in (attested, in_glossary)
        )
        self.only_a_name = self.known.copy()
        self.only_a_name[[term for term, gloss in flat if gloss.origin != "name"]] = False

    def lists(self, term: int, key: str) -> bool:
        """Whether the dictionary has this English key for the term, if only as a name."""
        forms = {form for gloss in self.listed.get(term, ()) for form in _forms(gloss.key)}
        return bool(forms) and not forms.isdisjoint(_forms(key))

    def verdicts(self, term: int, phrases: list[str], names: bool) -> list[int]:
        """LISTED, DERIVED, ROMANISED or WRONG for each English phrase.

        Without `names`, a common word's use as a name does not count.
        """
        glosses = self.listed.get(term, [])
        keys = [gloss.key for gloss in glosses if names or gloss.origin != "name"] or [gloss.key for gloss in glosses]
        if not keys:
            return [WRONG] * len(phrases)
        listed = {form for key in keys for form in _forms(key)}
        related = set(map(_roots, keys))
        # A long word that English text uses in romaji is no error, though the dictionary translates it.
        is_long = len(self.pieces[term]) >= LONG_WORD and KANJI.match(self.pieces[term])
        romaji = {_forms(romanise(reading))[0] for reading in {gloss.reading for gloss in glosses if is_long}}

        def verdict(forms: tuple[str, str], roots: str) -> int:
            if not listed.isdisjoint(forms):
                return LISTED
            if roots in related:
                return DERIVED
            return ROMANISED if forms[0] in romaji else WRONG

        return [verdict(*_forms_and_roots(phrase)) for phrase in phrases]

    def _words(self, ja: JapaneseTerms, en: EnglishTerms) -> sparse.csr_array:
        """Pieces by English words: 1 for the words of a piece's likeliest gloss, less for the others."""
        counts = np.bincount(en.type_word[en.texts.corpus.tokens], minlength=len(en.words)).tolist()
        by_sound = {fold(word): number for word, number in en.words.items()}
        pieces, words, weights = list[int](), list[int](), list[float]()
        for piece, glosses in self.listed.items():
            best: dict[int, float] = defaultdict(float)
            for gloss in glosses[:MAX_GLOSSES]:
                parts = [part for part in gloss.key.split() if part not in FUNCTION_WORDS]
                found = [en.words.get(part, -1) for part in parts]
                if gloss.origin == "name" and -1 in found:
                    found = [en.words.get(part, by_sound.get(fold(part), -1)) for part in parts]
                if 0 < len(found) <= LONGEST_GLOSS and -1 not in found:
                    weight = (
                        gloss.weight**0.5 * min(counts[word] for word in found) ** FREQUENCY_POWER / len(found) ** 0.5
                    )
                    for word in found:
                        best[word] = max(best[word], weight)
            pieces += [piece] * len(best)
            words += best
            weights += best.values()
        for term, key in enumerate(ja.keys):
            if not is_japanese(key) and term not in self.listed and (same := en.words.get(english_key(key))):
                pieces.append(term)
                words.append(same)
                weights.append(1)
        rows, values = np.array(pieces, np.int32), np.array(weights, np.float32)
        values /= group_max(rows, values, len(self.pieces))[rows]
        return table(rows, words, values, (len(self.pieces), len(en.words)))


@lru_cache(maxsize=1 << 17)
def _forms_and_roots(phrase: str) -> tuple[tuple[str, str], str]:
    key = english_key(phrase)
    return _forms(key), _roots(key)


@lru_cache(maxsize=1 << 17)
def _forms(key: str) -> tuple[str, str]:
    """Spaces, possessives, the romanisation and the order of a name's parts do not count."""
    words = [fold(word) for word in key.split() if word not in ("no", "the", "s")]
    return "".join(words), "".join(sorted(words))


@lru_cache(maxsize=1 << 17)
def _roots(key: str) -> str:
    return " ".join(sorted(root(word) for word in key.split() if word not in FUNCTION_WORDS))
