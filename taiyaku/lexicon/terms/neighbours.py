"""The common English phrases whose vectors are nearest to a term's."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.collection import FREQUENT
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.numeric.ragged import only_rows
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import scale_rows, strongest

LONGEST_PHRASE = 2  # words
COMMON, FREQUENCY_POWER = 50, 0.2  # cosines favour rare phrases, which are seldom the answer
SEARCHED_FEATURES, SEARCH_BUDGET = 30, 1500


def nearest_phrases(
    terms: sparse.csr_array, phrases: sparse.csr_array, en: EnglishTerms, count: int
) -> sparse.csr_array:
    """Terms by phrases."""
    common = (en.frequency >= FREQUENT) & (np.diff(en.word_starts) <= LONGEST_PHRASE)
    targets = only_rows(scale_rows(phrases, np.minimum(en.frequency, COMMON) ** FREQUENCY_POWER), common)
    return as_matrix(*nearest(strongest(terms, SEARCHED_FEATURES), targets, count, SEARCH_BUDGET), len(en))
