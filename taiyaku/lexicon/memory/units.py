"""From likely beads to the units of a translation memory."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from taiyaku.lexicon.memory.additions import with_additions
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
    taken = np.zeros(len(aligner.ja), bool), np.zeros(len(aligner.en), bool)
    judged = confidence(features(aligner, texts, beads, asked), paired_share, aligner.ja.kind[asked.ja] == TITLE)
    sureness = np.where(given[asked.pair], asked.probability, judged)
    whole = _undivided(aligner, texts, np.flatnonzero(given))
    units = [*_without_overlap(whole, whole.probability, taken), *_without_overlap(asked, sureness, taken)]
    units = with_additions(aligner, units, covered_share(aligner, texts, beads))
    for each in units:
        taken[0][each.ja :][: each.ja_count] = taken[1][each.en :][: each.en_count] = True
    for side, passages, rows in zip(taken, (aligner.ja, aligner.en), texts[:2], strict=True):
        side[passages.corpus.sentences_of(rows[given])] = True
    units += _without_overlap(*_loose(aligner, taken), taken)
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


def _without_overlap(beads: Beads, confidence: np.ndarray, taken: tuple[np.ndarray, np.ndarray]) -> Iterator[Bead]:
    """The surest first, each with its confidence for a probability."""
    order = np.argsort(-confidence, kind="stable")[: (confidence >= LEAST_UNIT).sum()]
    for (pair, i, j, a, b, _), value in zip(beads.take(order).rows(), confidence[order].tolist(), strict=True):
        ja, en = taken[0][i : i + a], taken[1][j : j + b]
        if not (ja.any() or en.any()):
            ja[:] = en[:] = True
            yield Bead(pair, i, j, a, b, value)


def _loose(aligner: SentenceAligner, taken: tuple[np.ndarray, np.ndarray]) -> tuple[Beads, np.ndarray]:
    """Sentences that match out of order, or in texts that are no pair, and the confidence of each."""
    english = aligner.vocabulary.en.sentences
    rarity = idf(english)
    queries, targets = (
        unit(scale_columns(only_rows(side, ~used), rarity))
        for side, used in zip((aligner.translated().minimum(1), english), taken, strict=True)
    )
    found, cosines = nearest(queries, targets, 1, budget=1500)
    beads = Beads.of([(0, ja, found[ja, 0], 1, 1, cosines[ja, 0]) for ja in np.flatnonzero(cosines[:, 0] >= CLOSE)])
    evidence = aligner.evidence_alone(beads.ja, beads.en)
    return beads, expit(LOOSE_WEIGHT * (evidence - LOOSE_THRESHOLD)) * expit(
        aligner.completeness(beads) - LOOSE_COMPLETENESS
    )
