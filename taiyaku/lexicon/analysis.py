"""From texts to a corpus, in either language."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import ModuleType

import numpy as np

from taiyaku.lexicon import english, japanese
from taiyaku.lexicon.corpus import Batch, Corpus, join_batches
from taiyaku.lexicon.spelling import normalise
from taiyaku.parallel import spread

ANALYSERS: dict[str, ModuleType] = {"ja": japanese, "en": english}
# MeCab fails on very long input, and nothing later gains from a longer sentence.
LONGEST_SENTENCE = 1000
BATCH_CHARACTERS = 500_000

_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_PIECE = re.compile(rf"(?s).{{1,{LONGEST_SENTENCE}}}(?:$|(?<=[ 、,]))|.{{{LONGEST_SENTENCE}}}")


def analyse(lang: str, texts: Iterable[tuple[str, str]]) -> Corpus:
    """`texts` are (title, body)."""
    # Load the analyser's data before workers fork, so that they share it.
    analyser = ANALYSERS[lang]
    analyser.describe(analyser.tokenise("word")[0])
    return join_batches(lang, spread(_analyse_batch, lang, _batches(texts)))


def _batches(texts: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    batch, size = [], 0
    for title, body in texts:
        batch.append((title, body))
        size += len(title) + len(body) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _sentences(analyser: ModuleType, title: str, body: str) -> list[str]:
    title = " ".join(normalise(title).split())
    sentences = [title[:LONGEST_SENTENCE]]
    for sentence in (title[LONGEST_SENTENCE:], *analyser.SENTENCE_END.split(_SPACES.sub(" ", normalise(body)))):
        if sentence := sentence.strip():
            sentences += _PIECE.findall(sentence) if len(sentence) > LONGEST_SENTENCE else [sentence]
    return sentences


def _analyse_batch(lang: str, texts: list[tuple[str, str]]) -> Batch:
    analyser = ANALYSERS[lang]
    split = [_sentences(analyser, title, body) for title, body in texts]
    sentences = list(map(analyser.tokenise, chain.from_iterable(split)))
    lines = list(chain.from_iterable(sentences))
    numbers = {line: number for number, line in enumerate(dict.fromkeys(lines))}
    tokens = np.fromiter(map(numbers.__getitem__, lines), np.int32, len(lines))
    return Batch(
        types=[analyser.describe(line.lstrip(" ")) for line in numbers],
        tokens=tokens,
        spaced=np.array([line[0] == " " for line in numbers], bool)[tokens],
        sentence_lengths=np.array(list(map(len, sentences)), np.int64),
        text_lengths=np.array(list(map(len, split)), np.int64),
    )
