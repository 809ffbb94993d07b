from types import SimpleNamespace

import numpy as np
import pytest

from taiyaku.lexicon.memory.additions import free_passages
from taiyaku.lexicon.memory.in_order import Bead
from taiyaku.lexicon.memory.links import RowPairs

# A paragraph is its numbers of Japanese and English sentences, and of first sentences that match one to one.
PLAIN, ADDED_TO, CUT = (1, 1, 1), (2, 1, 1), (1, 2, 1)
ONLY_JAPANESE, ONLY_ENGLISH = (1, 0, 0), (0, 1, 0)
FREE_TRANSLATION = [[PLAIN, ADDED_TO]] * 30


def found(pages, covered=0.95, rendered=1.0, into_japanese=True):
    """For each page, the first Japanese sentence and the sizes of its passages."""
    sizes = np.array([paragraph for page in pages for paragraph in page])
    page_starts = np.cumsum([0, *map(len, pages)])
    starts = np.vstack([[0, 0], sizes[:, :2].cumsum(0)])
    ja, en = (
        SimpleNamespace(
            opens_block=np.isin(np.arange(side[-1] + 1), side),
            kind=np.ones(side[-1]),
            corpus=SimpleNamespace(text_starts=side[page_starts]),
        )
        for side in starts.T
    )
    aligner = SimpleNamespace(
        ja=ja,
        en=en,
        japanese_is_translation=into_japanese,
        length_ratio=lambda beads: beads.ja_count / beads.en_count,
        length_deviation=lambda beads: np.log(beads.ja_count / beads.en_count) / 0.25,
        completeness_by_side=lambda beads: np.full((2, len(beads.ja)), rendered),
    )
    numbers = np.arange(len(pages))
    units = [
        Bead(page, i + k, j + k, 1, 1, 0.97)
        for page, (i, j), matched in zip(numbers.repeat(np.diff(page_starts)), starts, sizes[:, 2], strict=False)
        for k in range(matched)
    ]
    texts = RowPairs(numbers, numbers, np.ones(len(pages)))
    passages = [[] for _ in pages]
    for bead in free_passages(aligner, texts, units, np.full(len(pages), covered)).rows():
        assert 0.9 <= bead.probability < 1
        passages[bead.pair].append((bead.ja - ja.corpus.text_starts[bead.pair], bead.ja_count, bead.en_count))
    return passages


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ([PLAIN, ADDED_TO], [(1, 2, 1)]),
        ([PLAIN, (3, 1, 0), PLAIN], [(1, 3, 1)]),
        ([(5, 4, 3)], [(2, 3, 2)]),
        ([CUT], []),
        ([(6, 1, 1)], []),
        ([ONLY_JAPANESE, (3, 1, 0)], []),
    ],
    ids=["an addition", "by place alone", "only the doubtful end", "an omission", "too long", "another outline"],
)
def test_what_a_free_translators_paragraph_gives(page, expected):
    assert found([*FREE_TRANSLATION, page])[-1] == expected


def test_the_translation_may_be_the_english():
    assert found([[PLAIN, CUT]] * 30, into_japanese=False) == [[(1, 1, 2)]] * 30


@pytest.mark.parametrize(
    ("pages", "options"),
    [
        ([[ADDED_TO, CUT]] * 30, {}),
        (FREE_TRANSLATION + [[PLAIN, ONLY_ENGLISH]] * 10, {}),
        (FREE_TRANSLATION[:3], {}),
        (FREE_TRANSLATION, {"covered": 0.5}),
        (FREE_TRANSLATION, {"rendered": -1.0}),
    ],
    ids=["sentences revised", "paragraphs revised", "no habit", "not parallel", "says something else"],
)
def test_other_leftovers_stay_out(pages, options):
    assert not any(found(pages, **options))
