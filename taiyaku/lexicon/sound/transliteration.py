"""Learning from the dictionary how kanji are read and how katakana are spelled in English."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numba import njit

from taiyaku.numeric.ragged import code_points

Rules = dict[str, list[tuple[str, float]]]

SYLLABLE = re.compile("ッ?[ァ-ヶ][ァィゥェォャュョ]?ー?")
_UNHEARD = re.compile(r"([b-df-hj-np-tv-z])(?=\1)|d(?=g[eiy]|j)")
ITERATIONS = 6
# A rule that one or two words support would give a hidden word away, and is mostly noise.
MIN_SUPPORT = 2.5
MIN_PROBABILITY = 0.001


def as_heard(letters: str) -> str:
    """An English spelling without the consonants that katakana never shows: triger, wiget."""
    return _UNHEARD.sub("", letters)


def learn(pairs: Sequence[tuple[Sequence[str], str]], longest: int) -> Rules:
    """P(piece | unit) by EM over the monotone alignments of each sequence of units with its spelling.

    A unit spells one to `longest` characters. A pair counts by its posterior against a unigram model of the
    spellings, so that translations among the transliterations teach nothing.
    """
    pairs = [(units, text) for units, text in pairs if 0 < len(units) <= len(text) <= min(30, longest * len(units))]
    if not pairs:
        return {}
    names, units = np.unique([unit for sequence, _ in pairs for unit in sequence], return_inverse=True)
    letter_starts, codes = code_points([text for _, text in pairs])
    alphabet, letters, counts = np.unique(codes, return_inverse=True, return_counts=True)
    unit_starts = np.cumsum([0, *(len(sequence) for sequence, _ in pairs)])
    background = np.multiply.reduceat((counts / len(codes))[letters], letter_starts[:-1])
    base = len(alphabet) + 1
    keys, arcs, arc_starts = _arcs(units, unit_starts, letters + 1, letter_starts, longest, base)
    keys, rule = np.unique(keys, return_inverse=True)
    owner = keys // base**longest
    probability = np.ones(len(keys))
    for iteration in range(ITERATIONS):
        support = _expect(arcs, arc_starts, rule, probability, background * (iteration > 1))
        probability = support / (np.bincount(owner, support)[owner] + 1)
    rules: Rules = defaultdict(list)
    for index in np.flatnonzero((support >= MIN_SUPPORT) & (probability >= MIN_PROBABILITY)):
        digits = [keys[index] // base**place % base for place in reversed(range(longest))]
        piece = "".join(chr(alphabet[digit - 1]) for digit in digits if digit)
        rules[str(names[owner[index]])].append((piece, float(probability[index])))
    return dict(rules)


def varied(pairs: Sequence[tuple[Sequence[str], str]], enough: int) -> list[tuple[Sequence[str], str]]:
    """A sample in which every unit has `enough` examples, or all that there are."""
    seen: Counter[str] = Counter()
    kept = []
    for index in np.random.default_rng(0).permutation(len(pairs)).tolist():
        units = pairs[index][0]
        if min(map(seen.__getitem__, units)) < enough:
            seen.update(units)
            kept.append(pairs[index])
    return kept


@njit(cache=True, nogil=True)
def _arcs(
    units: np.ndarray, unit_starts: np.ndarray, letters: np.ndarray, letter_starts: np.ndarray, longest: int, base: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's alignment lattice in topological order: arcs (from, to) and the rule that each applies."""
    keys, arcs = np.empty(0, np.int64), np.empty((0, 2), np.int16)
    starts = np.zeros(len(unit_starts), np.int64)
    for filling in range(2):
        size = 0
        for pair in range(len(unit_starts) - 1):
            n, m = unit_starts[pair + 1] - unit_starts[pair], letter_starts[pair + 1] - letter_starts[pair]
            for i in range(n):
                left = n - i - 1
                for j in range(i, min(m, i * longest + 1)):
                    piece = 0
                    for end in range(j + 1, min(m - left, j + longest) + 1):
                        piece = piece * base + letters[letter_starts[pair] + end - 1]
                        if m - end <= left * longest:
                            if filling:
                                keys[size] = units[unit_starts[pair] + i] * base**longest + piece
                                arcs[size, 0], arcs[size, 1] = i * 32 + j, (i + 1) * 32 + end
                            size += 1
            starts[pair + 1] = size
        if not filling:
            keys, arcs = np.empty(size, np.int64), np.empty((size, 2), np.int16)
    return keys, arcs, starts


@njit(cache=True, nogil=True)
def _expect(
    arcs: np.ndarray, starts: np.ndarray, rule: np.ndarray, probability: np.ndarray, background: np.ndarray
) -> np.ndarray:
    """The expected count of each rule, by forward-backward."""
    support = np.zeros(len(probability))
    forward, backward = np.zeros(1024), np.zeros(1024)
    for pair in range(len(starts) - 1):
        first, last = starts[pair], starts[pair + 1] - 1
        goal = arcs[last, 1]
        forward[: goal + 1] = 0
        backward[: goal + 1] = 0
        forward[0] = backward[goal] = 1
        for arc in range(first, last + 1):
            forward[arcs[arc, 1]] += forward[arcs[arc, 0]] * probability[rule[arc]]
        total = forward[goal] + background[pair] + 1e-300
        for arc in range(last, first - 1, -1):
            rest = backward[arcs[arc, 1]] * probability[rule[arc]]
            backward[arcs[arc, 0]] += rest
            support[rule[arc]] += forward[arcs[arc, 0]] * rest / total
    return support
