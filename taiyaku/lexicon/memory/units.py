"""From likely beads to the units of a translation memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taiyaku.lexicon.memory.confidence import confidence, features
from taiyaku.lexicon.memory.in_order import Beads, SentenceAligner
from taiyaku.lexicon.memory.passages import Passages
from taiyaku.lexicon.memory.sentences import Links
from taiyaku.numeric.ragged import only_rows
from taiyaku.numeric.search import nearest
from taiyaku.numeric.vectors import scale_columns, unit

LEAST_UNIT = 0.3
SURE = 0.95  # a bead that is less likely is joined with its neighbours, if that makes it sure
LONGEST_UNIT = 6  # sentences a side
CLOSE = 0.4  # the cosine from which a sentence's nearest is weighed
LOOSE_WEIGHT, LOOSE_THRESHOLD = 0.3, 18.0


class Unit(NamedTuple):
    ja: int  # the first sentence
    en: int
    ja_count: int
    en_count: int
    confidence: float


def find_units(aligner: SentenceAligner, texts: Links) -> list[Unit]:
    """In the order of the Japanese sentences. No sentence is in two units."""
    beads, support = aligner.align(*texts)
    asked = candidates(beads, aligner.ja, aligner.en)
    taken = np.zeros(len(aligner.ja), bool), np.zeros(len(aligner.en), bool)
    units = list(_without_overlap(asked, confidence(features(aligner, texts, support, beads, asked)), taken))
    units += _without_overlap(*_loose(aligner, taken), taken)
    return sorted(units)


def candidates(beads: Beads, ja: Passages, en: Passages) -> Beads:
    """The likely beads, and each stretch that surely matches though it is not sure how it divides."""
    starts, ends = defaultdict[tuple, float](float), defaultdict[tuple, float](float)
    for pair, i, j, a, b, probability in beads.take(beads.probability < SURE).rows():
        starts[pair, i, j] += probability
        ends[pair, i + a, j + b] += probability
    found = list(beads.take(beads.probability >= LEAST_UNIT).rows())
    for (pair, i, j), start in starts.items():
        for a, b in _stretches(ja, en, i, j) if start >= SURE else ():
            if (end := ends.get((pair, i + a, j + b), 0)) >= SURE:
                found.append((pair, i, j, a, b, min(start * end, 1)))
                break
    return Beads.of(found)


def _stretches(ja: Passages, en: Passages, i: int, j: int) -> list[tuple[int, int]]:
    """The sizes of units that start here and stay in their blocks, the smallest first."""
    rows, columns = (
        range(1, np.argmax(np.append(side.opens_block[first + 1 : first + LONGEST_UNIT], True)) + 2)
        for side, first in ((ja, i), (en, j))
    )
    return sorted(((a, b) for a in rows for b in columns), key=sum)


def _without_overlap(beads: Beads, confidence: np.ndarray, taken: tuple[np.ndarray, np.ndarray]) -> Iterator[Unit]:
    order = np.argsort(-confidence, kind="stable")[: (confidence >= LEAST_UNIT).sum()]
    for (_, i, j, a, b, _), value in zip(beads.take(order).rows(), confidence[order].tolist(), strict=True):
        ja, en = taken[0][i : i + a], taken[1][j : j + b]
        if not (ja.any() or en.any()):
            ja[:] = en[:] = True
            yield Unit(i, j, a, b, value)


def _loose(aligner: SentenceAligner, taken: tuple[np.ndarray, np.ndarray]) -> tuple[Beads, np.ndarray]:
    """Sentences that match out of order, or in texts that are no pair, and the confidence of each."""
    english = aligner.vocabulary.en.sentences
    rarity = np.log((english.shape[0] + 2) / (english.sum(0) + 1))
    queries, targets = (
        unit(scale_columns(only_rows(side, ~used), rarity))
        for side, used in zip((aligner.translated().minimum(1), english), taken, strict=True)
    )
    found, cosines = nearest(queries, targets, 1, budget=1500)
    beads = Beads.of([(0, ja, found[ja, 0], 1, 1, cosines[ja, 0]) for ja in np.flatnonzero(cosines[:, 0] >= CLOSE)])
    evidence = aligner.evidence_alone(beads.ja, beads.en)
    return beads, expit(LOOSE_WEIGHT * (evidence - LOOSE_THRESHOLD)) * expit(aligner.completeness(beads) - 2)
