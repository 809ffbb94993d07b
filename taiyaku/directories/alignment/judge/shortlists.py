"""Each category's candidates before the judge is heard."""

from itertools import groupby

import numpy as np

from taiyaku.directories.alignment.content import Content
from taiyaku.directories.alignment.judge.questions import SHOWN, Shortlist
from taiyaku.directories.alignment.matching import Hints, Matching
from taiyaku.directories.alignment.splits import find_parts
from taiyaku.numeric.vectors import distinct, look_up

LOOK_ALIKES = SHOWN + 3  # enough to fill a test that withholds the answer and its ancestors
LEAST_PROBABILITY = 0.002


def make_shortlists(matching: Matching, content: Content, hints: Hints) -> list[Shortlist]:
    """The probable candidates, and then the most alike of the rest."""
    grid, rejected = content.grid, hints.keys[hints.log_odds < 0]
    matching = Matching(*(column[matching.en > 0] for column in matching))
    matched, probability = grid.keys(matching.ja, matching.en), find_parts(matching, content.evidence)[0]
    probable = probability >= LEAST_PROBABILITY
    keys = distinct(matched[probable], grid.keys(*content.rank(LOOK_ALIKES, rejected)[:2]))
    (ja, en), likeness = grid.pairs(keys), content.lead(keys)
    probability = look_up(matched[probable], probability[probable], keys)
    order = np.lexsort((-likeness, -probability, ja))
    rows = zip(*(column[order].tolist() for column in (ja, en, probability, likeness)), strict=True)
    return [
        Shortlist(node, *map(list, list(zip(*group, strict=True))[1:]))
        for node, group in groupby(rows, key=lambda row: row[0])
    ]
