"""Titles as letter trigrams, so that 片岡十二集 can be compared with Kataoka Junishu."""

import re

import numpy as np
from scipy import sparse

from taiyaku.lexicon.corpus import Corpus, Pos
from taiyaku.lexicon.romaji import romaji_key, romanise

LETTERS = 26
# A reading in brackets this early in the text is taken to spell out the title.
OPENING_TOKENS = 8
TEXTS_PER_BLOCK = 100_000
_NOT_LETTER = re.compile("[^a-z]")


def title_sounds(corpus: Corpus) -> sparse.csr_array:
    """Texts by trigrams, counted across word boundaries."""
    starts, ends = corpus.text_token_starts, corpus.sentence_starts[corpus.text_starts[:-1] + 1]
    firsts = starts[:-1].copy()
    readings = np.flatnonzero(corpus.pos[corpus.tokens] == Pos.READING)[::-1]
    texts = np.searchsorted(starts, readings, side="right") - 1
    early = (readings >= ends[texts]) & (readings < 2 * ends[texts] - firsts[texts] + OPENING_TOKENS)
    spelled = np.full(len(corpus), -1)
    spelled[texts[early]] = readings[early]

    spellings = [_NOT_LETTER.sub("", romaji_key(text)) for text in _latin(corpus)]
    letters = np.frombuffer("".join(spellings).encode(), np.uint8).astype(np.int32) - ord("a")
    bounds = np.cumsum([0, *map(len, spellings)])

    def trigrams(first: np.ndarray, end: np.ndarray) -> sparse.csr_array:
        rows, places = _ranges(first, end)
        kinds = corpus.tokens[places]
        tokens, places = _ranges(bounds[kinds], bounds[kinds + 1])
        rows, found = rows[tokens].astype(np.int32), letters[places]
        codes, whole = (found[:-2] * LETTERS + found[1:-1]) * LETTERS + found[2:], rows[:-2] == rows[2:]
        cells = (np.ones(whole.sum(), np.float32), (rows[:-2][whole], codes[whole]))
        return sparse.csr_array(cells, shape=(len(first), LETTERS**3))

    blocks = (slice(start, start + TEXTS_PER_BLOCK) for start in range(0, len(corpus) or 1, TEXTS_PER_BLOCK))
    return sparse.vstack(
        [trigrams(firsts[b], ends[b]).maximum(trigrams(spelled[b], spelled[b] + (spelled[b] >= 0))) for b in blocks],
        format="csr",
    )


def _latin(corpus: Corpus) -> list[str]:
    if corpus.lang == "en":
        return [text.lower() if text.isascii() else key for text, key in zip(corpus.surface, corpus.key, strict=True)]
    return [romanise(reading or text).lower() for text, reading in zip(corpus.surface, corpus.reading, strict=True)]


def _ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of every range, after the index of its range."""
    lengths = ends - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(lengths))[owners]
