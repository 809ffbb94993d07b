"""From likely beads to the units of a translation memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taiyaku.lexicon.memory.additions import free_passages
from taiyaku.lexicon.memory.confidence import confidence, covered_share, features
from taiyaku.lexicon.memory.in_order import Bead, Beads, SentenceAligner
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.memory.passages import TITLE
from taiyaku.lexicon.memory.stretches import LONGEST_UNIT, candidates
from taiyaku.numeric.ragged import only_rows
from taiyaku.numeric.search import nearest
from taiyaku.numeric.vectors import scale_columns, unit
from taiyaku.numeric.weighting import idf

LEAST_UNIT = 0.3
CLOSE = 0.4  # the cosine from which a sentence's nearest is weighed
# A sentence's nearest is the best of thousands, so it needs this log ratio to be as likely right as wrong, and this
# much completeness.
LOOSE_WEIGHT, LOOSE_THRESHOLD, LOOSE_COMPLETENESS = 0.3, 18.0, 2.0

Taken = tuple[np.ndarray, np.ndarray]  # of each side's sentences, those that are in a unit


class Unit(NamedTuple):
    ja: int  # the first sentence
    en: int
    ja_count: int
    en_count: int
    confidence: float


def find_units(aligner: SentenceAligner, texts: RowPairs, given: np.ndarray, paired_share: float) -> list[Unit]:
    """In the order of the Japanese sentences. No sentence is in two units.

    The pairs of texts that are `given` are known to be translations, so only their division is in doubt.
    `paired_share` is that of the collection's documents that have a counterpart.
    """
    beads = aligner.align(*texts)
    asked = candidates(aligner, beads)
    judged = confidence(features(aligner, texts, beads, asked), paired_share, aligner.ja.kind[asked.ja] == TITLE)
    asked = asked._replace(probability=np.where(given[asked.pair], asked.probability, judged))
    whole = _undivided(aligner, texts, np.flatnonzero(given))
    matched = list(_without_overlap([whole, asked], _none_taken(aligner)))
    free = free_passages(aligner, texts, matched, covered_share(aligner, texts, beads))
    taken = _none_taken(aligner)
    units = list(_without_overlap([free, Beads.of(matched)], taken))
    for side, passages, rows in zip(taken, (aligner.ja, aligner.en), texts[:2], strict=True):
        side[passages.corpus.sentences_of(rows[given])] = True
    units += _without_overlap([_loose(aligner, taken)], taken)
    return sorted(Unit(*each[1:]) for each in units)


def _undivided(aligner: SentenceAligner, texts: RowPairs, pairs: np.ndarray) -> Beads:
    """The bodies of those of the `pairs` that have one sentence on a side."""
    (i, a), (j, b) = (
        (side.corpus.text_starts[rows[pairs]] + 1, np.diff(side.corpus.text_starts)[rows[pairs]] - 1)
        for side, rows in ((aligner.ja, texts.ja), (aligner.en, texts.en))
    )
    return Beads(pairs, i, j, a, b, np.ones(len(pairs))).take(
        (np.minimum(a, b) == 1) & (np.maximum(a, b) <= LONGEST_UNIT)
    )


def _none_taken(aligner: SentenceAligner) -> Taken:
    return np.zeros(len(aligner.ja), bool), np.zeros(len(aligner.en), bool)


def _without_overlap(groups: list[Beads], taken: Taken) -> Iterator[Bead]:
    """One group after another, and the surest of each first."""
    for beads in groups:
        order = np.argsort(-beads.probability, kind="stable")[: (beads.probability >= LEAST_UNIT).sum()]
        for bead in beads.take(order).rows():
            ja, en = taken[0][bead.ja :][: bead.ja_count], taken[1][bead.en :][: bead.en_count]
            if not (ja.any() or en.any()):
                ja[:] = en[:] = True
                yield bead


def _loose(aligner: SentenceAligner, taken: Taken) -> Beads:
    """Sentences that match out of order, or in texts that are no pair."""
    english = aligner.vocabulary.en.sentences
    rarity = idf(english)
    queries, targets = (
        unit(scale_columns(only_rows(side, ~used), rarity))
        for side, used in zip((aligner.translated().minimum(1), english), taken, strict=True)
    )
    found, cosines = nearest(queries, targets, 1, budget=1500)
    beads = Beads.of([(0, ja, found[ja, 0], 1, 1, cosines[ja, 0]) for ja in np.flatnonzero(cosines[:, 0] >= CLOSE)])
    likely = expit(LOOSE_WEIGHT * (aligner.evidence_alone(beads.ja, beads.en) - LOOSE_THRESHOLD))
    return beads._replace(probability=likely * expit(aligner.completeness(beads) - LOOSE_COMPLETENESS))
