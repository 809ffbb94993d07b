"""One language's texts as arrays of tokens. A corpus does not depend on the bilingual dictionary."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from taiyaku.numeric.ragged import offsets, ranges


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


GRAMMAR = (Pos.LIGHT_VERB, Pos.CASE_PARTICLE, Pos.AUXILIARY, Pos.FUNCTION, Pos.PUNCTUATION, Pos.READING)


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

    @property
    def title_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The first token of each text's title, and its end."""
        return self.text_token_starts[:-1], self.sentence_starts[self.text_starts[:-1] + 1]

    def part(self, rows: np.ndarray) -> "Corpus":
        """These texts, with only the types that they use."""
        sentences = self.sentences_of(rows)
        starts, ends = self.sentence_starts[sentences], self.sentence_starts[sentences + 1]
        tokens = ranges(starts, ends)
        used, renumbered = np.unique(self.tokens[tokens], return_inverse=True)
        by_type = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        return replace(
            self,
            tokens=renumbered.astype(np.int32),
            spaced=self.spaced[tokens],
            sentence_starts=offsets(ends - starts),
            text_starts=offsets(self.text_starts[rows + 1] - self.text_starts[rows]),
            pos=self.pos[used],
            **{name: [values[i] for i in used.tolist()] for name, values in by_type.items()},  # type: ignore[arg-type]
        )

    def sentences_of(self, rows: np.ndarray) -> np.ndarray:
        return ranges(self.text_starts[rows], self.text_starts[rows + 1])

    def span(self, start: int, end: int) -> str:
        pairs = zip(self.tokens[start:end].tolist(), self.spaced[start:end].tolist(), strict=True)
        return "".join(" " * spaced + self.surface[token] for token, spaced in pairs).lstrip()

    def sentence(self, index: int) -> str:
        return self.span(self.sentence_starts[index], self.sentence_starts[index + 1])
