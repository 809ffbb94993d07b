"""The dictionary's translations of the collection's terms and of their pieces, as far as the English text has them."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary, Gloss
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.sound.transliteration import Rules
from taiyaku.lexicon.terms.english import EnglishTerms, root
from taiyaku.lexicon.terms.japanese import KANJI, JapaneseTerms
from taiyaku.lexicon.text.english import FUNCTION_WORDS
from taiyaku.numeric.ragged import group_max, table
from taiyaku.spelling import english_key, is_japanese

MAX_GLOSSES = 30
WRONG, RELATED, LISTED = range(3)


class Glosses:
    """Pieces are the terms, in their order, and then the short stretches inside single words."""

    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, dictionary: Dictionary) -> None:
        words = [ja.keys[term] for term in np.flatnonzero(ja.traits["ja_tokens"] == 1).tolist()]
        inner = {w[at : at + n] for w in words if KANJI.search(w) for n in (1, 2, 3) for at in range(len(w))}
        inner = {piece for piece in inner if KANJI.match(piece)}
        inner |= {part for w in words if len(w) > 5 for at in range(3, len(w) - 2) for part in (w[:at], w[at:])}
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
            if len(self.pieces[piece]) <= 3 and KANJI.search(self.pieces[piece]):
                readings = list(dict.fromkeys(gloss.reading for gloss in glosses if gloss.reading))[:8]
                self.readings[self.pieces[piece]] = [(fold(romanise(kana)), 0.1 / len(readings)) for kana in readings]

        flat = [(term, gloss) for term, glosses in self.listed.items() if term < len(ja) for gloss in glosses]
        found = en.find([gloss.key for _, gloss in flat])
        terms = np.array([term for term, _ in flat], np.int32)
        # Terms by the English terms that the dictionary lists for them.
        self.attested = table(terms[found >= 0], found[found >= 0], 1, (len(ja), len(en)))

    def verdicts(self, term: int, phrases: list[str], names: bool) -> list[int]:
        """Whether each English phrase is listed for the term, is a derivative of what is listed, or is neither.

        Without `names`, a common word's use as a name does not count.
        """
        glosses = self.listed.get(term, [])
        keys = [gloss.key for gloss in glosses if names or gloss.origin != "name"] or [gloss.key for gloss in glosses]
        if not keys:
            return [WRONG] * len(phrases)
        listed = {form for key in keys for form in _forms(key)}
        related = set(map(_roots, keys))
        # A long word that English text uses in romaji is no error, though the dictionary translates it.
        romaji = {
            _forms(romanise(g.reading))[0]
            for g in glosses
            if len(self.pieces[term]) > 2 and KANJI.match(self.pieces[term])
        }
        return [
            RELATED * (_roots(key) in related or _forms(key)[0] in romaji) if listed.isdisjoint(_forms(key)) else LISTED
            for key in map(english_key, phrases)
        ]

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
                if 0 < len(found) <= 4 and -1 not in found:
                    weight = gloss.weight**0.5 * min(counts[word] for word in found) ** 0.2 / len(found) ** 0.5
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
def _forms(key: str) -> tuple[str, str]:
    """Spaces, the romanisation and the order of a name's parts do not count."""
    words = [fold(word) for word in key.split() if word not in ("no", "the")]
    return "".join(words), "".join(sorted(words))


@lru_cache(maxsize=1 << 17)
def _roots(key: str) -> str:
    return " ".join(sorted(root(word) for word in key.split() if word not in FUNCTION_WORDS))
