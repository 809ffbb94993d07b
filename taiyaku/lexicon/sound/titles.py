"""Titles as runs of letters, to compare 丹後 with Tango."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from taiyaku.lexicon.sound.romaji import romaji_key, romanise
from taiyaku.lexicon.text.corpus import Corpus, Pos
from taiyaku.numeric.ragged import ranges

LETTERS = 26
# A reading in brackets this early in the text is taken to spell out the title.
OPENING_TOKENS = 8
TEXTS_PER_BLOCK = 100_000
_NOT_LETTER = re.compile("[^a-z]")


def title_sounds(corpus: Corpus) -> sparse.csr_array:
    """Texts by the trigrams of their romanised titles, counted across word boundaries."""
    firsts, ends = corpus.title_bounds
    readings = np.flatnonzero((corpus.pos == Pos.READING)[corpus.tokens])
    texts = np.searchsorted(firsts, readings, side="right") - 1
    early = (readings >= ends[texts]) & (readings < 2 * ends[texts] - firsts[texts] + OPENING_TOKENS)
    spelled, earliest = np.full(len(corpus), -1), np.unique(texts[early], return_index=True)[1]
    spelled[texts[early][earliest]] = readings[early][earliest]

    kinds = {*_kinds(corpus, firsts, ends), *corpus.tokens[spelled[spelled >= 0]].tolist()}
    letters = _Letters(corpus, {kind: _NOT_LETTER.sub("", romaji_key(_latin(corpus, kind))) for kind in kinds})
    blocks = (slice(start, start + TEXTS_PER_BLOCK) for start in range(0, len(corpus) or 1, TEXTS_PER_BLOCK))
    parts = [
        letters.runs(firsts[block], ends[block], 3).maximum(
            letters.runs(spelled[block], spelled[block] + (spelled[block] >= 0), 3)
        )
        for block in blocks
    ]
    return sparse.vstack(parts, format="csr")


class _Letters:
    """The spellings of some token types, in one array."""

    def __init__(self, corpus: Corpus, spellings: dict[int, str]) -> None:
        ordered = [spellings.get(kind, "") for kind in range(len(corpus.pos))]
        self.tokens = corpus.tokens
        self.letters = np.frombuffer("".join(ordered).encode(), np.uint8).astype(np.int32) - ord("a")
        self.bounds = np.cumsum([0, *map(len, ordered)])

    def runs(self, firsts: np.ndarray, ends: np.ndarray, size: int) -> sparse.csr_array:
        """Ranges of tokens by runs of `size` letters."""
        rows, places = _ranges(firsts, ends)
        kinds = self.tokens[places]
        tokens, places = _ranges(self.bounds[kinds], self.bounds[kinds + 1])
        rows, letters, count = rows[tokens].astype(np.int32), self.letters[places], max(len(places) - size + 1, 0)
        codes = np.zeros(count, np.int32)
        for offset in range(size):
            codes = codes * LETTERS + letters[offset : offset + count]
        whole = rows[:count] == rows[size - 1 :]
        cells = (np.ones(whole.sum(), np.float32), (rows[:count][whole], codes[whole]))
        return sparse.csr_array(cells, shape=(len(firsts), LETTERS**size))


def _kinds(corpus: Corpus, firsts: np.ndarray, ends: np.ndarray) -> Sequence[int]:
    """The token types that occur in some ranges."""
    return np.flatnonzero(np.bincount(corpus.tokens[_ranges(firsts, ends)[1]])).tolist()


def _latin(corpus: Corpus, kind: int) -> str:
    text = corpus.surface[kind]
    if text.isascii():
        return text.lower()
    return corpus.key[kind] if corpus.lang == "en" else romanise(corpus.reading[kind] or text).lower()


def _ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range, after the index of its range."""
    return np.repeat(np.arange(len(starts)), ends - starts), ranges(starts, ends)
