"""Evidence from meaning: the words around a term, the words used like it, and what its kanji mean elsewhere."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.clustering.search import as_matrix, nearest
from taiyaku.clustering.vectors import scale_rows, strongest
from taiyaku.lexicon.terms.arrays import Ragged, only_rows, row_sums, table
from taiyaku.lexicon.terms.english import EnglishTerms, root
from taiyaku.lexicon.terms.japanese import KANJI, JapaneseTerms
from taiyaku.lexicon.terms.knowledge import MEANING_LENGTH, Knowledge
from taiyaku.lexicon.terms.occurrences import Occurrences

LEAST_FREQUENCY = 3
MAX_OCCURRENCES = 200
CONTEXT_WORDS = 80


def windows(found: Occurrences, places: np.ndarray, words: Ragged, size: int, width: int) -> sparse.csr_matrix:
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


def profiles(counts: sparse.csr_matrix, expected: np.ndarray) -> sparse.csr_matrix:
    """Unit rows of the strongest contexts, by log(1 + count) log(1 + P(context | term) / P(context))."""
    result = counts.astype(np.float32)
    totals = np.repeat(row_sums(counts), np.diff(counts.indptr))
    result.data = np.log1p(counts.data) * np.log1p(counts.data / totals / expected[counts.indices]).astype(np.float32)
    return normalize(strongest(result, CONTEXT_WORDS))


def used_alike(counts: sparse.csr_matrix, known: np.ndarray) -> sparse.csr_matrix:
    """Terms by the known words that have the most similar contexts, other than themselves."""
    use = np.asarray(counts.sum(0)).ravel() + 1
    vectors = profiles(counts, use / use.sum())
    indices, scores = nearest(strongest(vectors, 30), only_rows(vectors, known), 11, budget=1500)
    indices[indices == np.arange(len(indices))[:, None]] = -1
    return as_matrix(indices, scores, len(known))


class KanjiMeanings:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, knowledge: Knowledge) -> None:
        self._entries = knowledge.entries
        roots = {word: int(en.word_root[number]) for word, number in en.words.items()}
        cells = [
            (entry, number, weight)
            for entry, words in enumerate(knowledge.meanings)
            for word, weight in words.items()
            if (number := roots.get(word, -1)) >= 0 or (number := en.roots.get(root(word), -1)) >= 0
        ]
        columns = np.array(cells, np.float32).reshape(-1, 3).T
        self._meanings = table(columns[0], columns[1], np.minimum(columns[2], 1), (len(self._entries), len(en.roots)))
        self._entry_kanji = _kanji(self._entries)
        self.term_kanji = _kanji(ja.keys)

    def table(self, hidden: set[str]) -> sparse.csr_matrix:
        """Kanji by roots: count / sqrt(the kanji's count × the root's), without the entries that hold a hidden word."""
        hidden = {word for word in hidden if KANJI.search(word)}
        kept = np.ones(len(self._entries), np.float32)
        if hidden:
            sizes = range(2, MEANING_LENGTH + 2)
            suspects = self._entry_kanji @ np.asarray(_kanji(sorted(hidden)).sum(0)).ravel()
            for entry in np.flatnonzero(suspects).tolist():
                text = self._entries[entry]
                if text in hidden or any(text[at : at + n] in hidden for n in sizes for at in range(len(text) - n + 1)):
                    kept[entry] = 0
        counts = (scale_rows(self._entry_kanji.power(1.5), kept).T @ self._meanings).tocsr()
        counts = counts @ sparse.diags((row_sums(counts.T) + 2) ** -0.5)
        return scale_rows(counts, (row_sums(self._entry_kanji.power(1.5).T) + 2) ** -0.5)


def _kanji(words: list[str]) -> sparse.csr_matrix:
    """Words by kanji, each row summing to 1. Words with many kanji are left empty."""
    found = [kanji if len(kanji := KANJI.findall(word)) <= MEANING_LENGTH + 1 else [] for word in words]
    lengths = np.array(list(map(len, found)))
    codes = np.array([ord(kanji) - 0x3000 for row in found for kanji in row])
    rows = np.repeat(np.arange(len(words)), lengths.astype(int))
    return table(rows, codes, 1 / lengths[rows], (len(words), 0x7000))
