"""Evidence from a multilingual encoder, for the commoner terms of both languages."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.numeric.ragged import group_max, table

Encode = Callable[[Sequence[str]], np.ndarray]
# Encoding takes far longer than all else, and an encoder knows little about rare terms.
MAX_TERMS, MAX_WORDS, MAX_PHRASES = 12_000, 8000, 3000
LEAST_FREQUENCY = 3
NEAREST, HUB_NEIGHBOURS, BLOCK = 5, 10, 2000


class Encoded:
    def __init__(self, ja: JapaneseTerms, en: EnglishTerms, wanted: np.ndarray, encode: Encode) -> None:
        """`wanted` marks the Japanese terms that may be encoded."""
        words = np.diff(en.word_starts)
        whole = (words > 1) & (words <= 3) & (en.traits["en_free_left"] > 0.2) & (en.traits["en_free_right"] > 0.2)
        terms = _commonest(ja.frequency, wanted, MAX_TERMS)
        phrases = np.append(
            _commonest(en.frequency, words == 1, MAX_WORDS), _commonest(en.frequency, whole, MAX_PHRASES)
        )
        self._term_row, self._phrase_row = np.full(len(ja), -1), np.full(len(en), -1)
        self.nearest: sparse.csr_array = table([], [], 1, (len(ja), len(en)))
        if not len(terms) or not len(phrases):
            return
        self._term_row[terms], self._phrase_row[phrases] = np.arange(len(terms)), np.arange(len(phrases))
        self._left = encode([ja.written[term] for term in terms.tolist()])
        self._right = encode([en.text(phrase) for phrase in phrases.tolist()])
        # A phrase that is close to every term is a hub, and its closeness counts less (CSLS).
        self._hubness = _closest(self._right, self._left, HUB_NEIGHBOURS, 0)[1].mean(1)
        found, scores = _closest(self._left, self._right, NEAREST, self._hubness / 2)
        self._best = scores.max(1)
        self.nearest = table(np.repeat(terms, found.shape[1]), phrases[found.ravel()], 1, (len(ja), len(en)))

    def features(self, term: np.ndarray, phrase: np.ndarray) -> dict[str, np.ndarray]:
        left, right = self._term_row[term], self._phrase_row[phrase]
        both = (left >= 0) & (right >= 0)
        cosine, local, nearness = np.zeros((3, len(term)), np.float32)
        if both.any():
            for rows in np.array_split(np.flatnonzero(both), len(both) // BLOCK + 1):
                cosine[rows] = np.einsum("ij,ij->i", self._left[left[rows]], self._right[right[rows]])
            local[both] = cosine[both] - self._hubness[right[both]] / 2
            nearness[both] = np.exp(15 * (local[both] - self._best[left[both]]))
        return {
            "encoded_term": left >= 0,
            "encoded_pair": both,
            "encoded_best": group_max(term, cosine.clip(0), len(self._term_row))[term],
            "encoder_cosine": cosine,
            "encoder_close": cosine**8,
            "encoder_local": local,
            "encoder_nearness": nearness,
        }


def _commonest(frequency: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    found = np.flatnonzero(allowed & (frequency >= LEAST_FREQUENCY))
    return found[np.argsort(-frequency[found], kind="stable")[:count]]


def _closest(
    queries: np.ndarray, targets: np.ndarray, count: int, penalty: np.ndarray | int
) -> tuple[np.ndarray, np.ndarray]:
    count = min(count, len(targets))
    found, scores = np.empty((len(queries), count), np.int64), np.empty((len(queries), count), np.float32)
    for start in range(0, len(queries), BLOCK):
        block = queries[start : start + BLOCK] @ targets.T - penalty
        found[start : start + BLOCK] = best = np.argpartition(-block, count - 1)[:, :count]
        scores[start : start + BLOCK] = np.take_along_axis(block, best, 1)
    return found, scores
