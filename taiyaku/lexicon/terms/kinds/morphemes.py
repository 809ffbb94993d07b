"""The pieces of long English words: 肝 + 芽腫 is hepato + blastoma, and 心室 is in ventricular as in ventricle.

A piece is any four letters. Which kanji go with it is learnt from the dictionary's short words.
"""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from taiyaku.lexicon.terms.collection import Collection, View
from taiyaku.lexicon.terms.evidence import EvidenceKind, Features, Pairs, Shortlists
from taiyaku.lexicon.terms.japanese import NAME
from taiyaku.lexicon.terms.occurrences import character_hashes
from taiyaku.lexicon.titles.morphemes import kanji_runs
from taiyaku.numeric.ragged import code_points, offsets, only_rows, owners, ranges, row_sums, table
from taiyaku.numeric.search import Index, as_matrix
from taiyaku.numeric.vectors import max_product, paired_dots, scale_columns, scale_rows, strongest

PIECE = 4  # letters
LONG_WORD, LONGEST_PHRASE = 9, 3  # letters, and words: a phrase is searched if it has such a word
SHORTEST_TERM = 3  # characters
PIECES_PER_STRETCH, SEARCHED_PIECES, SEARCH_BUDGET = 25, 60, 1500
SURE_ASSOCIATION = 0.2
SURE_PIECES = 2  # so many of its pieces in a phrase account for a character
PROPOSED = 8
COMMON, FREQUENCY_POWER = 100, 0.2  # a preference for commoner phrases


class Morphemes(EvidenceKind):
    rising = ("morphemes_",)
    relative = ("morphemes_both",)

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        ja, en, kanji = collection.ja, collection.en, collection.kanji
        self._word_pieces, gloss_pieces = _pieces(list(en.words), kanji.gloss_words)
        self._entry_pieces = (kanji.entry_glosses @ gloss_pieces).minimum(1)
        self._phrase_words = table(owners(en.word_starts), en.term_words, 1, (len(en), len(en.words)))
        is_long = np.array([len(word) >= LONG_WORD for word in en.words], np.float32)
        notable = (en.frequency > 1) | (en.traits["en_heading"] > 0)
        searched = (self._phrase_words @ is_long > 0) & notable & (en.traits["en_words"] <= LONGEST_PHRASE)
        targets = normalize(only_rows(self._phrase_words, searched) @ self._word_pieces)
        self._index = Index(scale_rows(targets, np.minimum(en.frequency, COMMON) ** FREQUENCY_POWER))

        notable = (ja.frequency > 1) | (ja.traits["ja_heading"] > 0)
        wanted = ja.mined & notable & (ja.traits["ja_length"] >= SHORTEST_TERM) & (ja.kind != NAME)
        keys = [key if kept else "" for key, kept in zip(ja.keys, wanted.tolist(), strict=True)]
        self._starts, self._characters, stretches = _stretches(keys)
        self._stretch_entries = kanji.entries_with(stretches)

    def prepare(self, view: View) -> None:
        """Association is count / sqrt(the stretch's count × the piece's count), over the entries."""
        entries = only_rows(self._entry_pieces, view.shown_entries)
        counts = scale_columns(self._stretch_entries @ entries, (row_sums(entries.T) + 1) ** -0.5)
        association = scale_rows(counts, (self._stretch_entries @ view.shown_entries + 1) ** -0.5)
        self._meanings = strongest(association / SURE_ASSOCIATION, PIECES_PER_STRETCH).minimum(1)

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        queries = strongest(self._by_term(terms)[2], SEARCHED_PIECES)
        return as_matrix(*self._index.nearest(queries, PROPOSED, SEARCH_BUDGET), len(self.collection.en))

    def measure(self, pairs: Shortlists) -> Features:
        starts, by_character, by_term = self._by_term(pairs.terms)
        lengths = np.diff(starts)[pairs.row]
        rows = np.flatnonzero(lengths)
        phrases, column = np.unique(pairs.en[rows], return_inverse=True)
        english = self._phrase_words[phrases] @ self._word_pieces
        letters = np.zeros(len(lengths))
        letters[rows] = paired_dots(by_term, english, pairs.row[rows], column) / row_sums(english).clip(1)[column]
        pair = owners(offsets(lengths[rows]))
        character = ranges(starts[pairs.row[rows]], starts[pairs.row[rows] + 1])
        order = np.argsort(character, kind="stable")
        found = paired_dots(by_character, english, character[order], column[pair[order]]) / SURE_PIECES
        characters = np.bincount(rows[pair[order]], found.clip(max=1), len(lengths)) / lengths.clip(1)
        return {"morphemes_en": letters, "morphemes_ja": characters, "morphemes_both": letters * characters**2}

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("morphemes_both")

    def _by_term(self, terms: np.ndarray) -> tuple[np.ndarray, sparse.csr_array, sparse.csr_array]:
        """Where each term's characters start, those characters by pieces, and the terms by pieces."""
        first, end = self._starts[terms], self._starts[terms + 1]
        starts = offsets(end - first)
        by_character = max_product(self._characters[ranges(first, end)], self._meanings)
        own = table(owners(starts), np.arange(starts[-1]), 1, (len(terms), starts[-1]))
        return starts, by_character, max_product(own, by_character)


def _pieces(words: list[str], others: list[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Both lists by the pieces of `words`, which are numbered as they first appear."""
    starts, codes = code_points(words + others)
    word = owners(starts)
    first = np.flatnonzero(np.arange(len(codes)) + PIECE <= starts[word + 1])
    hashes = character_hashes(codes, first, first + PIECE)
    _, appears, piece = np.unique(hashes, return_index=True, return_inverse=True)
    count = int((word[first[appears]] < len(words)).sum())
    piece = np.argsort(np.argsort(appears))[piece]
    found = table(word[first[piece < count]], piece[piece < count], 1, (len(starts) - 1, count or 1))
    return found[: len(words)], found[len(words) :]


def _stretches(keys: list[str]) -> tuple[np.ndarray, sparse.csr_array, list[str]]:
    """Where each key's characters start, those characters by the stretches of kanji over them, and the stretches."""
    numbers: dict[str, int] = {}
    starts = offsets(list(map(len, keys)))
    cells = [
        (first + at, numbers.setdefault(key[start:end], len(numbers)))
        for first, key in zip(starts.tolist(), keys, strict=False)
        for start, end in kanji_runs(key)
        for at in range(start, end if end - start < len(key) else start)
    ]
    rows, columns = np.array(cells).reshape(-1, 2).T
    return starts, table(rows, columns, 1, (starts[-1], len(numbers))), list(numbers)
