"""A corpus's vocabulary: its content words and the multi-word terms that the dictionary has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus, Pos
from taiyaku.lexicon.text.phrases import find_phrases, phrase_hashes
from taiyaku.spelling import english_key, key

# A word inside a longer match still counts a little, since the other side may say it another way.
INNER_WEIGHT = 0.5
TEXTS_PER_BLOCK = 200_000


class Word(NamedTuple):
    """A word in its commonest form."""

    text: str
    key: str
    reading: str = ""
    standard: str = ""
    loan: str = ""
    pos: int = Pos.NOUN


@dataclass
class WordList:
    lang: str
    words: list[Word] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)  # by key
    frequency: list[int] = field(default_factory=list)
    forms: set[tuple[int, str]] = field(default_factory=set)  # inflections and other spellings

    def __len__(self) -> int:
        return len(self.words)

    def add(self, word: Word, count: int, *forms: str) -> int:
        number = self.numbers.setdefault(word.key, len(self.words))
        if number == len(self.words):
            self.words.append(word)
            self.frequency.append(0)
        self.frequency[number] += count
        usual = self.words[number].text.lower()
        self.forms.update((number, form.lower()) for form in (word.text, *forms) if form.lower() != usual)
        return number


Spans = tuple[np.ndarray, np.ndarray, np.ndarray]  # the start, end and word of each run of tokens
MinedTerms = tuple[Mapping[str, Word], np.ndarray]  # by key, and their `term_hashes`


class FoundWords(NamedTuple):
    vocabulary: WordList
    counts: sparse.csr_matrix  # texts by words
    title_counts: sparse.csr_matrix


def find_words(corpus: Corpus, dictionary: Dictionary, mined: MinedTerms | None = None) -> FoundWords:
    vocabulary = WordList(corpus.lang)
    type_words = _single_words(corpus, dictionary, vocabulary)
    terms, hashes = mined or ({}, np.zeros(0, np.uint64))

    def as_word(start: int, end: int, text: str, key: str) -> Word | None:
        return _listed_phrase(corpus, dictionary, start, end, text, key) or terms.get(key)

    hashes = np.append(dictionary.phrase_hashes(corpus.lang), hashes)
    starts, ends, phrase_words = _phrases(corpus, hashes, as_word, vocabulary)
    longest = (np.append(starts[1:], -1) != starts) & (ends > np.maximum.accumulate(np.append(0, ends))[:-1])
    inside = np.zeros(len(corpus.tokens), bool)
    for offset in range(int((ends - starts).max(initial=0))):
        inside[(starts + offset)[starts + offset < ends]] = True

    text_starts, title_ends = corpus.text_token_starts, corpus.title_bounds[1]
    empty = sparse.csr_matrix((0, len(vocabulary)), dtype=np.float32)
    counts, title_counts = [empty], [empty]
    for first in range(0, len(corpus), TEXTS_PER_BLOCK):
        bounds = text_starts[first : first + TEXTS_PER_BLOCK + 1]
        words = type_words[corpus.tokens[bounds[0] : bounds[-1]]]
        offsets, readings = np.nonzero(words >= 0)
        phrases = slice(*np.searchsorted(starts, bounds[[0, -1]]))
        places = np.concatenate([offsets + bounds[0], starts[phrases]])
        columns = np.concatenate([words[offsets, readings], phrase_words[phrases]])
        inner = np.concatenate([inside[offsets + bounds[0]] | (readings > 0), ~longest[phrases]])
        weights = np.where(inner, INNER_WEIGHT, 1).astype(np.float32)
        rows = np.searchsorted(bounds, places, side="right") - 1
        shape, title = (len(bounds) - 1, len(vocabulary)), places < title_ends[first + rows]
        counts.append(sparse.csr_matrix((weights, (rows, columns)), shape))
        title_counts.append(sparse.csr_matrix((weights[title], (rows[title], columns[title])), shape))
    return FoundWords(vocabulary, sparse.vstack(counts, "csr"), sparse.vstack(title_counts, "csr"))


def _single_words(corpus: Corpus, dictionary: Dictionary, vocabulary: WordList) -> np.ndarray:
    """Up to two words a type: an English form that the dictionary has (lighting) counts for its lemma (light) too."""
    frequency = np.bincount(corpus.tokens, minlength=len(corpus.pos))
    type_words = np.full((len(frequency), 2), -1, np.int32)
    order = np.argsort(-frequency, kind="stable")
    for kind in order[~np.isin(corpus.pos[order], GRAMMAR)].tolist():
        surface, lemma, key, pos = corpus.surface[kind], corpus.lemma[kind], corpus.key[kind], int(corpus.pos[kind])
        if corpus.lang == "ja":
            is_affix = pos in (Pos.PREFIX, Pos.SUFFIX) and all("ぁ" <= character <= "ん" for character in lemma)
            spellings = [] if is_affix else [(lemma, key)]
        else:
            spellings = [(surface if surface.lower() == lemma else lemma, english_key(lemma))]
            if key != spellings[0][1] and dictionary.has("en", key):
                spellings.insert(0, (surface.lower() if english_key(surface.lower()) == key else surface, key))
        for place, (text, word_key) in enumerate(spelling for spelling in spellings if spelling[1]):
            word = Word(text, word_key, corpus.lemma_reading[kind], corpus.standard[kind], corpus.loan[kind], pos)
            type_words[kind, place] = vocabulary.add(word, int(frequency[kind]), surface)
    return type_words


def find_terms(corpus: Corpus, terms: Mapping[str, Word]) -> tuple[WordList, Spans]:
    """Those of the terms, by key, that occur as runs of two or more tokens, and where."""
    vocabulary = WordList(corpus.lang)
    spans = _phrases(corpus, term_hashes(corpus.lang, terms), lambda start, end, text, key: terms.get(key), vocabulary)
    return vocabulary, spans


def term_hashes(lang: str, terms: Mapping[str, Word]) -> np.ndarray:
    """A Japanese key lacks some kana of its word."""
    return phrase_hashes(lang, [*terms, *(word.text for word in terms.values() if lang == "ja")])


def _listed_phrase(corpus: Corpus, dictionary: Dictionary, start: int, end: int, text: str, key: str) -> Word | None:
    if not dictionary.has(corpus.lang, key):
        return None
    tokens = corpus.tokens[start:end]
    readings = dictionary.readings(text) if corpus.lang == "ja" else []
    heard = "".join(corpus.reading[token] for token in tokens[:-1]) + corpus.lemma_reading[tokens[-1]]
    reading = heard if heard in readings or not readings else readings[0]
    pos = Pos.NAME if (corpus.pos[tokens] == Pos.NAME).any() else corpus.pos[tokens[-1]]
    return Word(text, key, reading, text, "", int(pos))


def _phrases(
    corpus: Corpus, hashes: np.ndarray, as_word: Callable[[int, int, str, str], Word | None], vocabulary: WordList
) -> Spans:
    """`as_word` is given the start, end, dictionary form and key of a run that has one of the hashes."""
    starts, ends, identities = find_phrases(corpus, hashes)
    _, examples, kinds, frequency = np.unique(identities, return_index=True, return_inverse=True, return_counts=True)
    words = np.full(len(examples), -1, np.int32)
    for kind in np.lexsort((examples, -frequency)).tolist():
        start, end = starts[examples[kind]], ends[examples[kind]]
        text = written = corpus.span(start, end)
        if corpus.lang == "ja":
            text = (corpus.span(start, end - 1) + corpus.lemma[corpus.tokens[end - 1]]).replace(" ", "")
        if word := as_word(start, end, text, key(corpus.lang, text)):
            words[kind] = vocabulary.add(word, int(frequency[kind]), written)
    known = words[kinds] >= 0
    return starts[known], ends[known], words[kinds][known]
