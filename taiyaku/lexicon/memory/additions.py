"""Sentences that a translator added to a paragraph. They are part of its translation, and join the unit beside them.

A sentence that is left over in an outdated or abridged text is no such thing. Those are as common on one side as on the
other, or lie on the original's side, whereas additions lie on the translation's.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.lexicon.memory.in_order import Bead, SentenceAligner
from taiyaku.lexicon.memory.stretches import LONGEST_UNIT, block_bounds, gaps

PARALLEL = 0.85  # the share of a pair of texts' sentences that match, for its paragraphs to correspond
LONGEST_TRANSLATION = 4.0  # as a multiple of the usual length
# Adding is this translator's habit if one side has so many times the leftovers of the other, and so many.
HABIT, LEAST_ADDITIONS = 3, 10


class _Leftover(NamedTuple):
    unit: int  # the one that it stands beside
    ja: int  # its first sentences
    en: int
    ja_count: int  # one of the two is 0
    en_count: int


def with_additions(aligner: SentenceAligner, units: list[Bead], covered: np.ndarray) -> list[Bead]:
    """`covered` is as `covered_share` gives it. A unit keeps its probability."""
    units = sorted(units, key=lambda unit: unit.ja)
    leftovers = [each for each in _leftovers(aligner, units) if covered[units[each.unit].pair] >= PARALLEL]
    into_japanese = aligner.japanese_is_translation
    added = [each for each in leftovers if bool(each.ja_count) == into_japanese]
    if len(added) < max(LEAST_ADDITIONS, HABIT * (len(leftovers) - len(added))):
        return units
    for number, i, j, a, b in added:
        pair, ja, en, ja_count, en_count, probability = units[number]
        grown = Bead(pair, min(ja, i), min(en, j), ja_count + a, en_count + b, probability)
        growth = aligner.length_ratio(grown) ** (1 if into_japanese else -1)
        if max(grown.ja_count, grown.en_count) <= LONGEST_UNIT and growth <= LONGEST_TRANSLATION:
            units[number] = grown
    return units


def _leftovers(aligner: SentenceAligner, units: list[Bead]) -> Iterator[_Leftover]:
    """The one-sided gaps inside two blocks that have units only with each other."""
    blocks = defaultdict(list)
    for number, bounds in enumerate(block_bounds(aligner, units)):
        blocks[bounds].append(number)
    ja_uses, en_uses = (np.bincount([start[side] for start, _ in blocks]) for side in (0, 1))
    for (start, end), numbers in blocks.items():
        spans = list(gaps([units[number] for number in numbers], start, end))
        is_in_order = all(j <= next_j for (_, j), (_, next_j) in spans)
        if ja_uses[start[0]] == en_uses[start[1]] == 1 and is_in_order:
            for place, ((i, j), (next_i, next_j)) in enumerate(spans):
                if (i == next_i) != (j == next_j):
                    yield _Leftover(numbers[max(place - 1, 0)], i, j, next_i - i, next_j - j)
