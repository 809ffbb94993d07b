"""From texts, anchors and two trees to the category links that a user sees."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.anchors import Anchor
from taiyaku.directories.alignment.evidence import MEASURES, Evidence
from taiyaku.directories.alignment.matching import Hints, Matcher, Matching
from taiyaku.directories.alignment.splits import find_parts
from taiyaku.numeric.vectors import ranks

CONFIDENT = 0.9
RIVALS_KEPT = 4
LEAST_CONFIDENCE = 0.005
LEAST_PART = 0.3
# Factors on the odds of a step to one particular category. Editors sometimes link what is only related.
ANCHOR_ODDS = {"decision": 1e30, "user": 1e30, "editor": 1e4}
REJECTED_ODDS = 1e-30


class Link(NamedTuple):
    ja: int  # rows of the trees
    en: int
    relation: str
    confidence: float
    evidence: dict[str, float]  # kind -> log odds


def link_categories(
    evidence: Evidence, anchors: Sequence[Anchor], rejected: Collection[tuple[int, int]], without: Collection[str]
) -> dict[int, list[Link]]:
    """Each Japanese category's links, best first. Of anchors for one pair, the last counts."""
    given = {(anchor.ja, anchor.en): anchor for anchor in anchors if (anchor.ja, anchor.en) not in rejected}
    width = len(evidence.shapes[1])
    odds = {pair: ANCHOR_ODDS[a.origin] * width for pair, a in given.items() if a.relation != "narrower"}
    odds |= dict.fromkeys(sorted(rejected), REJECTED_ODDS)
    pairs = np.array(list(odds), np.int64).reshape(-1, 2) + 1
    matching = Matcher(evidence, Hints(pairs[:, 0], pairs[:, 1], np.array(list(odds.values()))), without).match()

    links: dict[int, dict[int, Link]] = defaultdict(dict)
    for link in _rows(matching, evidence):
        if (link.ja, link.en) not in rejected:
            links[link.ja][link.en] = link
    for (ja, en), anchor in given.items():
        found = links[ja].get(en)
        if anchor.origin != "editor":
            relation = anchor.relation or (found.relation if found else "exact")
            links[ja][en] = Link(ja, en, relation, 1.0, (found.evidence if found else {}) | {"anchor": 1.0})
        elif found:
            found.evidence["anchor"] = 1.0
    return {
        ja: sorted(found.values(), key=lambda link: -link.confidence) for ja, found in sorted(links.items()) if found
    }


def _rows(matching: Matching, evidence: Evidence) -> list[Link]:
    ja, en = matching.ja, matching.en
    probability, part = find_parts(matching, evidence)
    rank, is_part = ranks(ja, probability), part > np.maximum(probability, LEAST_PART)
    relation = np.select(
        [is_part, matching.exact > np.maximum(probability, matching.probability) / 2], ["narrower", "exact"], "broader"
    )
    confidence = np.minimum(np.where(is_part, part, probability), 1)
    kept = np.flatnonzero((en > 0) & (confidence >= LEAST_CONFIDENCE) & (is_part | (rank < RIVALS_KEPT)))
    kinds = list(dict.fromkeys(measure.kind for measure in MEASURES.values()))
    grouped = np.array([[measure.kind == kind for kind in kinds] for measure in MEASURES.values()])
    strengths = (matching.contributions[kept].astype(np.float64) @ grouped).round(1).tolist()
    columns = (column[kept].tolist() for column in (ja - 1, en - 1, relation, confidence))
    return [
        Link(*row, {kind: value for kind, value in zip(kinds, values, strict=True) if value})  # type: ignore[call-arg]
        for *row, values in zip(*columns, strengths, strict=True)
    ]
