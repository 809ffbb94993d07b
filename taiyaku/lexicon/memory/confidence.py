"""The probability that a bead is a translation.

The aligner's own probability is too high where texts are only about the same thing, since it knows no such third case
between translations and unrelated sentences. A logistic model weighs it with what shows that case.
"""

import numpy as np
from scipy.special import expit, logit

from taiyaku.lexicon.memory.in_order import Beads, SentenceAligner
from taiyaku.lexicon.memory.sentences import Links
from taiyaku.numeric.ragged import group_max

WEIGHTS = {
    "constant": -1.5,
    "aligned": 0.4,
    "complete": 0.05,
    "joined_among_gaps": -8.0,
    "texts_paired": 0.11,
    "texts_complete": 0.6,
    "texts_covered": 0.3,
    "texts_have_better": -2.3,
}
SUREST = 1 - 1e-3


def features(
    aligner: SentenceAligner, texts: Links, support: np.ndarray, beads: Beads, asked: Beads
) -> dict[str, np.ndarray]:
    """Of the `asked` beads. `beads` and `support` are what the aligner returned for `texts`."""
    size, pair = len(texts.ja), asked.pair
    sentences = np.diff(aligner.ja.corpus.text_starts)[texts.ja] + np.diff(aligner.en.corpus.text_starts)[texts.en]
    covered = (np.bincount(beads.pair, beads.probability * (beads.ja_count + beads.en_count), size) + 1) / (
        sentences + 2
    )
    complete = np.bincount(beads.pair, beads.probability * aligner.completeness(beads), size)
    support = support.clip(0)
    best = np.maximum(*(group_max(rows, support, rows.max(initial=0) + 1)[rows] for rows in (texts.ja, texts.en)))
    return {
        "constant": np.ones(len(pair)),
        "aligned": _log_odds(asked.probability),
        "complete": aligner.completeness(asked),
        "joined_among_gaps": (asked.ja_count + asked.en_count > 2) * (1 - covered[pair]),
        "texts_paired": _log_odds(texts.weight)[pair],
        "texts_complete": np.arcsinh(complete)[pair],
        "texts_covered": _log_odds(covered)[pair],
        "texts_have_better": (best > support)[pair],
    }


def confidence(found: dict[str, np.ndarray]) -> np.ndarray:
    """Never above the aligner's probability."""
    return expit(np.minimum(sum(weight * found[name] for name, weight in WEIGHTS.items()), found["aligned"]))


def _log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(probability.clip(1 - SUREST, SUREST))
