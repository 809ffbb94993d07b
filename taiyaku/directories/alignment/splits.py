"""Japanese categories that the English tree cuts in parts, as Horses and Cattle cut 馬・牛."""

import numpy as np

from taiyaku.directories.alignment.evidence import Evidence
from taiyaku.directories.alignment.matching import Matching
from taiyaku.numeric.vectors import grouping, look_up, ranks

LEAST_PART = 0.5
# A part accounts for a share of the whole within these bounds.
PART_SHARES = (0.2, 0.7)
LEAST_OWN_SHARE = 0.2
MOST_CERTAIN = 0.95


def find_parts(matching: Matching, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's probability, revised, and the probability that its English category is a part of the Japanese one.

    Two English siblings are parts if each lies inside the Japanese category, by its name or by its documents, and has
    no other equivalent. Neither is then its equivalent, so their probability passes to their parent, which covers it.
    """
    ja, en, probability = matching.ja, matching.en, matching.probability
    width, parents = len(evidence.shapes[1]), evidence.shapes[1].parent[en]
    by_name, by_votes = (
        part * (whole >= PART_SHARES[0]) * (whole <= PART_SHARES[1])
        for whole, part in (evidence.titles.name_coverage(ja, en), evidence.votes.shares(ja, en))
    )
    unclaimed = np.clip(1 - np.bincount(en, matching.exact)[en] + matching.exact, 0, 1)
    # The place of the pair (ja, parent of en), from 1; 0 if that is no candidate.
    covers = look_up(ja * width + en, np.arange(1, len(ja) + 1), ja * width + np.maximum(parents, 0))
    by_name *= evidence.titles.listed[ja] & _apart(evidence, ja, en, covers * (by_name * unclaimed >= LEAST_PART))
    inside = np.minimum(np.maximum(by_name, by_votes) * unclaimed, MOST_CERTAIN) * (parents > 0) * (covers > 0)
    inside[inside < LEAST_PART] = 0
    split = np.bincount(covers, inside * (ranks(covers, inside) == 1))[covers] * (inside > 0)
    passed = probability * split
    revised = probability - passed + np.bincount(covers, passed, len(ja) + 1)[1:]
    return revised, (split > 0) * inside * revised[covers - 1]


def _apart(evidence: Evidence, ja: np.ndarray, en: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Whether the English name accounts for a share of the Japanese one that the rest of its group does not.

    Pairs of group 0 take no part.
    """
    members = np.flatnonzero(groups)
    covered = evidence.titles.covered_words(ja[members], en[members])
    together = grouping(groups[members], groups.max(initial=0) + 1)
    own = (covered + covered - together.T @ (together @ covered)).maximum(0)
    apart = np.zeros(len(ja), bool)
    apart[members] = own.sum(axis=1) >= LEAST_OWN_SHARE
    return apart
