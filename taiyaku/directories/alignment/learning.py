"""Learning from links that are known, or that content supports by itself. What the trees suggest teaches nothing."""

import numpy as np

from taiyaku.directories.alignment.content import SHARPNESS, Content, Ranked
from taiyaku.directories.alignment.matching import Hints
from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.numeric.vectors import distinct, ranks

SURE = 0.85
KNOWN_LINK_COUNT = 2  # a word pair needs more than one sighting, and a person's link is enough
RIVALS = 20
SPREAD = 0.5  # of the log of each weight


def sure_links(content: Content, hints: Hints, count: int) -> tuple[Ranked, Ranked]:
    """Each category's candidates by content, or its anchors if it has any; and the best of them, where that is sure."""
    grid, known = content.grid, hints.keys[hints.log_odds > 0]
    ja, en, probability = content.rank(count, hints.keys[hints.log_odds < 0])
    free = ~np.isin(ja, grid.pairs(known)[0])
    keys, probability = np.append(grid.keys(ja, en)[free], known), np.append(probability[free], np.ones(len(known)))
    order = np.argsort(keys)
    candidates = Ranked(*grid.pairs(keys[order]), probability[order])
    sure = (candidates.probability >= SURE) & (ranks(candidates.ja, candidates.probability) == 0)
    return candidates, Ranked(*(column[sure] for column in candidates))


def learn(content: Content, hints: Hints, equivalents: np.ndarray) -> Content:
    """Content with the words that sure links teach, and with the weights that best find the known links."""
    grid, evidence = content.grid, content.evidence
    weights, (ja, en, _) = _fit_to_known(content, hints), sure_links(content, hints, 1)[1]
    keys = grid.keys(ja, en)
    is_equivalent = np.isin(keys, equivalents)
    kept = is_equivalent | ~np.isin(keys, hints.keys)
    evidence.titles.learn(ja[kept], en[kept], np.where(is_equivalent[kept], KNOWN_LINK_COUNT, 1))
    return Content(evidence, grid, weights)


def _fit_to_known(content: Content, hints: Hints) -> np.ndarray:
    """A known link that no search finds says nothing about which measure is right."""
    grid, usual = content.grid, content.evidence.weights
    known = hints.keys[hints.log_odds > 0]
    if not len(known):
        return usual
    keys = distinct(grid.keys(*content.rank(RIVALS, known[:0])[:2]))
    ja, right = grid.pairs(keys)[0], np.isin(keys, known)
    asked = np.isin(ja, ja[right])
    if not asked.any():
        return usual
    keys, ja = keys[asked], ja[asked]
    # Shares are weights times presence over their sum, which is held still.
    measures = SHARPNESS * content.measures(keys) * content.shares[ja] / usual
    questions = np.unique(ja, return_inverse=True)[1]
    return fit_weights(questions, measures, right[asked], usual, SPREAD, -SHARPNESS * content.bar(keys))
