"""Passages that a translator rendered freely, with explanations of their own.

Their sentences do not pair off, but their place shows what they translate: where two texts have the same outline, the
paragraphs correspond one to one. An outdated translation has such passages too, and those are no translations. There
the original is the longer side as often as not, and it has whole paragraphs that the translation lacks.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from taiyaku.conventions import CONFIDENT
from taiyaku.lexicon.memory.in_order import Bead, Beads, SentenceAligner
from taiyaku.lexicon.memory.links import RowPairs
from taiyaku.lexicon.memory.passages import Passages
from taiyaku.lexicon.memory.stretches import LONGEST_UNIT, Node, block_bounds, gaps

PARALLEL = 0.85  # the share of a pair of texts' sentences that match, for its paragraphs to correspond
LONGEST_TRANSLATION = 4.0  # as a multiple of the usual length
MARKEDLY = 2.0  # standard deviations of length
# A translator is given to adding if the translation is markedly longer so many times as often as shorter, and so often.
HABIT, LEAST_ADDITIONS = 3, 10


def free_passages(aligner: SentenceAligner, texts: RowPairs, units: list[Bead], covered: np.ndarray) -> Beads:
    """Confident units, each to take the place of those of `units` that it overlaps.

    `covered` is as `covered_share` gives it.
    """
    paired = np.flatnonzero(texts.weight >= CONFIDENT).tolist()
    starts = {p: (_block_starts(aligner.ja, texts.ja[p]), _block_starts(aligner.en, texts.en[p])) for p in paired}
    outlines = {
        pair: list(zip(ja.tolist(), en.tolist(), strict=True))
        for pair, (ja, en) in starts.items()
        if covered[pair] >= PARALLEL and np.array_equal(aligner.ja.kind[ja[:-1]], aligner.en.kind[en[:-1]])
    }
    found = Beads.of(list(_unmatched(aligner, outlines, [unit for unit in units if unit.probability >= CONFIDENT])))
    original, sign = (1, 1) if aligner.japanese_is_translation else (0, -1)
    growth = sign * aligner.length_deviation(found)
    if (growth > MARKEDLY).sum() < max(LEAST_ADDITIONS, HABIT * (growth < -MARKEDLY).sum()):
        return Beads.of([])
    # Revision is taken to rewrite a paragraph in no more of the texts than it adds one to.
    revised = sum(len(sides[original]) > len(sides[1 - original]) for sides in starts.values())
    confidence = 1 - ((revised + 1) / len(paired)) / (len(np.unique(found.pair)) / len(outlines))
    return found._replace(probability=np.full(len(growth), confidence)).take(
        (confidence >= CONFIDENT)
        & (aligner.completeness_by_side(found)[original] >= 0)
        & (growth >= -MARKEDLY)
        & (aligner.length_ratio(found) ** sign <= LONGEST_TRANSLATION)
        & (np.maximum(found.ja_count, found.en_count) <= LONGEST_UNIT)
    )


def _block_starts(passages: Passages, text: int) -> np.ndarray:
    """With the text's end."""
    first, end = passages.corpus.text_starts[text : text + 2]
    return first + np.flatnonzero(passages.opens_block[first : end + 1])


def _unmatched(aligner: SentenceAligner, outlines: dict[int, list[Node]], sure: list[Bead]) -> Iterator[Bead]:
    """Of each two blocks in the same place, the stretch that `sure` units leave open.

    It takes in the unit on either side, where a sentence that seems left over may belong.
    """
    inside = defaultdict(list)
    taken = tuple(np.zeros(len(side.kind), bool) for side in (aligner.ja, aligner.en))
    sure = sorted(sure)
    for unit, bounds in zip(sure, block_bounds(aligner, sure), strict=True):
        inside[bounds].append(unit)
        taken[0][unit.ja :][: unit.ja_count] = taken[1][unit.en :][: unit.en_count] = True
    for pair, outline in outlines.items():
        for start, end in pairwise(outline):
            spans = list(gaps(inside[start, end], start, end))
            open_at = [place for place, (first, last) in enumerate(spans) if first != last]
            if open_at and not any(taken[0][i:k].any() or taken[1][j:m].any() for (i, j), (k, m) in spans):
                i, j = spans[open_at[0] - 1][1] if open_at[0] else start
                next_i, next_j = spans[open_at[-1] + 1][0] if open_at[-1] + 1 < len(spans) else end
                yield Bead(pair, i, j, next_i - i, next_j - j, 0)
