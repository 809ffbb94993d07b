"""English words that may stand for one another: kidney and renal, manufacture and manufacturing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from taiyaku.lexicon.text.english import root
from taiyaku.numeric.ragged import table
from taiyaku.numeric.search import as_matrix, nearest_dense

SAME_STEM = 0.9
# A stem inside a compound (thyroid in hypothyroidism) counts this much, and more by the share that it fills.
INSIDE, INSIDE_BY_LENGTH = 0.4, 0.5
SHORTEST_INSIDE, LONGEST_COMPOUND = 4, 40
# Cosines from UNRELATED to SYNONYMOUS count from 0 to NEAR.
UNRELATED, SYNONYMOUS, NEAR = 0.3, 0.8, 0.8
NEIGHBOURS = 12
SHORTEST_WITH_MEANING = 3  # a number, a type letter or a short acronym has only itself


def find_relatives(
    words: Mapping[str, str], others: Mapping[str, str], vectors: np.ndarray, other_vectors: np.ndarray
) -> sparse.csr_array:
    """[words x others], from 0 to 1. Both map keys to spellings. A word whose vector is 0 has no synonyms."""
    strengths: dict[tuple[int, int], float] = {}
    for row, column, strength in _by_spelling(words, others):
        strengths[row, column] = max(strength, strengths.get((row, column), 0))
    cells = np.array(list(strengths), np.int32).reshape(-1, 2).T
    spelled = table(cells[0], cells[1], list(strengths.values()), (len(words), len(others)))

    rows, columns = (np.flatnonzero(_has_meaning(*side)) for side in ((words, vectors), (others, other_vectors)))
    found, cosines = nearest_dense(vectors[rows], other_vectors[columns], NEIGHBOURS)
    near = as_matrix(
        found, NEAR * np.clip((cosines - UNRELATED) / (SYNONYMOUS - UNRELATED), 0, 1), len(columns)
    ).tocoo()
    return spelled.maximum(table(rows[near.row], columns[near.col], near.data, spelled.shape))


def _has_meaning(words: Mapping[str, str], vectors: np.ndarray) -> np.ndarray:
    return vectors.any(axis=1) & np.array([len(w) >= SHORTEST_WITH_MEANING and not w.isdigit() for w in words], bool)


def _by_spelling(words: Mapping[str, str], others: Mapping[str, str]) -> Iterator[tuple[int, int, float]]:
    by_key, by_stem = {key: row for row, key in enumerate(words)}, defaultdict(list)
    for row, stem in enumerate(map(root, words.values())):
        by_stem[stem].append(row)
    for column, (key, stem) in enumerate(zip(others, map(root, others.values()), strict=True)):
        if key in by_key:
            yield by_key[key], column, 1
        for row in by_stem.get(stem, ()):
            yield row, column, SAME_STEM
        for part in _parts(key):
            for row in by_stem.get(part, ()):
                yield row, column, INSIDE + INSIDE_BY_LENGTH * len(part) / len(key)


def _parts(word: str) -> Iterator[str]:
    """The shortest parts turn up by chance, so they count only at either end."""
    if SHORTEST_INSIDE < len(word) <= LONGEST_COMPOUND and word.isalpha():
        yield from (word[:SHORTEST_INSIDE], word[-SHORTEST_INSIDE:])
        for start in range(len(word)):
            yield from (word[start:end] for end in range(start + SHORTEST_INSIDE + 1, len(word) + 1))
