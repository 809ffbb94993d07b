"""Units that are longer than beads. Translators keep to paragraphs, but move, split and add within them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from taiyaku.lexicon.memory.in_order import Bead, Beads, SentenceAligner

LEAST_BEAD = 0.3
SURE = 0.98
LONGEST_UNIT = 8  # sentences a side
# Where paragraphs match one to one, a sentence that is left over inside one is part of what stands next to it, up to
# these ratios of length. What a translation adds is explanation, but what an original adds is often just untranslated.
LONGEST_TRANSLATION, LONGEST_ORIGINAL = 4.0, 1.8
PARALLEL, LEAST_BLOCKS = 0.85, 4  # the share of a text's sentences that match, and its blocks

Node = tuple[int, int]  # a Japanese and an English sentence


def candidates(aligner: SentenceAligner, beads: Beads, covered: np.ndarray) -> Beads:
    """The likely beads, and the stretches that match as a whole. `covered` is as `covered_share` gives it."""
    sides = aligner.ja, aligner.en
    ja_block, en_block = (np.cumsum(side.opens_block).tolist() for side in sides)
    ja_starts, en_starts = (np.flatnonzero(side.opens_block).tolist() for side in sides)
    grouped: dict[tuple[int, int, int], list[Bead]] = defaultdict(list)
    for bead in beads.rows():
        grouped[bead.pair, ja_block[bead.ja], en_block[bead.en]].append(bead)
    blocks = np.bincount([pair for pair, _, _ in grouped], minlength=len(covered))
    found: list[Bead] = []
    for (pair, a, b), inside in grouped.items():
        start, end = (ja_starts[a - 1], en_starts[b - 1]), (ja_starts[a], en_starts[b])
        sure = [bead for bead in inside if bead.probability >= SURE]
        found += [bead for bead in inside if LEAST_BEAD <= bead.probability < SURE]
        found += _between(sure, inside, start, end)
        is_parallel = covered[pair] >= PARALLEL and blocks[pair] >= LEAST_BLOCKS
        found += _with_leftovers(sure, start, end, aligner) if is_parallel and sure else sure
    return Beads.of(found)


def _gaps(sure: list[Bead], start: Node, end: Node) -> Iterator[tuple[Node, Node]]:
    """Where the stretch before each bead starts and ends, and then the one after the last."""
    starts = [start, *((bead.ja + bead.ja_count, bead.en + bead.en_count) for bead in sure)]
    return zip(starts, [*((bead.ja, bead.en) for bead in sure), end], strict=True)


def _between(sure: list[Bead], beads: list[Bead], start: Node, end: Node) -> Iterator[Bead]:
    """A stretch between sure beads is as likely as the likeliest of its sentences is to match inside it."""
    for (i, j), (next_i, next_j) in _gaps(sure, start, end):
        a, b = next_i - i, next_j - j
        if min(a, b) > 0 and max(a, b) <= LONGEST_UNIT:
            ja_matched, en_matched = np.zeros(a), np.zeros(b)
            for bead in beads:
                if i <= bead.ja <= next_i - bead.ja_count and j <= bead.en <= next_j - bead.en_count:
                    ja_matched[bead.ja - i :][: bead.ja_count] += bead.probability
                    en_matched[bead.en - j :][: bead.en_count] += bead.probability
            if (probability := max(*ja_matched, *en_matched)) >= LEAST_BEAD:
                yield Bead(beads[0].pair, i, j, a, b, min(probability, 1))


def _with_leftovers(sure: list[Bead], start: Node, end: Node, aligner: SentenceAligner) -> list[Bead]:
    grown = list(sure)
    for number, ((i, j), (next_i, next_j)) in enumerate(_gaps(sure, start, end)):
        a, b = next_i - i, next_j - j
        if (a == 0) != (b == 0):
            place = max(number - 1, 0)
            bead = grown[place]
            first = min(bead.ja, i), min(bead.en, j)
            joined = Bead(bead.pair, *first, bead.ja_count + a, bead.en_count + b, bead.probability)
            ratio = aligner.expansion(joined)
            if (
                max(joined.ja_count, joined.en_count) <= LONGEST_UNIT
                and 1 / LONGEST_ORIGINAL <= ratio <= LONGEST_TRANSLATION
            ):
                grown[place] = joined
    return grown
