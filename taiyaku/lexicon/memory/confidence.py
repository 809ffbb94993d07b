"""The probability that a bead is a translation.

The aligner's own probability is too high where texts are only about the same thing, since it knows no such third case
between translations and unrelated sentences. A logistic model weighs it with what shows that case.
"""

import numpy as np
from scipy.special import expit, logit

from taiyaku.lexicon.memory.in_order import Beads, SentenceAligner
from taiyaku.lexicon.memory.links import Links

# As benchmarks/memory_weights.py prints them for LibreOffice 7.4's help. Fit them again when a feature changes.
WEIGHTS = {
    "constant": -1.88,
    "aligned": 0.34,  # the aligner's log odds
    "complete": 0.46,  # whether each side's words show on the other
    "names_missed": -1.83,  # Latin words and numbers that the English lacks
    "joined_among_gaps": -88.59,  # several sentences a side, where many are left out
    "texts_paired": 0.12,  # the log odds of the pair of texts
    "texts_complete": 0.13,  # `complete`, summed over the texts
    "texts_covered": 0.58,  # the log odds that one of their sentences matches
}
# The weights suit collections in which at least this share of documents have a counterpart. Under it, a close match
# is more often a near-duplicate, and its odds fall with this power of the share.
USUALLY_PAIRED, RARITY_WEIGHT = 0.2, 0.6
SUREST = 1 - 1e-3


def features(aligner: SentenceAligner, texts: Links, beads: Beads, asked: Beads) -> dict[str, np.ndarray]:
    """Of the `asked` beads. `beads` are what the aligner returned for `texts`."""
    size, pair = len(texts.ja), asked.pair
    covered = covered_share(aligner, texts, beads)
    complete = np.bincount(beads.pair, beads.probability * aligner.completeness(beads), size)
    return {
        "constant": np.ones(len(pair)),
        "aligned": _log_odds(asked.probability),
        "complete": aligner.completeness(asked),
        "names_missed": aligner.names_missed(asked),
        "joined_among_gaps": (asked.ja_count + asked.en_count > 2) * (1 - covered[pair]) * (1 - aligner.in_step),
        "texts_paired": _log_odds(texts.weight)[pair],
        "texts_complete": np.arcsinh(complete)[pair],
        "texts_covered": _log_odds(covered)[pair],
    }


def covered_share(aligner: SentenceAligner, texts: Links, beads: Beads) -> np.ndarray:
    """Of the sentences of each pair of texts, those that match."""
    sentences = np.diff(aligner.ja.corpus.text_starts)[texts.ja] + np.diff(aligner.en.corpus.text_starts)[texts.en]
    matched = np.bincount(beads.pair, beads.probability * (beads.ja_count + beads.en_count), len(texts.ja))
    return (matched + 1) / (sentences + 2)


def confidence(found: dict[str, np.ndarray], paired_share: float) -> np.ndarray:
    """Never above the aligner's probability."""
    score = sum(weight * found[name] for name, weight in WEIGHTS.items())
    return expit(np.minimum(score + RARITY_WEIGHT * np.log(min(paired_share / USUALLY_PAIRED, 1)), found["aligned"]))


def _log_odds(probability: np.ndarray) -> np.ndarray:
    return logit(probability.clip(1 - SUREST, SUREST))
