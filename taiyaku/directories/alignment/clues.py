"""What translation leaves alone: a document's name and length, its ids, links and pictures, and its outline."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from scipy import sparse

from taiyaku.directories.alignment.space import BothSides, project, rarity
from taiyaku.numeric.ragged import table
from taiyaku.numeric.search import as_pairs, nearest
from taiyaku.numeric.vectors import paired_dots

UNKNOWN = -1
MARK_FEATURES, MARK_CANDIDATES = 300, 3
# Where each clue's levels part, the weakest first.
MARK_STEPS, OUTLINE_STEPS = (0.1, 0.4, 0.7, 0.9), (0.6, 0.8, 0.93, 0.995)
LENGTH_STEPS = (-1, -0.6, -0.35, -0.2, -0.1)
# How counterparts and mere neighbours spread over the levels, until the collection shows it.
USUAL = {
    "length": ((1 / 6,) * 6, (1 / 6,) * 6),
    "name": ((0.3, 0.7), (0.99, 0.01)),
    "marks": ((0.1, 0.1, 0.15, 0.2, 0.45), (0.6, 0.25, 0.1, 0.04, 0.01)),
    "outline": ((0.1, 0.15, 0.15, 0.2, 0.4), (0.45, 0.3, 0.15, 0.07, 0.03)),
}
PRIOR_PAIRS = 20
SHORTEST_OUTLINE, LONGEST_OUTLINE = 3, 2000  # blocks

_LANGUAGE = re.compile(
    r"(?<![^\W_])(?:(?:ja|en)(?:[-_](?:jp|us|gb))?|jp|jpn|eng|japanese|english|日本語|英語)(?![^\W_])"
)
_EXTENSION = re.compile(r"\.(?:x?html?|mdx?|markdown|te?xt|pdf|docx)$")
_WORD = re.compile(r"[^\W_]+")


class DocumentFacts(NamedTuple):
    """One language's documents."""

    urls: Sequence[str]  # none, if names are not to be compared
    structures: dict[int, str]  # by row, for those that were read from files
    lengths: np.ndarray  # in tokens


class Clues:
    def __init__(self, ja: DocumentFacts, en: DocumentFacts) -> None:
        self._width = len(en.lengths)
        self._named = np.array(namesakes(ja.urls, en.urls), np.int64).reshape(-1, 2)
        self._lengths = np.log1p(ja.lengths), np.log1p(en.lengths)
        self._outlines = _outlines(ja), _outlines(en)
        self._marks = _marks(ja, en) if ja.structures and en.structures else None

    def candidates(self) -> np.ndarray:
        """Pairs that a search by words may miss, as Japanese row × English documents + English row."""
        ja, en = self._named.T
        if self._marks:
            alike = as_pairs(nearest(*self._marks, MARK_CANDIDATES, budget=3000)[0])
            ja, en = np.append(ja, alike[0]), np.append(en, alike[1])
        return ja * self._width + en

    def levels(self, ja: np.ndarray, en: np.ndarray, likely: np.ndarray) -> dict[str, np.ndarray]:
        """How well each pair agrees in each clue, or UNKNOWN. The `likely` pairs show the usual ratio of lengths."""
        found = {}
        if likely.sum() >= PRIOR_PAIRS:
            ratio = self._lengths[0][ja] - self._lengths[1][en]
            found["length"] = np.digitize(-abs(ratio - np.median(ratio[likely])), LENGTH_STEPS)
        if len(self._named):
            left, right = self._named.T
            named = np.isin(ja * self._width + en, left * self._width + right)
            found["name"] = np.where(np.isin(ja, left) | np.isin(en, right), named, UNKNOWN)
        if self._marks:
            marked = (np.diff(self._marks.ja.indptr)[ja] > 0) & (np.diff(self._marks.en.indptr)[en] > 0)
            found["marks"] = np.where(marked, np.digitize(paired_dots(*self._marks, ja, en), MARK_STEPS), UNKNOWN)
            alike = np.array(list(map(self._outline_likeness, ja.tolist(), en.tolist())))
            found["outline"] = np.where(alike >= 0, np.digitize(alike, OUTLINE_STEPS), UNKNOWN)
        return found

    def _outline_likeness(self, ja: int, en: int) -> float:
        one, other = self._outlines[0].get(ja, ""), self._outlines[1].get(en, "")
        is_known = one and other and max(len(one), len(other)) >= SHORTEST_OUTLINE
        return Indel.normalized_similarity(one, other) if is_known else UNKNOWN


def weigh(levels: dict[str, np.ndarray], probability: np.ndarray) -> np.ndarray | float:
    """Σ over clues of log P(level | counterparts) / P(level | neighbours), both counted from the pairs' `probability`.

    So file names count for little in a collection where pages of one name are seldom alike.
    """
    total: np.ndarray | float = 0.0
    for name, level in levels.items():
        known = level != UNKNOWN
        counts = [
            np.bincount(level[known], weights[known], len(usual)) + PRIOR_PAIRS * np.array(usual)
            for weights, usual in zip((probability, 1 - probability), USUAL[name], strict=True)
        ]
        ratios = np.log(counts[0] / counts[0].sum()) - np.log(counts[1] / counts[1].sum())
        total = total + np.where(known, np.maximum.accumulate(ratios)[level], 0)
    return total


def namesakes(ja_urls: Sequence[str], en_urls: Sequence[str]) -> list[tuple[int, int]]:
    """Rows whose addresses differ only in the language. Of a file, any ending will do that each side has once."""
    rows: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, urls in enumerate((ja_urls, en_urls)):
        for row, url in enumerate(urls):
            for name in _names(url):
                rows[name][side].append(row)
    return sorted({(ja[0], en[0]) for ja, en in rows.values() if len(ja) == len(en) == 1})


def _names(url: str) -> Iterable[tuple[str, ...]]:
    _, is_web, path = url.lower().rpartition("://")
    bare = _LANGUAGE.sub("", _EXTENSION.sub("", path.removeprefix("www.")))
    steps = tuple(filter(None, (" ".join(_WORD.findall(step)) for step in bare.split("/"))))
    return [steps] if is_web else [steps[start:] for start in range(len(steps))]


def _outlines(papers: DocumentFacts) -> dict[int, str]:
    """A letter for each block's kind."""
    return {
        row: "".join(line[:1] for line in structure.split("\n")[:LONGEST_OUTLINE])
        for row, structure in papers.structures.items()
    }


def _marks(ja: DocumentFacts, en: DocumentFacts) -> BothSides:
    """Rows whose dot product is the TF-IDF cosine of two documents' ids, links and pictures."""
    numbers: dict[str, int] = {}
    found = [
        [
            (row, numbers.setdefault(mark, len(numbers)))
            for row, structure in papers.structures.items()
            for mark in structure.split()
            if mark[0] in "#>"
        ]
        for papers in (ja, en)
    ]
    counts: list[sparse.csr_array] = [
        table([row for row, _ in cells], [mark for _, mark in cells], 1, (len(papers.lengths), len(numbers) + 1))
        for cells, papers in zip(found, (ja, en), strict=True)
    ]
    weights = rarity(BothSides(*counts))
    return BothSides(*(project([side], [weights], MARK_FEATURES) for side in counts))
