"""How much of a Japanese title an English one accounts for, and the reverse."""

import numpy as np
from numba import njit

from taiyaku.numeric.ragged import Ragged


@njit(cache=True, nogil=True)
def cover(
    ja: np.ndarray,
    en: np.ndarray,
    ja_words: Ragged,
    pieces: Ragged,
    en_words: Ragged,
    meanings: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of titles in turn, how well each Japanese word is accounted for, and each English one, up to 1.

    `meanings` has, for each piece, English words, how well the piece stands for each, and what share of a gloss each
    is. An English word counts as much as the best piece that means it. A piece counts by the shares of it that the
    English title has, and a character of a Japanese word as much as the best piece over it.
    Fastest when equal `ja` are next to each other.
    """
    starts, words, strengths, shares = meanings
    ja_found = np.zeros((ja_words[0][ja + 1] - ja_words[0][ja]).sum(), np.float32)
    en_found = np.zeros((en_words[0][en + 1] - en_words[0][en]).sum(), np.float32)
    # The cells of `meanings` that the present Japanese title has, chained by English word.
    latest = np.full(width, -1, np.int64)
    chain = np.empty((0, 3), np.int64)  # the cell, its piece, and the word's link before
    spans, summed, best, characters = pieces[1][:0], ja_found[:0], ja_found[:0], ja_found[:0]
    ja_done = en_done = 0
    for pair in range(len(ja)):
        if pair == 0 or ja[pair] != ja[pair - 1]:
            latest[words[chain[:, 0]]] = -1
            spans = pieces[1][pieces[0][ja[pair]] : pieces[0][ja[pair] + 1]]
            chain = _chain(spans[:, 2], starts, words, latest)
            summed, best = np.zeros(len(spans), np.float32), np.zeros(len(spans), np.float32)
            characters = np.zeros(spans[:, 1].max() if len(spans) else 0, np.float32)
        for at in range(en_words[0][en[pair]], en_words[0][en[pair] + 1]):
            link = latest[en_words[1][at]]
            while link >= 0:
                cell, piece, link = chain[link, 0], chain[link, 1], chain[link, 2]
                en_found[en_done] = max(en_found[en_done], strengths[cell])
                summed[piece] += shares[cell]
                best[piece] = max(best[piece], strengths[cell])
            en_done += 1
        for piece in range(len(spans)):
            if summed[piece] > 0:
                for character in range(spans[piece, 0], spans[piece, 1]):
                    characters[character] = max(characters[character], min(summed[piece], best[piece]))
                summed[piece] = best[piece] = 0
        for at in range(ja_words[0][ja[pair]], ja_words[0][ja[pair] + 1]):
            start, end = ja_words[1][at, 0], ja_words[1][at, 1]
            for character in range(start, end):
                ja_found[ja_done] += characters[character] / (end - start)
            ja_done += 1
        characters[:] = 0
    return ja_found, en_found


@njit(cache=True, nogil=True)
def _chain(numbers: np.ndarray, starts: np.ndarray, words: np.ndarray, latest: np.ndarray) -> np.ndarray:
    chain, size = np.empty(((starts[numbers + 1] - starts[numbers]).sum(), 3), np.int64), 0
    for piece, number in enumerate(numbers):
        for cell in range(starts[number], starts[number + 1]):
            chain[size, 0], chain[size, 1], chain[size, 2] = cell, piece, latest[words[cell]]
            latest[words[cell]] = size
            size += 1
    return chain


@njit(cache=True, nogil=True)
def weigh(found: np.ndarray, titles: np.ndarray, starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each of `titles`, the weight of its words that `cover` found, and of all its words."""
    sums, done = np.zeros((2, len(titles)), np.float32), 0
    for pair, title in enumerate(titles):
        for at in range(starts[title], starts[title + 1]):
            sums[0, pair] += weights[at] * found[done]
            sums[1, pair] += weights[at]
            done += 1
    return sums
