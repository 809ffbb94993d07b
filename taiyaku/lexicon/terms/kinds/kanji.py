"""What each kanji of a term means in the dictionary's other words."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.collection import View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.numeric.ragged import group_max, offsets, only_rows, owners, ranges, table
from taiyaku.numeric.vectors import cells, scale_rows, strongest

PROPOSED, MEANINGS_SEARCHED = 8, 60
LONGEST_TERM = 4  # characters; a longer term is seldom one English word
COMMON, FREQUENCY_POWER = 100, 0.25  # a preference for commoner words
NO_FIT = 1e-3  # keeps a geometric mean from being 0
TELLING_FIT = 0.2


class Kanji(EvidenceKind):
    rising = ("kanji_",)
    relative = ("kanji_mean", "kanji_all", "kanji_exact", "kanji_exact_all")
    weight = 1.0

    def prepare(self, view: View) -> None:
        en = self.collection.en
        self._by_root, self._by_word = self.collection.kanji.tables(view.shown_entries)
        self._words = np.flatnonzero((np.diff(en.word_starts) == 1) & (en.frequency > 1))
        preference = np.minimum(en.frequency[self._words], COMMON) ** FREQUENCY_POWER
        targets = scale_rows(self.collection.phrase_roots[self._words], preference)
        self._kanji_words = strongest(self._by_root, MEANINGS_SEARCHED) @ targets.T

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        ja = self.collection.ja
        short = (ja.frequency[terms] > 1) & ((ja.traits["ja_length"][terms] <= LONGEST_TERM) | ja.native[terms])
        meant = strongest(only_rows(self.collection.kanji.term_kanji[terms], short) @ self._kanji_words, PROPOSED)
        return table(owners(meant.indptr), self._words[meant.indices], 1, (len(terms), len(self.collection.en)))

    def measure(self, pairs: Shortlists) -> Features:
        """How well each kanji fits the phrase's best word and its last word, and each word its best kanji."""
        kanji, roots, en = self.collection.kanji.term_kanji, self.collection.phrase_roots, self.collection.en
        term, phrase = pairs.ja, pairs.en
        # Each pair is a grid with a line for each kanji and a column for each word.
        heights, widths = np.diff(kanji.indptr)[term], np.diff(roots.indptr)[phrase]
        pair, column_pair = owners(offsets(heights)), owners(offsets(widths))
        character = kanji.indices[ranges(kanji.indptr[term], kanji.indptr[term + 1])]
        line = owners(offsets(widths[pair]))
        words = ranges(roots.indptr[phrase][pair], roots.indptr[phrase + 1][pair])
        fit = cells(self._by_root, character[line], roots.indices[words])
        by_kanji = group_max(line, fit, len(pair))
        by_word = group_max((offsets(widths)[:-1] - roots.indptr[phrase])[pair[line]] + words, fit, widths.sum())
        exact = cells(self._by_word, character, en.term_words[en.word_starts[phrase + 1] - 1][pair])

        def mean(values: np.ndarray) -> np.ndarray:
            return np.bincount(pair, values, len(term)) / heights.clip(1)

        return {
            "kanji_exact": mean(exact),
            "kanji_exact_last": np.append(exact, 0)[np.cumsum(heights) - 1] * (heights > 0),
            "kanji_exact_all": np.exp(mean(np.log(exact + NO_FIT))) * (heights > 0),
            "kanji_weakest": (1 - group_max(pair, 1 - by_kanji, len(term))) * (heights > 0),
            "kanji_mean": mean(by_kanji),
            "kanji_all": np.exp(mean(np.log(by_kanji + NO_FIT))) * (heights > 0),
            "kanji_words": np.exp(np.bincount(column_pair, np.log(by_word + NO_FIT), len(term)) / widths),
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return np.tanh(pairs.column("kanji_mean") / TELLING_FIT)
