"""How common words are in general language, by wordfreq's lists.

The unit is Zipf's: log10 of the uses in a billion words, and 0 for a word that the list lacks.
"""

from functools import cache

import numpy as np
from wordfreq import get_frequency_list

from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms

ZIPF_OF_CERTAINTY = 9
BANDS_PER_UNIT = 100  # wordfreq lists words in bands of a centibel


@cache
def _listed(lang: str) -> dict[str, float]:
    bands = get_frequency_list(lang)
    return {word: ZIPF_OF_CERTAINTY - band / BANDS_PER_UNIT for band, words in enumerate(bands) for word in words}


def japanese_zipf(ja: JapaneseTerms) -> np.ndarray:
    """Of each term. The list has single words, and few compounds."""
    listed = _listed("ja")
    return np.array([max(listed.get(a, 0), listed.get(b, 0)) for a, b in zip(ja.written, ja.keys, strict=True)], "f4")


def english_zipf(en: EnglishTerms) -> np.ndarray:
    """Of each phrase's rarest word, in its commonest form."""
    listed, words = _listed("en"), np.zeros(len(en.words), np.float32)
    np.maximum.at(words, en.type_word, [listed.get(surface.lower(), 0) for surface in en.texts.corpus.surface])
    return np.minimum.reduceat(words[en.term_words], en.word_starts[:-1])
