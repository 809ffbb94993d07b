"""Composition: which English words the pieces of a term mean or sound like, and how well they cover a phrase."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.sound.search import LONGEST_PIECE, Sounds, find_pieces, merge_rules
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.glosses import Glosses
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.knowledge import Knowledge
from taiyaku.numeric.ragged import Ragged, code_points, offer, offsets, owners, ranges, rows_of, text_hashes

CHANNELS = ("gloss", "learnt", "reading", "loan", "stated")
GLOSS, LEARNT, READING, LOAN, STATED = range(len(CHANNELS))
FEATURES = (
    *(f"{channel}_{what}" for channel in CHANNELS for what in ("ja", "en", "strength")),
    *(f"parts_{what}" for what in ("score", "ja", "en", "weakest", "exact", "overlap", "swaps", "first", "last")),
)
PHRASES_PER_WORD = 70
_KANA = [chr(code) for code in (*range(0x3041, 0x3097), *range(0x30A1, 0x30F7))]


class Parts(NamedTuple):
    """For each term of a batch: English words, and the characters that account for them as the bits of a mask."""

    starts: np.ndarray
    word: np.ndarray
    mask: np.ndarray
    strength: np.ndarray
    channel: np.ndarray
    length: np.ndarray  # of each term


class Composer:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, glosses: Glosses, knowledge: Knowledge) -> None:
        self.ja, self.en = ja, en
        corpus = ja.texts.corpus
        syllables = [*_KANA, *(kana + small for kana in _KANA for small in "ゃゅょャュョ")]
        spelled = {kana: [(fold(romanise(kana)), 0.8)] for kana in syllables}
        spelled |= {vowel: [("u", 0.5), ("", 0.5)] for vowel in "うウ"} | {"ー": [("", 0.8)]}
        spelled |= {mark: [("ga", 0.4), ("ka", 0.2), ("ke", 0.5)] for mark in "ヶケ"}
        analysed: dict[str, list[tuple[str, float]]] = {}
        for key, kana in zip(corpus.key, corpus.lemma_reading, strict=True):
            if kana:
                analysed.setdefault(key, []).append((fold(romanise(kana)), 0.5))
        rules = merge_rules(knowledge.readings, spelled, analysed)
        # The dictionary's reading of a whole term would give a hidden word away, so it serves only longer terms.
        corpus = en.texts.corpus
        letters = (
            text.lower() if text.isascii() else key for text, key in zip(corpus.surface, corpus.key, strict=True)
        )
        english = list(zip(letters, en.type_word.tolist(), strict=True))
        self._romaji = Sounds(english, rules, merge_rules(glosses.readings), romaji=True)
        self._loans = Sounds(english, knowledge.loans, {}, romaji=False)
        self._letters = Sounds(english, {c: [(c, 1.0)] for c in "abcdefghijklmnopqrstuvwxyz"}, {}, romaji=True)
        hashes = text_hashes(glosses.pieces)[0]
        self._piece_order = np.argsort(hashes)
        self._piece_hashes = hashes[self._piece_order]

        # A phrase is looked for under its rarest word, the commonest phrases first.
        roots = en.word_root[en.term_words]
        use = np.bincount(en.token_root[en.token_root >= 0], minlength=len(en.roots))
        rarest = np.minimum.reduceat(use[roots] << 32 | roots, en.word_starts[:-1]) & 0xFFFFFFFF
        phrases = np.lexsort((np.diff(en.word_starts), -en.frequency, rarest)).astype(np.int32)
        self._index = offsets(np.bincount(rarest, minlength=len(en.roots))), phrases
        self._phrases = en.word_starts, en.term_words, en.word_root, en.frequency

    def sounds(self, terms: np.ndarray) -> list[tuple[np.ndarray, ...]]:
        """Columns as `Sounds.find` gives them, for the reading, loan and stated channels."""
        keys = code_points([self.ja.keys[term] for term in terms.tolist()])
        stated = code_points([fold(romanise(self.ja.stated_readings.get(term, ""))) for term in terms.tolist()])
        term, word, first, end, strength = self._letters.find(stated)
        # Which characters a stretch of the reading spells is a guess, by proportion.
        scale = np.diff(keys[0])[term] / np.diff(stated[0])[term]
        start, stop = np.rint(first * scale).astype(np.int32), np.rint(end * scale).astype(np.int32)
        kept = (stop > start) & (strength > 0.99)
        spelled = term, word, start, stop, np.minimum((end - first) / 6, 1)
        loans = self._loans.find(keys)
        loans = tuple(column[~self.ja.native[terms[loans[0]]]] for column in loans)
        return [self._romaji.find(keys), loans, tuple(column[kept] for column in spelled)]

    def parts(self, terms: np.ndarray, glossed: sparse.csr_array, learnt: sparse.csr_array) -> Parts:
        """`glossed` and `learnt` are pieces by English words. A term is never its own piece."""
        keys = code_points([self.ja.keys[term] for term in terms.tolist()])
        term, piece, first, end = _proper_pieces(keys, self._piece_hashes).T
        piece = self._piece_order[piece]
        found = []
        for starts, words, weights in map(rows_of, (glossed, learnt)):
            cells = ranges(starts[piece], starts[piece + 1])
            owner = owners(offsets(starts[piece + 1] - starts[piece]))
            found.append((term[owner], words[cells], first[owner], end[owner], weights[cells]))
        channels = [*found, *self.sounds(terms)]
        term, word, first, end, strength = map(np.concatenate, zip(*channels, strict=True))
        channel = owners(offsets([len(columns[0]) for columns in channels]))
        order = np.argsort(term, kind="stable")
        mask = (1 << end.astype(np.int64)) - (1 << first.astype(np.int64))
        starts = offsets(np.bincount(term, minlength=len(terms)))
        return Parts(
            starts, word[order], mask[order], strength[order].astype(np.float32), channel[order], np.diff(keys[0])
        )

    def shortlist(self, parts: Parts, count: int) -> np.ndarray:
        """For each term, the English terms that its parts cover best; -1 pads."""
        return _shortlist(tuple(parts), self._phrases, self._index, count)

    def features(self, parts: Parts, starts: np.ndarray, candidates: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(FEATURES, _features(tuple(parts), self._phrases, (starts, candidates)).T, strict=True))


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
            shortest = 0 if codes[starts[key] + first] >= 0x3400 or codes[starts[key] + first] < 128 else 1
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
def _link(parts: tuple, term: int, word_root: np.ndarray, head: np.ndarray, chain: np.ndarray) -> None:
    """Chain a term's parts by their root. An entry of `head` before the term's first part is left from another."""
    for part in range(parts[0][term], parts[0][term + 1]):
        chain[part] = head[word_root[parts[1][part]]]
        head[word_root[parts[1][part]]] = part


@njit(cache=True, nogil=True)
def _cover(
    parts: tuple, term: int, phrases: tuple, phrase: int, head: np.ndarray, chain: np.ndarray, out: np.ndarray
) -> float:
    """Give each word of the phrase the part that adds most, write FEATURES to `out`, and return the score."""
    starts, words, masks, strengths, channels, lengths = parts
    word_starts, term_words, word_root, _ = phrases
    first, last = word_starts[phrase], word_starts[phrase + 1]
    count, length = last - first, lengths[term]
    out[:] = 0
    covered = previous = explained = 0
    total, weakest = 0.0, 1.0
    for at in range(first, last):
        word, best, gain = term_words[at], -1, 0.0
        part = head[word_root[word]]
        while part >= starts[term]:
            if words[part] == word or channels[part] < READING:
                value = (_bits(masks[part] & ~covered) + 0.1) * (0.4 + strengths[part]) * (1 + (words[part] == word))
                if value > gain:
                    best, gain = part, value
            part = chain[part]
        if best < 0:
            continue
        part, seen = head[word_root[word]], 0
        while part >= starts[term]:
            if (words[part] == word or channels[part] < READING) and masks[part] == masks[best]:
                channel = channels[part]
                if not seen >> channel & 1:
                    seen |= 1 << channel
                    out[3 * channel] += _bits(masks[part] & ~covered) / length
                    out[3 * channel + 1] += 1 / count
                    out[3 * channel + 2] += strengths[part] / count
            part = chain[part]
        explained += 1
        total += strengths[best]
        weakest = min(weakest, strengths[best])
        out[19] += (words[best] == word) / count
        out[20] += _bits(masks[best] & covered) / length
        out[21] += masks[best] < previous
        out[22] += at == first
        out[23] += at == last - 1
        covered, previous = covered | masks[best], masks[best]
    if explained:
        out[16], out[17], out[18] = _bits(covered) / length, explained / count, weakest
        out[15] = out[16] ** 2 * out[17] ** 1.5 * (0.4 + 0.6 * total / explained) * (0.7 + 0.3 * out[19])
        out[15] /= 1 + 0.3 * out[20]
    return out[15]


@njit(cache=True, nogil=True)
def _shortlist(parts: tuple, phrases: tuple, index: Ragged, count: int) -> np.ndarray:
    """A quicker form of `_cover`'s score, in which each root has only its best part."""
    starts, words, masks, strengths, _, lengths = parts
    word_starts, term_words, word_root, frequency = phrases
    index_starts, indexed = index
    chosen, value = np.full(len(index_starts), -1, np.int64), np.empty(len(words), np.float32)
    best, scores = np.full((len(starts) - 1, count), -1, np.int32), np.zeros(count, np.float32)
    for term in range(len(best)):
        first = starts[term]
        for part in range(first, starts[term + 1]):
            root, value[part] = word_root[words[part]], _bits(masks[part]) * (0.4 + strengths[part])
            if chosen[root] < first or value[part] > value[chosen[root]]:
                chosen[root] = part
        scores[:] = 0.04
        for part in range(first, starts[term + 1]):
            root = word_root[words[part]]
            if chosen[root] != part or value[part] < 0.13 * lengths[term] or strengths[part] < 0.05:
                continue
            for entry in range(index_starts[root], min(index_starts[root + 1], index_starts[root] + PHRASES_PER_WORD)):
                phrase = indexed[entry]
                size = word_starts[phrase + 1] - word_starts[phrase]
                allowed = 1 if entry < index_starts[root] + 8 else 0
                covered = missing = 0
                total = 0.0
                for at in range(word_starts[phrase], word_starts[phrase + 1]):
                    found = chosen[word_root[term_words[at]]]
                    if found < first:
                        missing += 1
                        if missing > allowed:
                            break
                    else:
                        fresh = 1.0 if masks[found] & ~covered else 0.6
                        total += (
                            fresh * (0.4 + 0.6 * strengths[found]) * (1.0 if words[found] == term_words[at] else 0.7)
                        )
                        covered |= masks[found]
                if missing <= allowed:
                    score = (_bits(covered) / lengths[term]) ** 2 * total / (size + 0.5 * missing)
                    if 1.4 * score > scores[count - 1]:
                        offer(best[term], scores, phrase, score * min(frequency[phrase], 50) ** 0.08)
    return best


@njit(cache=True, nogil=True)
def _features(parts: tuple, phrases: tuple, candidates: Ragged) -> np.ndarray:
    starts, phrase = candidates
    head, chain = np.full(len(phrases[2]), -1, np.int64), np.empty(len(parts[1]), np.int64)
    result = np.zeros((len(phrase), 24), np.float32)
    for term in range(len(starts) - 1):
        _link(parts, term, phrases[2], head, chain)
        for row in range(starts[term], starts[term + 1]):
            _cover(parts, term, phrases, phrase[row], head, chain, result[row])
    return result
