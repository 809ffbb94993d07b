"""Counting the English phrases in the sentences that are linked to a term's sentences."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.terms.collection import SAMPLED_USES, View
from taiyaku.numeric.ragged import Ragged, Rows, offer, offsets, row_sums, rows_of
from taiyaku.numeric.search import as_matrix

EXPLAINED_SHARE = 0.3  # what a phrase still counts in a proposal when other words of the sentence account for it
UNSEEN_WEIGHT = 0.3  # smooths the chance of meeting a phrase


class Tally(NamedTuple):
    """For each candidate. Each link counts by its weight."""

    links: np.ndarray  # from the term's sampled sentences
    together: np.ndarray  # those of them that lead to the phrase
    left_over: np.ndarray  # the same, as far as no known word of the Japanese sentence accounts for the phrase
    closest: np.ndarray  # the most that one link adds to `left_over`
    sentences: np.ndarray  # how many of the term's sentences have such a link


class Opposite:
    def __init__(self, view: View, links: sparse.csr_array) -> None:
        """`links` has Japanese sentences by English sentences."""
        matcher, found = view.collection.matcher, view.collection.en.found
        self._found, self._links, self._weight = view.collection.ja.found, rows_of(links), row_sums(links)
        reach = row_sums(links.T)
        self.arriving = np.bincount(found.term, reach[found.sentence])  # the weight of all links to each phrase
        self.chance = (self.arriving + UNSEEN_WEIGHT) / (reach.sum() + 1)
        self._english = found.sentence_starts, found.term, *matcher.en_spans, matcher.en_words[1]
        self._explained = rows_of(view.translated), view.translated.shape[1]

    def partners(self, terms: np.ndarray, quotas: np.ndarray, least_sentences: int) -> sparse.csr_array:
        """Terms by phrases: up to its quota of those that stand opposite a term most beyond chance."""
        sampled, links = self._sample(terms)
        best = _partners(
            sampled, links, self._links, self._english, *self._explained, self.chance, quotas, least_sentences
        )
        return as_matrix(best, np.ones(best.shape, np.float32), len(self.chance))

    def tally(self, terms: np.ndarray, candidates: Ragged) -> Tally:
        sampled, links = self._sample(terms)
        sums = _tally(sampled, self._links, self._english, *self._explained, len(self.chance), candidates)
        return Tally(np.repeat(links, np.diff(candidates[0])), *sums.T)

    def _sample(self, terms: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """Some sentences of each term, and the weight of their links."""
        owner, sample = self._found.sample(terms, SAMPLED_USES)
        sentences = self._found.sentence[sample]
        starts = offsets(np.bincount(owner, minlength=len(terms)))
        return (starts, sentences), np.bincount(owner, self._weight[sentences], len(terms))


TOGETHER, LEFT_OVER, CLOSEST, SENTENCES = range(4)


@njit(cache=True, nogil=True)
def _count(
    sentences: np.ndarray,
    links: Rows,
    english: tuple,
    translated: Rows,
    explained: np.ndarray,
    slot: np.ndarray,
    met: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
) -> int:
    """Add one term's links to `sums`, in the row that `slot` has for each phrase.

    A phrase without a row is passed over if `met` is empty. Else it gets the next row and is listed in `met`, whose
    length in use is returned.
    """
    (link_starts, others, weights), (known_starts, known_roots, known_weights) = links, translated
    phrase_starts, phrases, firsts, ends, roots = english
    used = visit = 0
    for sentence in sentences:
        if link_starts[sentence] == link_starts[sentence + 1]:
            continue
        for entry in range(known_starts[sentence], known_starts[sentence + 1]):
            explained[known_roots[entry]] = known_weights[entry]
        for link in range(link_starts[sentence], link_starts[sentence + 1]):
            visit += 1
            for found in range(phrase_starts[others[link]], phrase_starts[others[link] + 1]):
                row = slot[phrases[found]]
                if row < 0:
                    if not len(met):
                        continue
                    row = slot[phrases[found]] = used
                    met[used] = phrases[found]
                    for column in range(sums.shape[1]):
                        sums[row, column] = 0
                    seen[row, 0] = seen[row, 1] = -1
                    used += 1
                if seen[row, 0] != visit:
                    free = 0.0
                    for word in range(firsts[found], ends[found]):
                        free += 1 - explained[roots[word]]
                    free *= weights[link] / (ends[found] - firsts[found])
                    sums[row, TOGETHER] += weights[link]
                    sums[row, LEFT_OVER] += free
                    sums[row, CLOSEST] = max(sums[row, CLOSEST], free)
                    sums[row, SENTENCES] += seen[row, 1] != sentence
                    seen[row, 0], seen[row, 1] = visit, sentence
        for entry in range(known_starts[sentence], known_starts[sentence + 1]):
            explained[known_roots[entry]] = 0
    return used


@njit(cache=True, nogil=True)
def _partners(
    sampled: Ragged,
    totals: np.ndarray,
    links: Rows,
    english: tuple,
    translated: Rows,
    roots: int,
    chance: np.ndarray,
    quotas: np.ndarray,
    least_sentences: int,
) -> np.ndarray:
    starts, sentences = sampled
    slot, met = np.full(len(chance), -1, np.int32), np.empty(len(chance), np.int32)
    sums, seen = np.empty((len(chance), 4), np.float32), np.empty((len(chance), 2), np.int32)
    explained, most = np.zeros(roots, np.float32), quotas.max() if len(quotas) else 0
    best, scores = np.full((len(quotas), most), -1, np.int32), np.empty(most, np.float32)
    for term in np.flatnonzero(quotas):
        own, kept = sentences[starts[term] : starts[term + 1]], best[term, : quotas[term]]
        scores[:] = 0
        for row in range(_count(own, links, english, translated, explained, slot, met, sums, seen)):
            slot[met[row]] = -1
            if sums[row, SENTENCES] >= least_sentences:
                share = (sums[row, LEFT_OVER] + EXPLAINED_SHARE * sums[row, TOGETHER]) / totals[term]
                offer(kept, scores, met[row], share * np.log1p(share / chance[met[row]]) * sums[row, SENTENCES])
    return best


@njit(cache=True, nogil=True)
def _tally(
    sampled: Ragged, links: Rows, english: tuple, translated: Rows, roots: int, phrases: int, candidates: Ragged
) -> np.ndarray:
    (starts, sentences), (row_starts, phrase) = sampled, candidates
    slot, explained = np.full(phrases, -1, np.int32), np.zeros(roots, np.float32)
    sums, seen = np.zeros((len(phrase), 4), np.float32), np.full((len(phrase), 2), -1, np.int32)
    for term in range(len(starts) - 1):
        for row in range(row_starts[term], row_starts[term + 1]):
            slot[phrase[row]] = row
        own = sentences[starts[term] : starts[term + 1]]
        _count(own, links, english, translated, explained, slot, slot[:0], sums, seen)
        for row in range(row_starts[term], row_starts[term + 1]):
            slot[phrase[row]] = -1
    return sums
