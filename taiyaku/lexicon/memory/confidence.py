"""The probability that a bead is a translation.

The aligner's own probability is too high where texts are only about the same thing, since it knows no such third case
between translations and unrelated sentences. A logistic model weighs it with what shows that case.
"""

import numpy as np
from scipy.special import expit, logit

from taiyaku.lexicon.memory.in_order import Beads, SentenceAligner
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.memory.stretches import LEAST_BEAD, LONGEST_UNIT

# As benchmarks/memory_weights.py prints them for LibreOffice 7.4's help. Fit them again when a feature changes.
WEIGHTS = {
    "constant": -1.07,
    "aligned": 0.33,  # the aligner's log odds
    "complete": 0.08,  # whether each side's words show on the other
    "complete_among_gaps": 1.07,  # that counts for more in a collection that leaves much out
    "lesser_side": 0.54,  # the completeness of the side that has more words unaccounted for
    "names_missed": -0.80,  # Latin words and numbers that the English lacks
    "lengths_differ": -0.47,
    "joined": -3.02,  # several sentences on a side, of which one may have no counterpart
    "joined_in_step": 0.68,  # that is rarer in a collection that leaves little out
    "joined_complete": -0.48,  # the words that match may all be in one of the sentences
    "ends_needed": 0.81,  # how much less complete it is without a first or last sentence
    "stretched": -0.46,  # it is no likely bead, but was put together from several
    "texts_paired": 0.09,  # the log odds of the pair of texts
    "texts_covered": 0.82,  # the log odds that one of their sentences matches
}
# The weights suit collections in which at least this share of documents have a counterpart. Under it, a close match
# is more often a near-duplicate, and its odds fall with this power of the share.
USUALLY_PAIRED, RARITY_WEIGHT = 0.2, 0.6
SUREST = 1 - 1e-3


def features(aligner: SentenceAligner, texts: RowPairs, beads: Beads, asked: Beads) -> dict[str, np.ndarray]:
    """Of the `asked` beads. `beads` are what the aligner returned for `texts`."""
    by_side = aligner.completeness_by_side(asked)
    complete, joined = by_side.mean(0), asked.ja_count + asked.en_count > 2
    return {
        "constant": np.ones(len(asked.pair)),
        "aligned": _log_odds(asked.probability),
        "complete": complete,
        "complete_among_gaps": complete * (1 - aligner.in_step),
        "lesser_side": np.arcsinh(by_side.min(0)),
        "names_missed": aligner.names_missed(asked),
        "lengths_differ": abs(aligner.length_deviation(asked)),
        "joined": joined,
        "joined_in_step": joined * _log_odds(aligner.in_step),
        "joined_complete": joined * complete,
        "ends_needed": np.arcsinh(np.where(joined, complete - _best_trimmed(aligner, asked), 0)),
        "stretched": ~np.isin(_keys(aligner, asked), _keys(aligner, beads)[beads.probability >= LEAST_BEAD]),
        "texts_paired": _log_odds(texts.weight)[asked.pair],
        "texts_covered": _log_odds(covered_share(aligner, texts, beads))[asked.pair],
    }


def covered_share(aligner: SentenceAligner, texts: RowPairs, beads: Beads) -> np.ndarray:
    """Of the sentences of each pair of texts, those that match."""
    sentences = np.diff(aligner.ja.corpus.text_starts)[texts.ja] + np.diff(aligner.en.corpus.text_starts)[texts.en]
    matched = np.bincount(beads.pair, beads.probability * (beads.ja_count + beads.en_count), len(texts.ja))
    return (matched + 1) / (sentences + 2)


def confidence(found: dict[str, np.ndarray], paired_share: float, is_title: np.ndarray) -> np.ndarray:
    """Never above the aligner's probability.

    The aligner takes the titles of two texts to match, so those are only as sure as the texts' pair and their words.
    """
    most = np.minimum(found["aligned"], np.where(is_title, found["texts_paired"] + found["complete"].clip(0), np.inf))
    score = sum(weight * found[name] for name, weight in WEIGHTS.items())
    return expit(np.minimum(score + RARITY_WEIGHT * np.log(min(paired_share / USUALLY_PAIRED, 1)), most))


def _best_trimmed(aligner: SentenceAligner, beads: Beads) -> np.ndarray:
    """The greatest completeness that each bead has without the first or last sentence of a side."""
    best = np.full(len(beads.pair), -np.inf)
    for ja, en, is_first in (1, 0, 1), (1, 0, 0), (0, 1, 1), (0, 1, 0):
        rows = np.flatnonzero((beads.ja_count > ja) & (beads.en_count > en))
        pair, i, j, a, b, probability = beads.take(rows)
        trimmed = Beads(pair, i + ja * is_first, j + en * is_first, a - ja, b - en, probability)
        best[rows] = np.maximum(best[rows], aligner.completeness(trimmed))
    return best


def _keys(aligner: SentenceAligner, beads: Beads) -> np.ndarray:
    sizes = len(aligner.ja) + 1, len(aligner.en) + 1, LONGEST_UNIT + 1, LONGEST_UNIT + 1
    return np.ravel_multi_index((beads.ja, beads.en, beads.ja_count, beads.en_count), sizes)


def _log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(probability.clip(1 - SUREST, SUREST))
