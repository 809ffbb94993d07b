"""Evidence from meaning: the words around a term, the words used like it, and what its kanji mean elsewhere."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.english import EnglishTerms, root
from taiyaku.lexicon.terms.japanese import KANJI, JapaneseTerms
from taiyaku.lexicon.terms.knowledge import MEANING_LENGTH, Knowledge
from taiyaku.lexicon.terms.occurrences import Occurrences, span_hashes, stretches
from taiyaku.numeric.ragged import (
    HASH_BASE,
    Ragged,
    code_points,
    offsets,
    only_rows,
    owners,
    row_sums,
    table,
    text_hashes,
)
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import grouping, scale_columns, scale_rows, strongest

LEAST_FREQUENCY = 3
MAX_OCCURRENCES = 200
CONTEXT_WORDS = 80
FIRST_KANJI, LAST_KANJI = 0x3400, 0x9FFF


def windows(found: Occurrences, places: np.ndarray, words: Ragged, size: int, width: int) -> sparse.csr_array:
    """Terms by the content words within `width` of them, the nearer the heavier. Rare terms have empty rows."""
    terms = np.flatnonzero(found.frequency >= LEAST_FREQUENCY)
    owner, sample = found.sample(terms, MAX_OCCURRENCES)
    starts, values = words
    first, end = starts[found.sentence[sample]], starts[found.sentence[sample] + 1]
    result = table([], [], 1, (len(found.frequency), size))
    for distance in range(1, width + 1):
        for at in (places[found.start[sample]] - distance, places[found.end[sample]] + distance - 1):
            inside = (at >= first) & (at < end)
            result += table(terms[owner[inside]], values[at[inside]], distance**-0.5, result.shape)
    return result


def profiles(counts: sparse.csr_array, expected: np.ndarray) -> sparse.csr_array:
    """Unit rows of the strongest contexts, by log(1 + count) log(1 + P(context | term) / P(context))."""
    result = counts.astype(np.float32)
    totals = np.repeat(row_sums(counts), np.diff(counts.indptr))
    result.data = np.log1p(counts.data) * np.log1p(counts.data / totals / expected[counts.indices]).astype(np.float32)
    return normalize(strongest(result, CONTEXT_WORDS))


def used_alike(counts: sparse.csr_array, known: np.ndarray) -> sparse.csr_array:
    """Terms by the known words that have the most similar contexts, other than themselves."""
    use = np.asarray(counts.sum(0)).ravel() + 1
    vectors = profiles(counts, use / use.sum())
    indices, scores = nearest(strongest(vectors, 16), only_rows(vectors, known), 8, budget=600)
    indices[indices == np.arange(len(indices))[:, None]] = -1
    return as_matrix(indices, scores, len(known))


class KanjiMeanings:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, knowledge: Knowledge) -> None:
        self._entries = knowledge.entries
        meanings = knowledge.meanings
        vocabulary: dict[str, int] = {}
        columns = [vocabulary.setdefault(word, len(vocabulary)) for words in meanings for word in words]
        weights = np.minimum([weight for words in meanings for weight in words.values()], 1)
        entries = table(owners(offsets(list(map(len, meanings)))), columns, weights, (len(meanings), len(vocabulary)))
        words = np.array([en.words.get(word, -1) for word in vocabulary], np.int32)
        roots = np.array([en.roots.get(root(word), -1) for word in vocabulary], np.int32)
        roots[words >= 0] = en.word_root[words[words >= 0]]
        self._meanings = entries @ grouping(roots, len(en.roots)).T, entries @ grouping(words, len(en.words)).T
        # Spellings of one word have the same glosses.
        self._word = np.unique(entries.sign() @ np.sqrt(np.arange(2.0, len(vocabulary) + 2)), return_inverse=True)[1]
        starts, codes = code_points(self._entries)
        self._piece_entry = owners(starts)
        everywhere = np.ones(len(codes), bool)
        first, end = stretches(everywhere, everywhere, np.diff(self._piece_entry, prepend=-1) == 0, MEANING_LENGTH + 2)
        self._piece_entry = self._piece_entry[first]
        characters = codes.astype(np.uint64), np.full(len(codes), HASH_BASE)
        self._piece_hashes = span_hashes(np.arange(len(codes), dtype=np.int32), first, end, *characters)
        self._entry_kanji = _kanji(self._entries)
        self.term_kanji = _kanji(ja.in_kanji)

    def tables(self, hidden: set[str]) -> list[sparse.csr_array]:
        """Kanji by roots, and by words: count / sqrt(the kanji's count × the English count).

        Entries that hold a hidden word are left out, in all their spellings.
        """
        hidden = {word for word in hidden if KANJI.search(word)}
        hashes = text_hashes(sorted(hidden))[0]
        holding = self._piece_entry[np.isin(self._piece_hashes, hashes)]
        kanji = only_rows(self._entry_kanji.power(1.5), ~np.isin(self._word, self._word[holding])).T.tocsr()
        tables = []
        for meanings in self._meanings:
            counts = kanji @ meanings
            counts = scale_columns(counts, (row_sums(counts.T) + 2) ** -0.5)
            tables.append(scale_rows(counts, (row_sums(kanji) + 2) ** -0.5).sorted_indices())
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
