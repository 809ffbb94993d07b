"""What kanji mean inside compounds, learnt from the dictionary: 芽腫 is -blastoma, and 低 is hypo-.

The dictionary has 神経芽腫 and 髄芽腫 but not 膵芽腫, and its entry for 芽 says bud.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.numeric.ragged import table
from taiyaku.numeric.vectors import ranks

LONGEST_KANJI = 3
AFFIX_LENGTHS = range(4, 11)
HEADWORDS = 6  # of each English word
LEAST_ENTRIES = 2
# An affix is a meaning of some kanji if this share of their entries have it, and this share of its entries have them.
LEAST_SHARE, LEAST_RETURN, SURE_SHARE = 0.08, 0.1, 0.5
AFFIXES_KEPT = 4
STRENGTH = 0.9
_KANJI = re.compile("[㐀-鿿々]+")


def kanji_runs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of every short stretch of kanji."""
    for run in _KANJI.finditer(text):
        for start in range(*run.span()):
            yield from ((start, end) for end in range(start + 1, min(start + LONGEST_KANJI, run.end()) + 1))


def learn_morphemes(dictionary: Dictionary, english: Iterable[str]) -> dict[str, list[tuple[str, float]]]:
    """The likeliest affixes of each stretch of kanji, with their strength, from the entries for the keys `english`."""
    kanji, affixes = dict[str, int](), dict[str, int]()
    kanji_cells, affix_cells, entries = [], [], 0
    for key in english:
        words = [gloss.key for gloss in dictionary.headwords(key, HEADWORDS) if gloss.origin != "name"]
        if runs := dict.fromkeys(word[start:end] for word in words for start, end in kanji_runs(word)):
            ends = dict.fromkeys(end for n in AFFIX_LENGTHS if n <= len(key) for end in (key[:n], key[-n:]))
            kanji_cells += [(entries, kanji.setdefault(run, len(kanji))) for run in runs]
            affix_cells += [(entries, affixes.setdefault(end, len(affixes))) for end in ends]
            entries += 1
    by_kanji, by_affix = (
        table([row for row, _ in cells], [column for _, column in cells], 1, (entries, len(names)))
        for cells, names in ((kanji_cells, kanji), (affix_cells, affixes))
    )
    both = (by_kanji.T @ by_affix).tocoo()
    share, back = both.data / (by_kanji.sum(axis=0) + 1)[both.row], both.data / by_affix.sum(axis=0)[both.col]
    kept = np.flatnonzero((both.data >= LEAST_ENTRIES) & (share >= LEAST_SHARE) & (back >= LEAST_RETURN))
    stretches, spellings = list(kanji), list(affixes)
    lengths = np.array([len(spellings[column]) for column in both.col[kept].tolist()])
    found: dict[str, list[tuple[str, float]]] = {}
    for cell in kept[ranks(both.row[kept], share[kept] * back[kept] * lengths) < AFFIXES_KEPT].tolist():
        strength = STRENGTH * min(1, float(share[cell]) / SURE_SHARE) ** 0.5
        found.setdefault(stretches[both.row[cell]], []).append((spellings[both.col[cell]], strength))
    return found
