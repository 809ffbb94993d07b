from types import SimpleNamespace

import numpy as np
import pytest

from taiyaku.lexicon.memory.additions import with_additions
from taiyaku.lexicon.memory.in_order import Bead


def joined(paragraphs, covered=0.95):
    """Each paragraph has so many Japanese and English sentences, of which the first two match."""
    sides, firsts = [], []
    for sizes in zip(*paragraphs, strict=True):
        starts = np.cumsum([0, *sizes])
        sides.append(SimpleNamespace(opens_block=np.isin(np.arange(starts[-1] + 1), starts)))
        firsts.append(starts[:-1].tolist())
    aligner = SimpleNamespace(
        ja=sides[0], en=sides[1], japanese_is_translation=True, length_ratio=lambda bead: bead.ja_count / bead.en_count
    )
    units = [Bead(0, ja, en, 1, 1, 0.97) for ja, en in zip(*firsts, strict=True)]
    found = with_additions(aligner, units, np.array([covered]))
    assert [(unit.ja, unit.en, unit.probability) for unit in found] == [(unit.ja, unit.en, 0.97) for unit in units]
    return [(unit.ja_count, unit.en_count) for unit in found]


def test_a_translators_additions_join_and_the_originals_leftovers_do_not():
    assert joined([(2, 1)] * 12 + [(1, 2), (1, 1), (6, 1)]) == [(2, 1)] * 12 + [(1, 1)] * 3


@pytest.mark.parametrize(
    ("paragraphs", "covered"),
    [([(2, 1), (1, 2)] * 12, 0.95), ([(2, 1)] * 3, 0.95), ([(2, 1)] * 12, 0.5)],
    ids=["outdated", "no habit", "not parallel"],
)
def test_other_leftovers_stay_out(paragraphs, covered):
    assert set(joined(paragraphs, covered)) == {(1, 1)}
