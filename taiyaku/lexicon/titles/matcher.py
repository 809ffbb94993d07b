"""Comparing Japanese titles with English ones, by a table of what each piece of Japanese may mean."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import sparse

from taiyaku.lexicon.titles.coverage import cover, weigh
from taiyaku.lexicon.titles.pieces import Glosses, Pieces
from taiyaku.lexicon.titles.relatives import find_relatives
from taiyaku.lexicon.titles.words import english_words
from taiyaku.numeric.ragged import group_max, offsets, owners, ranges, rows_of, table
from taiyaku.numeric.search import nearest
from taiyaku.numeric.vectors import cells, centred, grouping, max_product, scale_columns, scale_rows, strongest, unit
from taiyaku.numeric.weighting import idf

WordVectors = Callable[[Sequence[str]], np.ndarray]

LEAST_STRENGTH = 0.1
WORD_OF_A_LONG_GLOSS, LONG_GLOSS = 0.8, 3
SHARE_POWER = 0.8  # a title that has one word of a gloss of n has n^-0.8 of it
MOST_SYNONYMS = 30_000  # English words, the commonest, among which synonyms are sought
# Numbers and type letters are common, but they have to agree, so they weigh at least this share of the rarest word.
MARK_RARITY, LONGEST_MARK = 0.7, 5
MOST_MEANINGS = 400  # English words for one piece
SEARCH_WORDS = 60
LEAST_ASSOCIATION, SURE_ASSOCIATION = 0.08, 0.5


class TitleMatcher:
    """`words` and `vectors` have a Japanese and an English part. `words` holds the weight of each title's words."""

    def __init__(
        self,
        japanese: Pieces,
        english: sparse.csr_array,
        spellings: Mapping[str, str],
        groups: Sequence[np.ndarray],
        vectors: WordVectors,
    ) -> None:
        """A word weighs by its rarity among the `groups` of titles, so that ten synonyms do not make it common."""
        self._pieces = japanese
        shape = len(japanese.word_starts) - 1, len(japanese.glosses)
        plain = sparse.csr_array(
            (np.ones(len(japanese.words)), japanese.words[:, 2].copy(), japanese.word_starts), shape
        )
        marks = (
            [bool(each) and all(_is_mark(text) for text, _ in each) for each in japanese.glosses],
            list(map(_is_mark, spellings)),
        )
        self._rarity = [_rarity(*side) for side in zip((plain, english), groups, marks, strict=True)]
        self.words = [scale_columns(*side) for side in zip((plain, english), self._rarity, strict=True)]
        english_vectors = vectors(list(spellings.values()))
        self._dictionary = _meanings(japanese.glosses, spellings, english_vectors, self._rarity[1], vectors)
        self.vectors = (
            centred(self._piece_weights() @ unit(self._dictionary[1].power(4) @ english_vectors)),
            centred(self.words[1] @ english_vectors),
        )
        self.forget()

    def forget(self) -> None:
        """Go back to the dictionary alone."""
        self._use(*self._dictionary)

    def _use(self, strengths: sparse.csr_array, shares: sparse.csr_array) -> None:
        self._shares = shares
        self._table = (*rows_of(strengths), cells(shares, owners(strengths.indptr), strengths.indices).astype("f4"))

    def _piece_weights(self) -> sparse.csr_array:
        """Titles by pieces. The pieces over a character that have a meaning share the weight of its word."""
        word_starts, words, piece_starts, pieces, _ = self._pieces
        ends = offsets(group_max(owners(piece_starts), pieces[:, 1], len(word_starts) - 1))

        def characters(starts: np.ndarray, spans: np.ndarray) -> sparse.csr_array:
            first, sizes = ends[owners(starts)] + spans[:, 0], spans[:, 1] - spans[:, 0]
            return table(owners(offsets(sizes)), ranges(first, first + sizes), 1, (len(spans), ends[-1]))

        weights = self.words[0].data / (words[:, 1] - words[:, 0]) @ characters(word_starts, words)
        over = scale_rows(characters(piece_starts, pieces), np.diff(self._dictionary[1].indptr)[pieces[:, 2]] > 0)
        shares = over @ (weights / np.maximum(over.sum(axis=0), 1))
        return table(owners(piece_starts), pieces[:, 2], shares, self.words[0].shape)

    def found(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How well each word of each pair of titles is accounted for by the other title."""
        english = self.words[1]
        titles = self._pieces[:2], self._pieces[2:4], (english.indptr.astype(np.int64, copy=False), english.indices)
        return cover(ja.astype(np.int64), en.astype(np.int64), *titles, self._table, english.shape[1])

    def coverage(
        self, ja: np.ndarray, en: np.ndarray, words: Sequence[sparse.csr_array], unseen: float
    ) -> list[np.ndarray]:
        """The share of each title that the other accounts for, by the weights of `words` and of an `unseen` word."""
        sums = (
            weigh(found, titles.astype(np.int64), side.indptr.astype(np.int64, copy=False), side.data)
            for found, titles, side in zip(self.found(ja, en), (ja, en), words, strict=True)
        )
        return [covered / (total + np.float32(unseen)) for covered, total in sums]

    def nearest(self, count: int, budget: int) -> np.ndarray:
        """For each Japanese title the English ones that have most of its meanings; -1 pads."""
        pieces = table(owners(self._pieces.piece_starts), self._pieces.pieces[:, 2], 1, self.words[0].shape)
        meanings = (pieces @ strongest(self._shares, SEARCH_WORDS)).minimum(1).power(2)
        queries = strongest(scale_columns(meanings, self._rarity[1]), SEARCH_WORDS)
        return nearest(queries, unit(self.words[1].copy()), count, budget)[0]

    def learn(self, ja: np.ndarray, en: np.ndarray, counts: np.ndarray) -> None:
        """Learn from titles that match, each pair seen `counts` times.

        Words that keep being left over together are translations, as 関連用品 and accessories are. One count is taken
        off, so that no pair of titles is evidence for itself.
        """
        self.forget()
        left = [scale_rows(side, np.sqrt(counts)) for side in self._left_over(ja, en)]
        together = (left[0].T @ left[1]).tocsr()
        together.data = np.maximum(together.data - 1, 0)
        spread = [1 / np.sqrt(np.maximum(np.sqrt(counts) @ side, 1)) for side in left]
        association = scale_columns(scale_rows(together, spread[0]), spread[1])
        association.data *= association.data >= LEAST_ASSOCIATION
        learnt = (association / SURE_ASSOCIATION).minimum(1).sqrt()
        self._use(*(side.maximum(learnt) for side in self._dictionary))

    def _left_over(self, ja: np.ndarray, en: np.ndarray) -> list[sparse.csr_array]:
        """Pairs by words."""
        sides = zip(self.found(ja, en), (self.words[0][ja], self.words[1][en]), strict=True)
        return [table(owners(rows.indptr), rows.indices, 1 - found, rows.shape).minimum(1) for found, rows in sides]


def _is_mark(english: str) -> bool:
    """Whether it is only numbers and single letters, such as 2b."""
    words = english_words(english) if len(english) <= LONGEST_MARK else ()
    return bool(words) and all(key.isdigit() or len(key) == 1 for key, _ in words)


def _rarity(titles: sparse.csr_array, groups: np.ndarray, marks: list[bool]) -> np.ndarray:
    count = groups.max(initial=0) + 1
    rarity = idf(grouping(groups, count) @ titles)
    return np.maximum(rarity, MARK_RARITY * np.log(count + 1) * np.array(marks))


def _meanings(
    glosses: list[Glosses], english: Mapping[str, str], vectors: np.ndarray, rarity: np.ndarray, embed: WordVectors
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Pieces by English words: how well the piece stands for the word, and what share of a gloss the word is."""
    spellings: dict[str, str] = {}
    rows = []
    for piece, translations in enumerate(glosses):
        for text, weight in translations:
            words = english_words(text)
            spellings.update(words)
            rows += [(piece, key, weight, len(words)) for key, _ in words]
    common = np.zeros(len(english), bool)
    common[np.argsort(rarity, kind="stable")[:MOST_SYNONYMS]] = True
    relatives = find_relatives(spellings, english, embed(list(spellings.values())), vectors * common[:, None])

    relatives = strongest(relatives, MOST_MEANINGS)

    numbers = {key: number for number, key in enumerate(spellings)}
    pieces, weights, lengths = (np.array([row[column] for row in rows]) for column in (0, 2, 3))
    columns = np.array([numbers[row[1]] for row in rows], np.int32)
    starts, shape = np.searchsorted(pieces, np.arange(len(glosses) + 1)), (len(glosses), len(spellings))
    strengths, shares = (
        max_product(sparse.csr_array((values, columns, starts), shape), relatives)
        for values in (
            weights * np.where(lengths < LONG_GLOSS, 1, WORD_OF_A_LONG_GLOSS),
            weights / lengths**SHARE_POWER,
        )
    )
    strengths.data *= strengths.data > LEAST_STRENGTH
    strengths = strongest(strengths, MOST_MEANINGS)
    return strengths, shares.multiply(strengths.sign()).tocsr()
