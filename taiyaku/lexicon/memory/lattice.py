"""Aligning two texts in order: a pair hidden Markov model over beads, which are runs of sentences that match.

Node (i, j) stands after i Japanese and j English sentences. A bead leads from one node to a later one, and a gap
passes over one sentence. Only a band of nodes is visited: columns low[i] to high[i] of row i.

Evidence is a log ratio: how much likelier something is in a translation than in unrelated sentences of the same texts.
So a gap has the evidence 0.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from taiyaku.lexicon.memory.passages import TITLE

SHAPES = np.array([(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)])  # Japanese and English sentences
LONGEST_RUN = 3
MATCH, JA_GAP, EN_GAP = range(3)
IMPOSSIBLE = -1e30

# The variance of a translation's log length is a + b / characters.
LENGTH_VARIANCE, SHORT_VARIANCE = 0.03, 2.5
# The share of translations whose length is freer, and by what factor their variance is greater.
FREE_SHARE, FREE_VARIANCE = 0.1, 7.0
# The share of translations whose words count for little, and for how much.
FREELY_WORDED, FREE_WEIGHT = 0.05, 0.1
TITLES_AGREE = 3.0  # the log odds that the titles of paired texts match, whatever their words


class Sentences(NamedTuple):
    """One language's sentences, with what the model needs of their words."""

    word_starts: np.ndarray
    words: np.ndarray
    rate: np.ndarray  # of each of `words`, among the words of its text
    missed: np.ndarray  # by word: log P(a translation has no word linked to it)
    link_starts: np.ndarray  # by word
    links: np.ndarray  # words of the other language
    odds: np.ndarray  # P(a translation has that word) / P(it has no linked word)
    length_sums: np.ndarray  # in English characters, up to each sentence
    kind: np.ndarray
    opens_block: np.ndarray


class BeadModel(NamedTuple):
    """Logs of probabilities or of their ratios."""

    steps: np.ndarray  # from state to state
    shapes: np.ndarray
    edges: np.ndarray  # where a bead's sides disagree or agree on starting or ending a block
    kinds: np.ndarray  # likewise for the kind of block
    length_mean: float  # of any sentence
    length_variance: float
    word_weight: float


@njit(cache=True, nogil=True)
def word_evidence(
    own: Sentences, other: Sentences, first: int, other_first: int, low: np.ndarray, high: np.ndarray, head: np.ndarray
) -> np.ndarray:
    """By own sentence, the other side's first sentence less `low`, and the length of its run: the log ratio

        Σ over own words of  missed + log(1 + odds / P(so long a run has the linked word by chance)),

    by the best link of each word. `head` is scratch space, -1 for each word of the other side.
    """
    count = len(low) - 1
    evidence = np.full((count, (high - low).max() + 1, LONGEST_RUN), IMPOSSIBLE, np.float32)
    for i in range(count):
        words = own.words[own.word_starts[first + i] : own.word_starts[first + i + 1]]
        size, missed = 0, 0.0
        for word in words:
            size += own.link_starts[word + 1] - own.link_starts[word]
            missed += own.missed[word]
        chain = np.empty((size, 3), np.int64)  # the next entry for the same target, the word's place, and the link
        size = 0
        for place in range(len(words)):
            for link in range(own.link_starts[words[place]], own.link_starts[words[place] + 1]):
                chain[size, 0], chain[size, 1], chain[size, 2] = head[own.links[link]], place, link
                head[own.links[link]] = size
                size += 1
        start, width = other_first + low[i], min(high[i] + LONGEST_RUN, high[count]) - low[i]
        best = np.zeros((width, len(words)), np.float32)
        for j in range(width):
            for at in range(other.word_starts[start + j], other.word_starts[start + j + 1]):
                entry = head[other.words[at]]
                while entry >= 0:
                    place = chain[entry, 1]
                    best[j, place] = max(best[j, place], own.odds[chain[entry, 2]] / other.rate[at])
                    entry = chain[entry, 0]
        for entry in range(size):
            head[own.links[chain[entry, 2]]] = -1
        for j in range(high[i] - low[i] + 1):
            for run in range(min(LONGEST_RUN, width - j)):
                chances, total = other.word_starts[start + j + run + 1] - other.word_starts[start + j], missed
                for place in range(len(words)):
                    found = max(best[j, place], best[j + run // 2, place], best[j + run, place])
                    if found > 0:
                        total += np.log1p(found / chances)
                evidence[i, j, run] = total
    return evidence


@njit(cache=True, nogil=True)
def usual_variance(ja: float | np.ndarray, en: float | np.ndarray) -> float | np.ndarray:
    """Of the log of the ratio of a translation's length to its original's."""
    return LENGTH_VARIANCE + 2 * SHORT_VARIANCE / (ja + en + 4)


@njit(cache=True, nogil=True)
def length_evidence(ja: float, en: float, sentences: int, mean: float, variance: float) -> float:
    """The log ratio of P(the lengths | a translation) to P(the lengths | unrelated), for logs that are normal."""
    one, other = np.log(ja + 2), np.log(en + 2)
    usual = usual_variance(ja, en)
    fall = -((one - other) ** 2) / (2 * usual)
    density = (1 - FREE_SHARE) * np.exp(fall) + FREE_SHARE * np.exp(fall / FREE_VARIANCE) / np.sqrt(FREE_VARIANCE)
    surprise = min(((one + other) / 2 - mean - np.log(sentences / 2)) ** 2 / (2 * variance), 2.0)
    return np.log(density * np.sqrt(variance / usual) + 1e-6) + surprise


@njit(cache=True, nogil=True)
def bead_evidence(
    ja: Sentences,
    en: Sentences,
    model: BeadModel,
    firsts: tuple[int, int],
    band: tuple,
    evidence: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """By row, column less `low`, and shape: the log ratio of the bead that starts there. No bead leaves its block."""
    low, high, top, bottom = band
    scores = np.full((len(low), (high - low).max() + 1, len(SHAPES)), IMPOSSIBLE, np.float32)
    for i in range(len(low) - 1):
        for j in range(low[i], high[i] + 1):
            s, t = firsts[0] + i, firsts[1] + j
            for shape in range(len(SHAPES)):
                a, b = SHAPES[shape, 0], SHAPES[shape, 1]
                if i + a >= len(low) or not low[i + a] <= j + b <= high[i + a]:
                    continue
                fits, words = (ja.kind[s] == TITLE) == (en.kind[t] == TITLE), 0.0
                for k in range(a):
                    fits = fits and not (k and ja.opens_block[s + k]) and j >= low[i + k]
                    words += evidence[0][i + k, j - low[i + k], b - 1] if fits else 0
                for k in range(b):
                    fits = fits and not (k and en.opens_block[t + k]) and top[j + k] <= i <= bottom[j + k]
                    words += evidence[1][j + k, i - top[j + k], a - 1] if fits else 0
                if not fits:
                    continue
                lengths = ja.length_sums[s + a] - ja.length_sums[s], en.length_sums[t + b] - en.length_sums[t]
                score = length_evidence(*lengths, a + b, model.length_mean, model.length_variance)
                score += _add(model.word_weight * words, np.log(FREELY_WORDED) + FREE_WEIGHT * words)
                score += model.kinds[int(ja.kind[s] == en.kind[t])]
                score += model.edges[int(ja.opens_block[s] == en.opens_block[t])]
                score += model.edges[int(ja.opens_block[s + a] == en.opens_block[t + b])]
                scores[i, j - low[i], shape] = max(score, 0) + TITLES_AGREE if ja.kind[s] == TITLE else score
    return scores


@njit(cache=True, nogil=True)
def _add(one: float, other: float) -> float:
    """log(exp(one) + exp(other))"""
    high, low = max(one, other), min(one, other)
    return high if low < high - 20 or low <= IMPOSSIBLE else high + np.log1p(np.exp(low - high))


@njit(cache=True, nogil=True)
def sum_paths(scores: np.ndarray, low: np.ndarray, high: np.ndarray, steps: np.ndarray, shapes: np.ndarray) -> tuple:
    """Forward and backward: for each node and next step, the log weight of all the ways to it; and for each node
    and last step, that of all the ways on from it."""
    rows = len(low)
    arrived = np.full((rows, scores.shape[1], 3), IMPOSSIBLE)
    before, after = arrived.copy(), arrived.copy()
    arrived[0, 0, MATCH] = 0
    for i in range(rows):
        for j in range(low[i], high[i] + 1):
            at = j - low[i]
            for state in range(3):
                for last in range(3):
                    before[i, at, state] = _add(before[i, at, state], arrived[i, at, last] + steps[last, state])
            if j < high[i]:
                arrived[i, at + 1, EN_GAP] = before[i, at, EN_GAP]
            if i + 1 < rows and j >= low[i + 1]:
                arrived[i + 1, j - low[i + 1], JA_GAP] = before[i, at, JA_GAP]
            for shape in range(len(SHAPES)):
                if scores[i, at, shape] > IMPOSSIBLE / 2:
                    row = i + SHAPES[shape, 0]
                    to = j + SHAPES[shape, 1] - low[row]
                    weight = before[i, at, MATCH] + shapes[shape] + scores[i, at, shape]
                    arrived[row, to, MATCH] = _add(arrived[row, to, MATCH], weight)
    for i in range(rows - 1, -1, -1):
        for j in range(high[i], low[i] - 1, -1):
            at, bead = j - low[i], IMPOSSIBLE
            for shape in range(len(SHAPES)):
                if scores[i, at, shape] > IMPOSSIBLE / 2:
                    row = i + SHAPES[shape, 0]
                    onward = after[row, j + SHAPES[shape, 1] - low[row], MATCH]
                    bead = _add(bead, shapes[shape] + scores[i, at, shape] + onward)
            down = after[i + 1, j - low[i + 1], JA_GAP] if i + 1 < rows and j >= low[i + 1] else IMPOSSIBLE
            across = after[i, at + 1, EN_GAP] if j < high[i] else IMPOSSIBLE
            for last in range(3):
                gaps = _add(steps[last, JA_GAP] + down, steps[last, EN_GAP] + across)
                after[i, at, last] = 0 if i + 1 == rows and j == high[i] else _add(steps[last, MATCH] + bead, gaps)
    return before, after


@njit(cache=True, nogil=True)
def likely_beads(
    scores: np.ndarray, low: np.ndarray, high: np.ndarray, steps: np.ndarray, shapes: np.ndarray, least: float
) -> np.ndarray:
    """The row, column, shape and probability of each bead whose probability is over `least`."""
    before, after = sum_paths(scores, low, high, steps, shapes)
    found = np.empty((int(len(low) / least) + 1, 4))
    size = 0
    for i in range(len(low)):
        for j in range(low[i], high[i] + 1):
            for shape in range(len(SHAPES)):
                score = scores[i, j - low[i], shape]
                if score > IMPOSSIBLE / 2:
                    row = i + SHAPES[shape, 0]
                    onward = after[row, j + SHAPES[shape, 1] - low[row], MATCH]
                    weight = before[i, j - low[i], MATCH] + shapes[shape] + score + onward - after[0, 0, MATCH]
                    if weight > np.log(least):
                        found[size, 0], found[size, 1], found[size, 2] = i, j, shape
                        found[size, 3] = min(np.exp(weight), 1.0)
                        size += 1
    return found[:size].copy()
