"""The words of both sides' sentences, and which of them translate each other."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.memory.passages import Passages
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus, Pos
from taiyaku.lexicon.text.english import FUNCTION_WORDS, root
from taiyaku.lexicon.text.phrases import find_phrases
from taiyaku.numeric.ragged import group_max, owners, table
from taiyaku.spelling import english_key, japanese_key

MAX_GLOSSES = 20
LONGEST_GLOSS = 3  # words; a longer gloss is an explanation
SHORTEST_ROMAJI = 3
# How often a translation has the linked word, until the collection shows it.
BY_GLOSS, BY_SOUND, BY_SPELLING = 0.4, 0.5, 0.8

# Words of a class are about equally likely to show in a translation.
CLASSES = WORD, VERB, NUMBER, LATIN, ID, TARGET = range(6)
_MONTHS = "january february march april may june july august september october november december"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DIGITS = {
    name: str(number) for names in (_MONTHS, _CARDINALS, _ORDINALS) for number, name in enumerate(names.split(), 1)
}
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|s)$")


class Words(NamedTuple):
    names: list[str]
    classes: np.ndarray
    sentences: sparse.csr_array  # sentences by words, 0 or 1


class LinkedWords(NamedTuple):
    ja: Words
    en: Words
    links: sparse.csr_array  # Japanese by English words: how often a translation of the one has the other


def read_vocabulary(ja: Passages, en: Passages, dictionary: Dictionary) -> LinkedWords:
    """Words are linked by the dictionary, by their romanised readings, and by being written alike."""

    @cache
    def stem(key: str) -> str:
        return _DIGITS.get(key) or root(_ORDINAL_ENDING.sub("", key))

    corpus = en.corpus
    stems = [stem(english_key(lemma)) for lemma in corpus.lemma]
    content = np.isin(corpus.pos, (Pos.NOUN, Pos.NUMBER))
    english = _words(en, stems, np.where(corpus.pos == Pos.NUMBER, NUMBER, WORD), *_tokens(corpus, content))
    numbers = {name: number for number, name in enumerate(english.names)}
    sounds = {
        fold(key): numbers[name]
        for key, name in zip(corpus.key, stems, strict=True)
        if len(key) >= SHORTEST_ROMAJI and name in numbers
    }
    japanese, spellings = _japanese_words(ja, dictionary)

    def links(name: str, kind: int) -> Iterator[tuple[int | None, float]]:
        if kind in (ID, TARGET):
            yield numbers.get(name), BY_SPELLING
            return
        yield numbers.get(stem(english_key(name))), BY_SPELLING
        if name.isascii():
            return
        standard, reading = spellings[name]
        glosses = (dictionary.glosses(name) or dictionary.glosses(standard))[:MAX_GLOSSES]
        for gloss in glosses:
            parts = [part for part in gloss.key.split() if part not in FUNCTION_WORDS]
            for part in parts if len(parts) <= LONGEST_GLOSS else ():
                yield numbers.get(stem(part)), BY_GLOSS * gloss.weight**0.5 / len(parts)
        for kana in {reading, *reading.replace("・", " ").split(), *(gloss.reading for gloss in glosses[:3])}:
            yield sounds.get(fold(romanise(kana))), BY_SOUND

    found = np.array(
        [
            (word, other, strength)
            for word, (name, kind) in enumerate(zip(japanese.names, japanese.classes.tolist(), strict=True))
            for other, strength in links(name, kind)
            if other is not None
        ]
    ).reshape(-1, 3)
    shape = len(japanese.names), len(english.names)
    keys, link = np.unique(found[:, 0].astype(np.int64) * shape[1] + found[:, 1].astype(np.int64), return_inverse=True)
    strengths = group_max(link, found[:, 2], len(keys))
    return LinkedWords(japanese, english, table(*np.divmod(keys, max(shape[1], 1)), strengths, shape))


def _japanese_words(passages: Passages, dictionary: Dictionary) -> tuple[Words, dict[str, tuple[str, str]]]:
    """Content words and the dictionary's compounds, with the standard spelling and the reading of each."""
    corpus = passages.corpus
    content = ~np.isin(corpus.pos, (*GRAMMAR, Pos.PRONOUN)) | (corpus.pos == Pos.READING)
    content &= np.array([key not in FUNCTION_WORDS for key in corpus.key], bool)
    sentence, token = _tokens(corpus, content)
    start, end, form = find_phrases(corpus, dictionary.phrase_hashes("ja"))
    _, first, phrase = np.unique(form, return_index=True, return_inverse=True)
    runs = [corpus.tokens[a:b].tolist() for a, b in zip(start[first].tolist(), end[first].tolist(), strict=True)]
    compounds = ["".join([*(corpus.surface[each] for each in run[:-1]), corpus.lemma[run[-1]]]) for run in runs]
    readings = ["".join([corpus.reading[each] for each in run]) for run in runs]
    names = [*corpus.key, *map(japanese_key, compounds)]
    by_pos = [np.isin(corpus.pos, (Pos.VERB, Pos.ADVERB, Pos.PREFIX, Pos.SUFFIX)), corpus.pos == Pos.NUMBER]
    classes = np.select([*by_pos, corpus.pos == Pos.LATIN], [VERB, NUMBER, LATIN], WORD)
    words = _words(
        passages,
        names,
        np.append(classes, np.full(len(runs), WORD)),
        np.append(sentence, owners(corpus.sentence_starts)[start]),
        np.append(token, len(corpus.key) + phrase),
    )
    spellings = zip([*corpus.standard, *compounds], [*corpus.lemma_reading, *readings], strict=True)
    return words, dict(zip(names, spellings, strict=True))


def _tokens(corpus: Corpus, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sentence and type of each token of a `wanted` type."""
    kept = wanted[corpus.tokens]
    return owners(corpus.sentence_starts)[kept], corpus.tokens[kept]


def _words(passages: Passages, names: list[str], classes: np.ndarray, sentence: np.ndarray, kind: np.ndarray) -> Words:
    """Types of one name are one word. A block's ids and link targets are words of its first sentence."""
    marks = [mark for _, mark in passages.marks]
    sentence = np.append(sentence, np.array([first for first, _ in passages.marks], np.int32))
    used, kind = np.unique(np.append(kind, len(names) + np.arange(len(marks))), return_inverse=True)
    names = [*names, *marks]
    classes = np.append(classes, np.array([ID if mark[0] == "#" else TARGET for mark in marks], int))[used]
    numbers: dict[str, int] = {}
    word = np.array([numbers.setdefault(names[each], len(numbers)) for each in used.tolist()], np.int32)
    sentences = table(sentence, word[kind], 1, (len(passages), len(numbers))).sign()
    return Words(list(numbers), group_max(word, classes, len(numbers)), sentences)
