"""Where the terms of one language occur."""

from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.text.corpus import Corpus, Pos
from taiyaku.numeric.ragged import HASH_BASE, group_max, offsets, owners, ranges, table, text_hashes


class Texts:
    """The part of a corpus that is mined. `rows` are its texts' rows in the whole."""

    def __init__(self, corpus: Corpus, rows: np.ndarray, category: np.ndarray) -> None:
        self.corpus, self.rows = corpus.part(rows), rows
        self.category = category[rows]
        self.categories = int(category.max(initial=-1)) + 1
        self.sentence_text = owners(self.corpus.text_starts)
        self.token_sentence = owners(self.corpus.sentence_starts)
        self.is_title = np.zeros(len(self.sentence_text), bool)
        self.is_title[self.corpus.text_starts[:-1]] = True
        self.opens = np.diff(self.token_sentence, prepend=-1) != 0  # whether a token is its sentence's first

    @cached_property
    def sentence_form(self) -> np.ndarray:
        """A number that copies of a sentence share."""
        corpus, starts = self.corpus, self.corpus.sentence_starts
        hashes = span_hashes(corpus.tokens, starts[:-1], starts[1:], *text_hashes(corpus.surface))
        return np.unique(hashes, return_inverse=True)[1]

    @cached_property
    def is_original(self) -> np.ndarray:
        """False for a sentence that repeats an earlier one."""
        first = np.unique(self.sentence_form, return_index=True)[1]
        return first[self.sentence_form] == np.arange(len(self.sentence_form))

    @cached_property
    def words_before(self) -> np.ndarray:
        """How many words come before each token, not counting numbers, punctuation and what stands in brackets."""
        pos = self.corpus.pos[self.corpus.tokens]
        places = np.arange(len(pos))
        opened, closed = (
            np.maximum.accumulate(np.where(marks, places, -1))
            for marks in (self.where("("), self.where(")") | self.opens)
        )
        return offsets((opened <= closed) & ~np.isin(pos, [Pos.NUMBER, Pos.PUNCTUATION, Pos.READING]))

    def fills_sentence(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Whether each span has all the words of its sentence, as a heading or the label of a button has."""
        words = self.words_before[end] - self.words_before[start]
        return (words > 0) & (
            words == np.diff(self.words_before[self.corpus.sentence_starts])[self.token_sentence[start]]
        )

    def before(self, values: np.ndarray, default: object = False) -> np.ndarray:
        """For each token, the value of the token before it in its sentence."""
        return np.where(self.opens, np.array(default, values.dtype), np.roll(values, 1))

    def after(self, values: np.ndarray, default: object = False) -> np.ndarray:
        return np.where(np.roll(self.opens, -1), np.array(default, values.dtype), np.roll(values, -1))

    def where(self, *surfaces: str) -> np.ndarray:
        """Whether each token is one of these, in any case."""
        return np.array([surface.lower() in surfaces for surface in self.corpus.surface], bool)[self.corpus.tokens]


class Occurrences:
    """Spans of tokens, in the order of the text, each with its term."""

    def __init__(self, texts: Texts, start: np.ndarray, end: np.ndarray, term: np.ndarray, terms: int) -> None:
        self.texts, self.start, self.end, self.term = texts, start, end, term.astype(np.int32)
        self.sentence = texts.token_sentence[start]
        self.sentence_starts = np.searchsorted(start, texts.corpus.sentence_starts)
        self.frequency = np.bincount(term, minlength=terms)
        self.term_starts = offsets(self.frequency)
        self.by_term = np.argsort(term, kind="stable").astype(np.int32)

    @cached_property
    def fills_sentence(self) -> np.ndarray:
        return self.texts.fills_sentence(self.start, self.end)

    def share(self, flags: np.ndarray) -> np.ndarray:
        """The share of each term's occurrences that are flagged."""
        return (np.bincount(self.term, flags, len(self.frequency)) / self.frequency).astype(np.float32)

    def commonest(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each term, the first occurrence that has its commonest value, and that value's share. Negative
        values do not count."""
        return _commonest(self.term_starts, self.by_term, values.astype(np.int32), int(values.max(initial=0)) + 1)

    def usual(self, form: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """For each term, an occurrence in the form that has most weight."""
        support = np.bincount(form, weight)[form] + weight * 1e-3
        best = np.flatnonzero(support == group_max(self.term, support, len(self.frequency))[self.term])[::-1]
        result = np.zeros(len(self.frequency), np.int32)
        result[self.term[best]] = best
        return result

    def sample(self, terms: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `limit` evenly spaced occurrences of each term: its place in `terms`, and the occurrence."""
        counts = np.minimum(self.frequency[terms], limit)
        owner = owners(offsets(counts))
        steps = ranges(np.zeros_like(counts), counts) * self.frequency[terms][owner] // counts[owner]
        return owner, self.by_term[self.term_starts[terms][owner] + steps]

    def spread_over(self, unit: np.ndarray, units: int, limit: int) -> sparse.csr_array:
        """P(unit | term), where `unit` gives each text's."""
        owner, found = self.sample(np.arange(len(self.frequency)), limit)
        weights = 1 / np.minimum(self.frequency, limit)[owner]
        return table(owner, unit[self.texts.sentence_text[self.sentence[found]]], weights, (len(self.frequency), units))


@njit(cache=True, nogil=True)
def stretches(begins: np.ndarray, ends: np.ndarray, joined: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """Every span from a token that `begins` to one that `ends`, whose later tokens are `joined` to the one before."""
    first, last = np.empty(0, np.int32), np.empty(0, np.int32)
    for filling in range(2):
        size = 0
        for start in range(len(begins)):
            if begins[start]:
                for token in range(start, min(len(begins), start + longest)):
                    if token > start and not joined[token]:
                        break
                    if ends[token]:
                        if filling:
                            first[size], last[size] = start, token + 1
                        size += 1
        if not filling:
            first, last = np.empty(size, np.int32), np.empty(size, np.int32)
    return first, last


@njit(cache=True, nogil=True)
def span_hashes(
    tokens: np.ndarray, start: np.ndarray, end: np.ndarray, hashes: np.ndarray, multipliers: np.ndarray
) -> np.ndarray:
    """The hash of each span's text, from what `text_hashes` gives for the token types."""
    result = np.zeros(len(start), np.uint64)
    for span in range(len(start)):
        for at in range(start[span], end[span]):
            result[span] = result[span] * multipliers[tokens[at]] + hashes[tokens[at]]
    return result


def character_hashes(codes: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """What `text_hashes` gives for each stretch of these code points."""
    each = np.arange(len(codes), dtype=np.int32)
    spans = start.astype(np.int32), end.astype(np.int32)
    return span_hashes(each, *spans, codes.astype(np.uint64), np.full(len(codes), HASH_BASE))


@njit(cache=True, nogil=True)
def _commonest(starts: np.ndarray, members: np.ndarray, values: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    counts = np.zeros(size, np.int32)
    best, share = np.zeros(len(starts) - 1, np.int32), np.zeros(len(starts) - 1, np.float32)
    for group in range(len(best)):
        for at in range(starts[group], starts[group + 1]):
            if values[members[at]] >= 0:
                counts[values[members[at]]] += 1
        best[group], most = members[starts[group]], 0
        for at in range(starts[group], starts[group + 1]):
            value = values[members[at]]
            if value >= 0:
                if counts[value] > most:
                    best[group], most = members[at], counts[value]
                counts[value] = 0
        share[group] = most / (starts[group + 1] - starts[group])
    return best, share
