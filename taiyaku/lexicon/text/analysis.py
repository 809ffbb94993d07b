"""From texts to a corpus, in either language."""

from collections.abc import Iterable
from itertools import chain
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from taiyaku.lexicon.text import english, japanese
from taiyaku.lexicon.text.corpus import Corpus, TokenType
from taiyaku.lexicon.text.sentences import text_sentences
from taiyaku.parallel import spread
from taiyaku.parallel.batching import batched
from taiyaku.spelling import normalise

ANALYSERS: dict[str, ModuleType] = {"ja": japanese, "en": english}
BATCH_CHARACTERS = 400_000
BATCH_TYPES = 20_000


class _Batch(NamedTuple):
    lines: list[str]  # the distinct tokens, as the analyser's `tokenise` gives them
    tokens: np.ndarray  # into lines
    sentence_lengths: np.ndarray
    text_lengths: np.ndarray


def analyse(lang: str, texts: Iterable[tuple[str, str]]) -> Corpus:
    """`texts` are (title, body)."""
    # Load the analyser's data before workers fork, so that they share it.
    _describe(lang, ANALYSERS[lang].tokenise("word"))
    numbers: dict[str, int] = {}
    tokens, spaced = [np.zeros(0, np.int32)], [np.zeros(0, bool)]
    sentence_lengths, text_lengths = [np.zeros(1, np.int64)], [np.zeros(1, np.int64)]
    for batch in spread(_tokenise, lang, batched(texts, lambda text: sum(map(len, text)) + 1, BATCH_CHARACTERS)):
        renumber = np.array([numbers.setdefault(line.lstrip(" "), len(numbers)) for line in batch.lines], np.int32)
        tokens.append(renumber[batch.tokens])
        spaced.append(np.array([line[0] == " " for line in batch.lines], bool)[batch.tokens])
        sentence_lengths.append(batch.sentence_lengths)
        text_lengths.append(batch.text_lengths)

    lines = list(numbers)
    columns: dict[str, Any] = {name: [] for name in TokenType._fields}
    blocks = (lines[start : start + BATCH_TYPES] for start in range(0, len(lines), BATCH_TYPES))
    for described in spread(_describe, lang, blocks):
        for column, values in zip(columns.values(), described, strict=True):
            column += values
    columns["pos"] = np.array(columns["pos"], np.uint8)
    sentence_starts, text_starts = np.cumsum(np.concatenate(sentence_lengths)), np.cumsum(np.concatenate(text_lengths))
    return Corpus(lang, np.concatenate(tokens), np.concatenate(spaced), sentence_starts, text_starts, **columns)


def _sentences(title: str, body: str) -> list[str]:
    return [" ".join(normalise(sentence).split()) for sentence in text_sentences(title, body)]


def _tokenise(lang: str, texts: list[tuple[str, str]]) -> _Batch:
    analyser = ANALYSERS[lang]
    split = [_sentences(title, body) for title, body in texts]
    sentences = list(map(analyser.tokenise, chain.from_iterable(split)))
    lines = list(chain.from_iterable(sentences))
    numbers = {line: number for number, line in enumerate(dict.fromkeys(lines))}
    return _Batch(
        lines=list(numbers),
        tokens=np.fromiter(map(numbers.__getitem__, lines), np.int32, len(lines)),
        sentence_lengths=np.array(list(map(len, sentences)), np.int64),
        text_lengths=np.array(list(map(len, split)), np.int64),
    )


def _describe(lang: str, lines: list[str]) -> list[tuple]:
    """The fields of TokenType, as columns."""
    return list(zip(*map(ANALYSERS[lang].describe, lines), strict=True))
