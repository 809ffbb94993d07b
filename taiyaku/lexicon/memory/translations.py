"""Learning from aligned sentences how these texts translate each word."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.memory.words import CLASSES, LATIN, NUMBER, LinkedWords, Words
from taiyaku.numeric.ragged import owners, row_sums, table
from taiyaku.numeric.vectors import cells, paired_dots, scale_rows, strongest

PRIOR_SENTENCES = 6  # what the dictionary's word is worth, in aligned sentences
PRIOR_CLASS_SENTENCES = 200
# How often a translation has some word linked to a word of each class.
USUALLY_FOUND = np.array([0.55, 0.4, 0.8, 0.8, 0.5, 0.8])
MOST_FOUND = 0.93
# A link that the dictionary lacks needs so many different beads, and such a Dice coefficient.
LEAST_TOGETHER, LEAST_DICE, NEW_LINKS = 3, 0.2, 3
LEAST_LINK = 0.005
RELATED_SHARE = 0.55
MAX_BEADS = 100_000


class Translations:
    """`forward` is P(a translation has this English word | the Japanese word), and `backward` the reverse."""

    def __init__(self, vocabulary: LinkedWords) -> None:
        self._vocabulary = vocabulary

    def fit(self, ja_runs: sparse.csr_array, en_runs: sparse.csr_array) -> None:
        """Both are beads by sentences. Repeats of a bead count once."""
        vocabulary = self._vocabulary
        ja, en = (ja_runs @ vocabulary.ja.sentences).sign(), (en_runs @ vocabulary.en.sentences).sign()
        different = np.unique(ja @ np.random.default_rng(0).random(ja.shape[1]), return_index=True)[1][:MAX_BEADS]
        ja, en = ja[different], en[different]
        ja_counts, en_counts = row_sums(ja.T), row_sums(en.T)
        together = sparse.csr_array(ja.T @ en)
        row, column, count = owners(together.indptr), together.indices, together.data
        dice = 2 * count / (ja_counts[row] + en_counts[column])
        new = (count >= LEAST_TOGETHER) & (dice >= LEAST_DICE)
        found = table(row[new], column[new], dice[new], together.shape)
        found = strongest(found, NEW_LINKS).minimum(strongest(sparse.csr_array(found.T), NEW_LINKS).T)
        links = (vocabulary.links + found).tocoo()
        row, column = links.row, links.col
        prior, count = cells(vocabulary.links, row, column), cells(together, row, column)
        # One bead less, so that no bead is its own evidence.
        beyond_chance = (count - 1 - ja_counts[row] * en_counts[column] / max(len(different), 1)).clip(0)
        self.forward = _shares(row, column, beyond_chance, prior, ja_counts, together.shape)
        self.backward = _shares(column, row, beyond_chance, prior, en_counts, together.shape[::-1])
        self._found = _found(vocabulary.ja, ja, en, self.forward), _found(vocabulary.en, en, ja, self.backward)

    def evidence(self) -> list[tuple[np.ndarray, sparse.csr_array]]:
        """For each language: log P(a translation has no word linked to this one), and the links' odds against that."""
        return [
            (np.log1p(-found), scale_rows(links, 1 / (1 - found)))
            for found, links in zip(self._found, (self.forward, self.backward), strict=True)
        ]

    def completeness(self, ja_runs: sparse.csr_array, en_runs: sparse.csr_array) -> np.ndarray:
        """By language and bead, the log ratio: that its words show on the other side as often as in a
        translation, to RELATED_SHARE times as often, as in sentences that are only about the same thing."""
        ja, en = (ja_runs @ self._vocabulary.ja.sentences).sign(), (en_runs @ self._vocabulary.en.sentences).sign()
        ratios = []
        for own, other, links, found in (
            (ja, en, self.forward, self._found[0]),
            (en, ja, self.backward, self._found[1]),
        ):
            bead, word = owners(own.indptr), own.indices
            missed = np.log((1 - found) / (1 - RELATED_SHARE * found))
            by_word = np.where(paired_dots(other, links, bead, word) > 0, -np.log(RELATED_SHARE), missed[word])
            ratios.append(np.bincount(bead, by_word, own.shape[0]))
        return np.array(ratios)

    def names_missed(self, ja_runs: sparse.csr_array, en_runs: sparse.csr_array) -> np.ndarray:
        """The share of each bead's Latin words and numbers that the English lacks. Near-duplicates differ in those."""
        words = self._vocabulary.ja
        ja, en = (ja_runs @ words.sentences).sign(), en_runs @ self._vocabulary.en.sentences
        is_name = np.isin(words.classes[ja.indices], (LATIN, NUMBER))
        bead, word = owners(ja.indptr)[is_name], ja.indices[is_name]
        missed = np.bincount(bead, paired_dots(en, self.forward, bead, word) == 0, ja.shape[0])
        return missed / (np.bincount(bead, minlength=ja.shape[0]) + 1)


def _shares(
    word: np.ndarray, other: np.ndarray, count: np.ndarray, prior: np.ndarray, totals: np.ndarray, shape: tuple
) -> sparse.csr_array:
    share = (count + PRIOR_SENTENCES * prior) / ((totals[word] - 1).clip(0) + PRIOR_SENTENCES)
    kept = share >= LEAST_LINK
    return table(word[kept], other[kept], share[kept], shape)


def _found(words: Words, own: sparse.csr_array, other: sparse.csr_array, links: sparse.csr_array) -> np.ndarray:
    """For each word, P(a translation has a word linked to it). `own` and `other` are beads by words."""
    bead, word = owners(own.indptr), own.indices
    linked = np.diff(links.indptr) > 0
    hit = paired_dots(other, links, bead, word) > 0
    hits, totals = np.bincount(word, hit, len(linked)), np.bincount(word, minlength=len(linked)) * linked
    rare = totals <= PRIOR_SENTENCES
    class_hits, class_totals = (np.bincount(words.classes, each * rare, len(CLASSES)) for each in (hits, totals))
    usual = (class_hits + PRIOR_CLASS_SENTENCES * USUALLY_FOUND) / (class_totals + PRIOR_CLASS_SENTENCES)
    found = (hits + PRIOR_SENTENCES * usual[words.classes]) / (totals + PRIOR_SENTENCES)
    return np.minimum(found, row_sums(links) * 1.5).clip(max=MOST_FOUND)
