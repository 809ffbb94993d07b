"""Covering an English phrase with the parts of a Japanese term: 火山 + 監視 with volcano + monitoring.

Several kinds of evidence say which English words a stretch of a term stands for. Their parts are weighed together
here, so that one stretch may be accounted for by its gloss and the next by its sound.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.sound.search import LONGEST_PIECE, find_pieces
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.numeric.ragged import Ragged, code_points, offer, offsets, owners, ranges, rows_of, text_hashes

# What is measured of a cover. Each source of parts then has its own shares of both sides, and its mean strength.
MEASURES = ("score", "ja", "en", "weakest", "exact", "overlap", "swaps", "first", "last")
SCORE, JA, EN, WEAKEST, EXACT, OVERLAP, SWAPS, FIRST, LAST = range(len(MEASURES))
SOURCE_MEASURES = ("ja", "en", "strength")

BASE_STRENGTH = 0.4  # what the weakest part counts, where the strongest counts 1
DERIVATIVE = 0.7  # what compression counts for a part that means compress
OVERLAP_COST = 0.3  # of using the same characters for two words
ENGLISH_POWER = 1.5  # of the share of the phrase that is covered; the term's share is squared

# The search for phrases
PHRASES_PER_WORD = 70
PHRASES_WITH_A_GAP = 8  # only so many of a word's commonest phrases may have a word that no part accounts for
LEAST_PART, LEAST_STRENGTH, LEAST_SCORE = 0.13, 0.05, 0.04
REUSED_PART, GAP_COST = 0.6, 0.5
COMMON, FREQUENCY_POWER = 50, 0.08  # a slight preference for commoner phrases
FIRST_KANJI, FIRST_NON_ASCII = 0x3400, 0x80


class Parts(NamedTuple):
    """Stretches of a batch's terms, each with an English word that it may stand for."""

    term: np.ndarray  # its place in the batch
    word: np.ndarray
    first: np.ndarray  # character
    end: np.ndarray
    strength: np.ndarray
    takes_derivatives: bool  # a gloss may be used in another form; a sound may not


class PieceFinder:
    """Finds given strings inside terms. A term is never its own piece, so its own entry is no evidence for it."""

    def __init__(self, pieces: list[str]) -> None:
        hashes = text_hashes(pieces)[0]
        self._order = np.argsort(hashes)
        self._hashes = hashes[self._order]

    def parts(self, keys: list[str], meanings: sparse.csr_array) -> Parts:
        """`meanings` has pieces by English words."""
        term, piece, first, end = _proper_pieces(code_points(keys), self._hashes).T
        piece = self._order[piece]
        starts, words, weights = rows_of(meanings)
        cells = ranges(starts[piece], starts[piece + 1])
        owner = owners(offsets(starts[piece + 1] - starts[piece]))
        return Parts(term[owner], words[cells], first[owner], end[owner], weights[cells], takes_derivatives=True)


class PhraseIndex:
    """Each English phrase under its rarest word, the commonest phrases first."""

    def __init__(self, en: EnglishTerms) -> None:
        roots = en.word_root[en.term_words]
        use = np.bincount(en.token_root[en.token_root >= 0], minlength=len(en.roots))
        by_use = use[roots] << 32 | roots
        rarest = np.minimum.reduceat(by_use, en.word_starts[:-1]) & 0xFFFFFFFF
        by_use[roots == rarest[owners(en.word_starts)]] |= 1 << 62
        next_rarest = np.minimum.reduceat(by_use, en.word_starts[:-1]) & 0xFFFFFFFF
        phrases = np.lexsort((np.diff(en.word_starts), -en.frequency, rarest)).astype(np.int32)
        # The words are copied in this order, since looking each phrase up takes most of a search's time.
        words = ranges(en.word_starts[phrases], en.word_starts[phrases + 1])
        self.by_root = (
            offsets(np.bincount(rarest, minlength=len(en.roots))),
            phrases,
            next_rarest[phrases].astype(np.int32),
            np.minimum(en.frequency[phrases], COMMON) ** FREQUENCY_POWER,
            offsets(np.diff(en.word_starts)[phrases]),
            en.term_words[words],
            roots[words],
        )
        self.phrases = en.word_starts, en.term_words, en.word_root


class Cover:
    """The parts of a batch of terms, from all their named sources."""

    def __init__(self, index: PhraseIndex, lengths: np.ndarray, sources: Mapping[str, Parts]) -> None:
        self._index, self._sources = index, list(sources)
        term, word, first, end, strength = (np.concatenate([each[i] for each in sources.values()]) for i in range(5))
        source = owners(offsets([len(each.term) for each in sources.values()]))
        loose = np.array([each.takes_derivatives for each in sources.values()])[source]
        characters = (1 << end.astype(np.int64)) - (1 << first.astype(np.int64))  # as the bits of a mask
        order = np.argsort(term, kind="stable")
        columns = word.astype(np.int32), characters, strength.astype(np.float32), source, loose
        starts = offsets(np.bincount(term, minlength=len(lengths)))
        self._parts = starts, *(column[order] for column in columns), lengths

    def best_phrases(self, count: int) -> np.ndarray:
        """For each term, the phrases that its parts cover best; -1 pads."""
        return _best_phrases(self._parts, self._index.phrases[2], self._index.by_root, count)

    def measure(self, candidates: Ragged) -> dict[str, np.ndarray]:
        names = [f"parts_{name}" for name in MEASURES]
        names += [f"{source}_{name}" for source in self._sources for name in SOURCE_MEASURES]
        return dict(zip(names, _measure(self._parts, self._index.phrases, candidates, len(names)).T, strict=True))


@njit(cache=True, nogil=True)
def _proper_pieces(keys: Ragged, hashes: np.ndarray) -> np.ndarray:
    """Rows of: key, piece, first character, end. Kana and Latin pieces have at least two characters."""
    starts, codes = keys
    pieces = np.empty((64, LONGEST_PIECE), np.int32)
    found, size = np.empty((len(codes) * LONGEST_PIECE, 4), np.int32), 0
    for key in range(len(starts) - 1):
        length = starts[key + 1] - starts[key]
        find_pieces(codes[starts[key] : starts[key + 1]], hashes, pieces)
        for first in range(length):
            shortest = (
                0 if codes[starts[key] + first] >= FIRST_KANJI or codes[starts[key] + first] < FIRST_NON_ASCII else 1
            )
            for span in range(shortest, min(LONGEST_PIECE, length - 1)):
                if pieces[first, span] >= 0:
                    found[size, 0], found[size, 1] = key, pieces[first, span]
                    found[size, 2], found[size, 3] = first, first + span + 1
                    size += 1
    return found[:size]


@njit(cache=True, nogil=True)
def _bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@njit(cache=True, nogil=True)
def _at_least(floor: float, share: float) -> float:
    """From `floor` to 1, as `share` goes from 0 to 1."""
    return floor + (1 - floor) * share


@njit(cache=True, nogil=True)
def _link(parts: tuple, term: int, word_root: np.ndarray, head: np.ndarray, chain: np.ndarray) -> None:
    """Chain a term's parts by their root. An entry of `head` before the term's first part is left from another."""
    for part in range(parts[0][term], parts[0][term + 1]):
        chain[part] = head[word_root[parts[1][part]]]
        head[word_root[parts[1][part]]] = part


@njit(cache=True, nogil=True)
def _cover(
    parts: tuple, term: int, phrases: tuple, phrase: int, head: np.ndarray, chain: np.ndarray, out: np.ndarray
) -> None:
    """Give each word of the phrase the part that adds most, and write the measures to `out`."""
    starts, words, masks, strengths, sources, loose, lengths = parts
    word_starts, term_words, word_root = phrases
    first, last = word_starts[phrase], word_starts[phrase + 1]
    count, length = last - first, lengths[term]
    out[:] = 0
    covered = previous = explained = 0
    total, weakest = 0.0, 1.0
    for at in range(first, last):
        word, best, gain = term_words[at], -1, 0.0
        part = head[word_root[word]]
        while part >= starts[term]:
            if words[part] == word or loose[part]:
                fresh = _bits(masks[part] & ~covered) + 0.1  # a part that adds nothing is still better than none
                value = fresh * (BASE_STRENGTH + strengths[part]) * (1 + (words[part] == word))
                if value > gain:
                    best, gain = part, value
            part = chain[part]
        if best < 0:
            continue
        part, seen = head[word_root[word]], 0
        while part >= starts[term]:
            if (words[part] == word or loose[part]) and masks[part] == masks[best]:
                source = sources[part]
                if not seen >> source & 1:
                    seen |= 1 << source
                    own = LAST + 1 + len(SOURCE_MEASURES) * source
                    out[own] += _bits(masks[part] & ~covered) / length
                    out[own + 1] += 1 / count
                    out[own + 2] += strengths[part] / count
            part = chain[part]
        explained += 1
        total += strengths[best]
        weakest = min(weakest, strengths[best])
        out[EXACT] += (words[best] == word) / count
        out[OVERLAP] += _bits(masks[best] & covered) / length
        out[SWAPS] += masks[best] < previous
        out[FIRST] += at == first
        out[LAST] += at == last - 1
        covered, previous = covered | masks[best], masks[best]
    if explained:
        out[JA], out[EN], out[WEAKEST] = _bits(covered) / length, explained / count, weakest
        quality = _at_least(BASE_STRENGTH, total / explained) * _at_least(DERIVATIVE, out[EXACT])
        out[SCORE] = out[JA] ** 2 * out[EN] ** ENGLISH_POWER * quality / (1 + OVERLAP_COST * out[OVERLAP])


@njit(cache=True, nogil=True)
def _best_phrases(parts: tuple, word_root: np.ndarray, index: tuple, count: int) -> np.ndarray:
    """A quicker form of `_cover`'s score, in which each root has only its best part."""
    starts, words, masks, strengths, _, _, lengths = parts
    index_starts, phrases, next_rarest, preference, word_starts, term_words, term_roots = index
    chosen, value = np.full(len(index_starts), -1, np.int32), np.empty(len(words), np.float32)
    best, scores = np.full((len(starts) - 1, count), -1, np.int32), np.zeros(count, np.float32)
    for term in range(len(best)):
        first = starts[term]
        for part in range(first, starts[term + 1]):
            root, value[part] = word_root[words[part]], _bits(masks[part]) * (BASE_STRENGTH + strengths[part])
            if chosen[root] < first or value[part] > value[chosen[root]]:
                chosen[root] = part
        scores[:] = LEAST_SCORE
        for part in range(first, starts[term + 1]):
            root = word_root[words[part]]
            if chosen[root] != part or value[part] < LEAST_PART * lengths[term] or strengths[part] < LEAST_STRENGTH:
                continue
            for entry in range(index_starts[root], min(index_starts[root + 1], index_starts[root] + PHRASES_PER_WORD)):
                allowed = 1 if entry < index_starts[root] + PHRASES_WITH_A_GAP else 0
                if not allowed and chosen[next_rarest[entry]] < first:  # true of most, and quicker to see
                    continue
                size = word_starts[entry + 1] - word_starts[entry]
                covered = missing = 0
                total = 0.0
                for at in range(word_starts[entry], word_starts[entry + 1]):
                    found = chosen[term_roots[at]]
                    if found < first:
                        missing += 1
                        if missing > allowed:
                            break
                    else:
                        fresh = 1.0 if masks[found] & ~covered else REUSED_PART
                        form = 1.0 if words[found] == term_words[at] else DERIVATIVE
                        total += fresh * form * _at_least(BASE_STRENGTH, strengths[found])
                        covered |= masks[found]
                if missing <= allowed:
                    score = (_bits(covered) / lengths[term]) ** 2 * total / (size + GAP_COST * missing)
                    if score * preference[entry] > scores[count - 1]:
                        offer(best[term], scores, phrases[entry], score * preference[entry])
    return best


@njit(cache=True, nogil=True)
def _measure(parts: tuple, phrases: tuple, candidates: Ragged, columns: int) -> np.ndarray:
    starts, phrase = candidates
    head, chain = np.full(len(phrases[2]), -1, np.int64), np.empty(len(parts[1]), np.int64)
    result = np.zeros((len(phrase), columns), np.float32)
    for term in range(len(starts) - 1):
        _link(parts, term, phrases[2], head, chain)
        for row in range(starts[term], starts[term + 1]):
            _cover(parts, term, phrases, phrase[row], head, chain, result[row])
    return result
