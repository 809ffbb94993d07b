"""Scoring category links against reference links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from taiyaku.conventions import CONFIDENT
from taiyaku.directories.alignment.anchors import Anchor
from taiyaku.directories.alignment.links import Link

BANDS = (0, 0.5, 0.7, CONFIDENT, 0.99, 1)
Z_95 = 1.96


class Answer(NamedTuple):
    """What was found for one Japanese category of the reference."""

    reference: list[Anchor]
    links: Sequence[Link]  # best first

    @property
    def confidence(self) -> float:
        return self.links[0].confidence if self.links else 0.0

    def matches(self, count: int | None = 1) -> list[tuple[Anchor, Link]]:
        return [(anchor, link) for link in self.links[:count] for anchor in self.reference if anchor.en == link.en]


class Figure(NamedTuple):
    figure: str
    value: float
    low: float  # with `high`, Wilson's 95% interval
    high: float
    categories: int
    expected: float | None = None  # the mean confidence, which calibration would make equal to `value`


def answers(reference: Iterable[Anchor], links: Mapping[int, Sequence[Link]]) -> list[Answer]:
    grouped = defaultdict(list)
    for anchor in reference:
        grouped[anchor.ja].append(anchor)
    return [Answer(anchors, links.get(ja, [])) for ja, anchors in sorted(grouped.items())]


def figures(found: Sequence[Answer]) -> list[Figure]:
    """A category's best link is right if it is any of its reference links. A figure with no cases is left out."""
    related = [answer for answer in found if any(anchor.relation for anchor in answer.reference)]
    result = [
        _accuracy("top1", found),
        _share("top1_with_relation", [any(a.relation == b.relation for a, b in each.matches()) for each in related]),
        _share("among_candidates", [bool(answer.matches(None)) for answer in found]),
        _accuracy("confident_precision", [answer for answer in found if answer.confidence >= CONFIDENT]),
        _share("confident_recall", [answer.confidence >= CONFIDENT and bool(answer.matches()) for answer in found]),
    ]
    for low, high in pairwise(BANDS):
        band = [answer for answer in found if low <= answer.confidence and (answer.confidence < high or high == 1)]
        result.append(_accuracy(f"top1_at_{low}_to_{high}", band))
    return [figure for figure in result if figure]


def _accuracy(name: str, found: Sequence[Answer]) -> Figure | None:
    figure = _share(name, [bool(answer.matches()) for answer in found])
    return figure and figure._replace(expected=sum(answer.confidence for answer in found) / len(found))


def _share(name: str, hits: Sequence[bool]) -> Figure | None:
    if not hits:
        return None
    count, right = len(hits), sum(hits)
    middle, margin = right + Z_95**2 / 2, Z_95 * sqrt(right * (count - right) / count + Z_95**2 / 4)
    low, high = ((middle + side * margin) / (count + Z_95**2) for side in (-1, 1))
    return Figure(name, right / count, max(low, 0.0), min(high, 1.0), count)
