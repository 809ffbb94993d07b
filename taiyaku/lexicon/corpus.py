"""One language's texts as arrays of tokens. A corpus does not depend on the bilingual dictionary."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np


class Pos(IntEnum):
    """English has only NOUN (any content word), NUMBER, FUNCTION and PUNCTUATION."""

    NOUN = 0
    NAME = 1
    VERBAL_NOUN = 2  # takes する
    VERB = 3
    ADJECTIVE = 4
    ADJECTIVAL_NOUN = 5  # takes な
    ADVERB = 6
    LATIN = 7  # Latin letters in Japanese text
    NUMBER = 8
    PREFIX = 9
    SUFFIX = 10
    PRONOUN = 11
    LIGHT_VERB = 12  # する, ある, いる and others that may only support a verb
    CASE_PARTICLE = 13
    AUXILIARY = 14
    FUNCTION = 15
    PUNCTUATION = 16
    READING = 17  # kana in brackets that spell out the word before: 宇宙(うちゅう)


class TokenType(NamedTuple):
    surface: str
    lemma: str  # the dictionary form, spelled as in the text
    key: str  # Japanese: the lemma's spelling key; English: the surface's
    standard: str  # UniDic's spelling of the lemma (分かる for わかる)
    reading: str  # of the surface, in hiragana
    lemma_reading: str
    loan: str  # the source word of a loanword, where UniDic gives it
    pos: int


@dataclass
class Corpus:
    """Texts are cut into sentences, and sentences into tokens. A text's first sentence is its title, even if empty."""

    lang: str
    tokens: np.ndarray  # the type of each token
    spaced: np.ndarray  # whether a space comes before it
    sentence_starts: np.ndarray  # into tokens, with the end
    text_starts: np.ndarray  # into sentences, with the end
    # By type, as in TokenType
    surface: list[str]
    lemma: list[str]
    key: list[str]
    standard: list[str]
    reading: list[str]
    lemma_reading: list[str]
    loan: list[str]
    pos: np.ndarray

    def __len__(self) -> int:
        return len(self.text_starts) - 1

    @cached_property
    def text_token_starts(self) -> np.ndarray:
        return self.sentence_starts[self.text_starts]

    def span(self, start: int, end: int) -> str:
        pairs = zip(self.tokens[start:end].tolist(), self.spaced[start:end].tolist(), strict=True)
        return "".join(" " * spaced + self.surface[token] for token, spaced in pairs).lstrip()

    def sentence(self, index: int) -> str:
        return self.span(self.sentence_starts[index], self.sentence_starts[index + 1])


class Batch(NamedTuple):
    """Some analysed texts, with type numbers of their own."""

    types: list[TokenType]
    tokens: np.ndarray
    spaced: np.ndarray
    sentence_lengths: np.ndarray
    text_lengths: np.ndarray


def join_batches(lang: str, batches: Iterable[Batch]) -> Corpus:
    numbers: dict[TokenType, int] = {}
    tokens, spaced = [np.zeros(0, np.int32)], [np.zeros(0, bool)]
    sentences, texts = [np.zeros(1, np.int64)], [np.zeros(1, np.int64)]
    for batch in batches:
        renumber = np.array([numbers.setdefault(kind, len(numbers)) for kind in batch.types], np.int32)
        tokens.append(renumber[batch.tokens])
        spaced.append(batch.spaced)
        sentences.append(batch.sentence_lengths)
        texts.append(batch.text_lengths)
    columns = {name: [kind[i] for kind in numbers] for i, name in enumerate(TokenType._fields[:-1])}
    return Corpus(
        lang,
        np.concatenate(tokens),
        np.concatenate(spaced),
        np.cumsum(np.concatenate(sentences)),
        np.cumsum(np.concatenate(texts)),
        pos=np.array([kind.pos for kind in numbers], np.uint8),
        **columns,  # type: ignore[arg-type]
    )
