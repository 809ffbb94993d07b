"""Evidence from a multilingual encoder, for the commoner terms of both languages."""

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms.collection import FREQUENT
from taiyaku.lexicon.terms.evidence import Encode, EvidenceKind, Features, Pairs, Shortlists
from taiyaku.numeric.ragged import group_max, table
from taiyaku.numeric.search import as_pairs, nearest_dense
from taiyaku.numeric.vectors import dense_dots
from taiyaku.shares import note_share

# Encoding takes far longer than all else, and an encoder knows little about rare terms.
MAX_TERMS, MAX_WORDS, MAX_PHRASES = 12_000, 8000, 3000
LONGEST_PHRASE, LEAST_FREE = 3, 0.2  # words, and the share of its uses in which no other word adjoins it
NEAREST, HUB_NEIGHBOURS = 5, 10
CLOSENESS_POWER, SHARPNESS = 8, 15  # these spread out the cosines near the top


class Encoder(EvidenceKind):
    rising = ("encoder_",)
    weight = 3.0

    def begin(self, hidden: np.ndarray, encode: Encode | None) -> bool:
        ja, en = self.collection.ja, self.collection.en
        wanted = ja.mined & ~self.collection.glosses.known & (ja.traits["ja_alone"] > 0)
        wanted[hidden] = True
        terms = _commonest(ja.frequency, wanted, MAX_TERMS)
        words = np.diff(en.word_starts)
        free = np.minimum(en.traits["en_free_left"], en.traits["en_free_right"]) > LEAST_FREE
        phrases = np.append(
            _commonest(en.frequency, words == 1, MAX_WORDS),
            _commonest(en.frequency, (words > 1) & (words <= LONGEST_PHRASE) & free, MAX_PHRASES),
        )
        if encode is None or not len(terms) or not len(phrases):
            return False
        note_share("terms encoded", len(terms), wanted.sum())
        self._term_row, self._phrase_row = np.full(len(ja), -1), np.full(len(en), -1)
        self._term_row[terms], self._phrase_row[phrases] = np.arange(len(terms)), np.arange(len(phrases))
        self._left = encode([ja.written[term] for term in terms.tolist()])
        self._right = encode([en.text(phrase) for phrase in phrases.tolist()])
        # A phrase that is close to every term is a hub, and its closeness counts less (CSLS).
        self._hubness = nearest_dense(self._right, self._left, HUB_NEIGHBOURS)[1].mean(1)
        queries = np.column_stack([self._left, np.ones(len(terms), np.float32)])
        found, scores = nearest_dense(queries, np.column_stack([self._right, -self._hubness / 2]), NEAREST)
        self._best, (rows, columns) = scores[:, 0], as_pairs(found)
        self._nearest = table(terms[rows], phrases[columns], 1, (len(ja), len(en)))
        return True

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        return self._nearest[terms]

    def measure(self, pairs: Shortlists) -> Features:
        left, right = self._term_row[pairs.ja], self._phrase_row[pairs.en]
        both = (left >= 0) & (right >= 0)
        cosine, local, nearness = np.zeros((3, len(left)), np.float32)
        cosine[both] = dense_dots(self._left, self._right, left[both], right[both])
        local[both] = cosine[both] - self._hubness[right[both]] / 2
        nearness[both] = np.exp(SHARPNESS * (local[both] - self._best[left[both]]))
        return {
            "encoded_term": left >= 0,
            "encoded_pair": both,
            "encoded_best": group_max(pairs.row, cosine.clip(0), len(pairs.terms))[pairs.row],
            "encoder_cosine": cosine,
            "encoder_close": cosine**CLOSENESS_POWER,
            "encoder_local": local,
            "encoder_nearness": nearness,
        }

    def strength(self, pairs: Pairs) -> np.ndarray:
        return pairs.column("encoder_close")


def _commonest(frequency: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
    found = np.flatnonzero(allowed & (frequency >= FREQUENT))
    return found[np.argsort(-frequency[found], kind="stable")[:count]]
