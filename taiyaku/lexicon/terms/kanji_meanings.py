"""What single kanji mean in English."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.sound.knowledge import KANJI, MEANING_LENGTH, Knowledge
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.occurrences import character_hashes, stretches
from taiyaku.numeric.ragged import (
    code_points,
    only_rows,
    owners,
    positions,
    row_sums,
    table,
    text_hashes,
)
from taiyaku.numeric.vectors import grouping, scale_columns, scale_rows

FIRST_KANJI, LAST_KANJI = 0x3400, 0x9FFF
SHORT_WORD_POWER = 1.5  # an entry of n kanji counts 1 / n to this power for each
SMOOTHING = 2


class KanjiMeanings:
    """Learnt from the glosses of the dictionary's short words, as far as the English text has their words."""

    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, knowledge: Knowledge) -> None:
        self._entries = knowledge.entries
        vocabulary, (weights, columns, starts) = knowledge.gloss_words, map(np.array, knowledge.meanings)
        entries = table(owners(starts), columns, weights, (len(self._entries), len(vocabulary)))
        self.entry_glosses, self.gloss_words = entries, vocabulary
        words = np.array([en.words.get(word, -1) for word in vocabulary], np.int32)
        roots = np.array([en.roots.get(root, -1) for root in knowledge.gloss_roots], np.int32)
        roots[words >= 0] = en.word_root[words[words >= 0]]
        self._meanings = entries @ grouping(roots, len(en.roots)).T, entries @ grouping(words, len(en.words)).T
        # Spellings of one word have the same glosses.
        self._word = np.unique(entries.sign() @ np.sqrt(np.arange(2.0, len(vocabulary) + 2)), return_inverse=True)[1]
        starts, codes = code_points(self._entries)
        self._piece_entry = owners(starts)
        everywhere = np.ones(len(codes), bool)
        first, end = stretches(everywhere, everywhere, np.diff(self._piece_entry, prepend=-1) == 0, MEANING_LENGTH + 2)
        self._piece_entry = self._piece_entry[first]
        self._piece_hashes = character_hashes(codes, first, end)
        self._entry_kanji = _kanji(self._entries)
        self.term_kanji = _kanji(ja.in_kanji)

    def entries_with(self, stretches: list[str]) -> sparse.csr_array:
        """Stretches by the entries that hold them, by the square of the share of the entry that they fill."""
        hashes = text_hashes(stretches)[0]
        order = np.argsort(hashes)
        found = positions(hashes[order], self._piece_hashes)
        stretch, entry = order[found[found >= 0]], self._piece_entry[found >= 0]
        lengths = [np.fromiter(map(len, texts), int) for texts in (stretches, self._entries)]
        return table(
            stretch, entry, (lengths[0][stretch] / lengths[1][entry]) ** 2, (len(stretches), len(self._entries))
        )

    def entries_without(self, hidden: set[str]) -> np.ndarray:
        """Marks the entries that hold no hidden word, in any of their spellings."""
        hashes = text_hashes(sorted(word for word in hidden if KANJI.search(word)))[0]
        return ~np.isin(self._word, self._word[self._piece_entry[np.isin(self._piece_hashes, hashes)]])

    def tables(self, entries: np.ndarray) -> list[sparse.csr_array]:
        """Kanji by roots, and by words: count / sqrt(the kanji's count × the English count), in the marked entries."""
        kanji = only_rows(self._entry_kanji.power(SHORT_WORD_POWER), entries).T.tocsr()
        tables = []
        for meanings in self._meanings:
            counts = kanji @ meanings
            counts = scale_columns(counts, (row_sums(counts.T) + SMOOTHING) ** -0.5)
            tables.append(scale_rows(counts, (row_sums(kanji) + SMOOTHING) ** -0.5).sorted_indices())
        return tables


def _kanji(words: list[str]) -> sparse.csr_array:
    """Words by kanji, each row summing to 1. Words with many kanji are left empty."""
    starts, codes = code_points(words)
    is_kanji = (codes >= FIRST_KANJI) & (codes <= LAST_KANJI)
    rows = owners(starts)[is_kanji]
    lengths = np.bincount(rows)[rows]
    few = lengths <= MEANING_LENGTH + 1
    shape = (len(words), LAST_KANJI - FIRST_KANJI + 1)
    return table(rows[few], codes[is_kanji][few] - FIRST_KANJI, 1 / lengths[few], shape)
