"""The words around a term, translated, and the translations of the known words that are used like it."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.collection import FREQUENT, Collection, View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.neighbours import nearest_phrases
from taiyaku.lexicon.terms.occurrences import Occurrences
from taiyaku.numeric.ragged import Ragged, only_rows, row_sums, table
from taiyaku.numeric.search import as_matrix, nearest
from taiyaku.numeric.vectors import paired_dots, strongest
from taiyaku.numeric.weighting import lift

WINDOW = 3  # content words on either side
SAMPLED_USES = 200
CONTEXT_WORDS = 80
PROPOSED = 3
WORDS_ALIKE, SEARCHED_CONTEXTS, SEARCH_BUDGET = 8, 16, 600


class Context(EvidenceKind):
    rising = ("context_",)
    relative = ("context_cosine", "context_beside")
    weight = 0.0

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        ja, en, matcher = collection.ja, collection.en, collection.matcher
        self._windows = _windows(ja.found, matcher.ja_places, matcher.ja_words, len(ja))
        english = _windows(en.found, matcher.en_places, matcher.en_words, len(en.roots))
        self._english = _profiles(english, collection.root_use)
        self._ja_beside = [_beside(ja.found, ja.token_term, len(ja), side) for side in (-1, 1)]
        beside = sparse.hstack([_beside(en.found, en.token_root, len(en.roots), side) for side in (-1, 1)], "csr")
        self._en_beside = _profiles(beside, np.tile(collection.root_use, 2))
        self._alike = _used_alike(self._windows, collection.glosses.known)

    def prepare(self, view: View) -> None:
        self._usual_roots = view.usual_roots
        translated = only_rows(self._windows, view.frequent) @ view.usual_roots
        self._japanese = _profiles(translated, self.collection.root_use)
        beside = sparse.hstack([only_rows(side, view.frequent) @ view.usual_roots for side in self._ja_beside], "csr")
        self._beside = _profiles(beside, np.tile(self.collection.root_use, 2))
        self._nearest = nearest_phrases(self._japanese, self._english, self.collection.en, PROPOSED)

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return self._nearest[terms]

    def measure(self, pairs: Shortlists) -> Features:
        borrowed = self._alike[pairs.terms] @ self._usual_roots
        return {
            "context_cosine": paired_dots(self._japanese, self._english, pairs.ja, pairs.en),
            "context_beside": paired_dots(self._beside, self._en_beside, pairs.ja, pairs.en),
            "context_borrowed": paired_dots(borrowed, self.collection.phrase_roots, pairs.row, pairs.en),
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("context_cosine")


def _windows(found: Occurrences, places: np.ndarray, words: Ragged, size: int) -> sparse.csr_array:
    """Terms by the content words near them, the nearer the heavier. Rare terms have empty rows."""
    terms = np.flatnonzero(found.frequency >= FREQUENT)
    owner, sample = found.sample(terms, SAMPLED_USES)
    starts, values = words
    first, end = starts[found.sentence[sample]], starts[found.sentence[sample] + 1]
    result = table([], [], 1, (len(found.frequency), size))
    for distance in range(1, WINDOW + 1):
        for at in (places[found.start[sample]] - distance, places[found.end[sample]] + distance - 1):
            inside = (at >= first) & (at < end)
            result += table(terms[owner[inside]], values[at[inside]], distance**-0.5, result.shape)
    return result


def _profiles(counts: sparse.csr_array, use: np.ndarray) -> sparse.csr_array:
    """Unit rows of the strongest contexts, by log(1 + count) log(1 + P(context | term) / P(context))."""
    result = counts.astype(np.float32)
    result.data = np.log1p(result.data) * np.log1p(lift(result, use)).astype(np.float32)
    return normalize(strongest(result, CONTEXT_WORDS))


def _used_alike(counts: sparse.csr_array, known: np.ndarray) -> sparse.csr_array:
    """Terms by the known words that have the most similar contexts, other than themselves."""
    vectors = _profiles(counts, row_sums(counts.T) + 1)
    queries = strongest(vectors, SEARCHED_CONTEXTS)
    indices, scores = nearest(queries, only_rows(vectors, known), WORDS_ALIKE, SEARCH_BUDGET)
    indices[indices == np.arange(len(indices))[:, None]] = -1
    return as_matrix(indices, scores, len(known))


def _beside(found: Occurrences, token_words: np.ndarray, size: int, side: int) -> sparse.csr_array:
    """Terms by the content words that directly precede (-1) or follow (1) them. Compounds keep their order."""
    texts = found.texts
    word = texts.before(token_words, -1)[found.start] if side < 0 else texts.after(token_words, -1)[found.end - 1]
    kept = (word >= 0) & (found.frequency[found.term] >= FREQUENT)
    return table(found.term[kept], word[kept], 1, (len(found.frequency), size))
