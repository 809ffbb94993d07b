"""Units that are longer than beads. Translators keep to paragraphs, but move and split within them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from taiyaku.lexicon.memory.in_order import Bead, Beads, SentenceAligner

LEAST_BEAD = 0.3
SURE = 0.98
LONGEST_UNIT = 8  # sentences a side

Node = tuple[int, int]  # a Japanese and an English sentence


def candidates(aligner: SentenceAligner, beads: Beads) -> Beads:
    """The likely beads, and the stretches that match as a whole."""
    rows = list(beads.rows())
    grouped: dict[tuple[int, Node, Node], list[Bead]] = defaultdict(list)
    for bead, bounds in zip(rows, block_bounds(aligner, rows), strict=True):
        grouped[bead.pair, *bounds].append(bead)
    found: list[Bead] = []
    for (_, start, end), inside in grouped.items():
        found += [bead for bead in inside if bead.probability >= LEAST_BEAD]
        found += _between([bead for bead in inside if bead.probability >= SURE], inside, start, end)
    return Beads.of(found)


def block_bounds(aligner: SentenceAligner, beads: list[Bead]) -> Iterator[tuple[Node, Node]]:
    """Where the two blocks of each bead start, and where they end."""
    sides = aligner.ja, aligner.en
    ja_block, en_block = (np.cumsum(side.opens_block).tolist() for side in sides)
    ja_starts, en_starts = (np.flatnonzero(side.opens_block).tolist() for side in sides)
    for bead in beads:
        a, b = ja_block[bead.ja], en_block[bead.en]
        yield (ja_starts[a - 1], en_starts[b - 1]), (ja_starts[a], en_starts[b])


def gaps(sure: list[Bead], start: Node, end: Node) -> Iterator[tuple[Node, Node]]:
    """Where the stretch before each bead starts and ends, and then the one after the last."""
    starts = [start, *((bead.ja + bead.ja_count, bead.en + bead.en_count) for bead in sure)]
    return zip(starts, [*((bead.ja, bead.en) for bead in sure), end], strict=True)


def _between(sure: list[Bead], beads: list[Bead], start: Node, end: Node) -> Iterator[Bead]:
    """A stretch between sure beads is as likely as the likeliest of its sentences is to match inside it."""
    for (i, j), (next_i, next_j) in gaps(sure, start, end):
        a, b = next_i - i, next_j - j
        if min(a, b) > 0 and max(a, b) <= LONGEST_UNIT:
            ja_matched, en_matched = np.zeros(a), np.zeros(b)
            for bead in beads:
                if i <= bead.ja <= next_i - bead.ja_count and j <= bead.en <= next_j - bead.en_count:
                    ja_matched[bead.ja - i :][: bead.ja_count] += bead.probability
                    en_matched[bead.en - j :][: bead.en_count] += bead.probability
            if (probability := max(*ja_matched, *en_matched)) >= LEAST_BEAD:
                yield Bead(beads[0].pair, i, j, a, b, min(probability, 1))
