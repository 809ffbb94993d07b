"""A corpus's vocabulary: its content words and the multi-word terms that the dictionary has."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus, Pos
from taiyaku.lexicon.text.phrases import find_phrases
from taiyaku.spelling import english_key, japanese_key

# A word inside a longer match still counts a little, since the other side may say it another way.
INNER_WEIGHT = 0.5
TEXTS_PER_BLOCK = 200_000


class Word(NamedTuple):
    """A word in its commonest form."""

    text: str
    key: str
    reading: str
    standard: str
    loan: str
    pos: int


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


class FoundWords(NamedTuple):
    vocabulary: WordList
    counts: sparse.csr_matrix  # texts by words
    title_counts: sparse.csr_matrix
    type_words: np.ndarray  # each token type's word, or -1
    phrases: tuple[np.ndarray, ...]  # start, end and word of each multi-word match


def find_words(corpus: Corpus, dictionary: Dictionary) -> FoundWords:
    vocabulary = WordList(corpus.lang)
    type_words = _single_words(corpus, dictionary, vocabulary)
    starts, ends, phrase_words = _phrases(corpus, dictionary, vocabulary)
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
    matrices = sparse.vstack(counts, "csr"), sparse.vstack(title_counts, "csr")
    return FoundWords(vocabulary, *matrices, type_words[:, 0], (starts, ends, phrase_words))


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


def _phrases(corpus: Corpus, dictionary: Dictionary, vocabulary: WordList) -> tuple[np.ndarray, ...]:
    starts, ends, identities = find_phrases(corpus, dictionary.phrase_hashes(corpus.lang))
    _, examples, kinds, frequency = np.unique(identities, return_index=True, return_inverse=True, return_counts=True)
    words = np.full(len(examples), -1, np.int32)
    for kind in np.lexsort((examples, -frequency)).tolist():
        start, end = starts[examples[kind]], ends[examples[kind]]
        written, last = corpus.span(start, end), corpus.tokens[end - 1]
        if corpus.lang == "ja":
            text = (corpus.span(start, end - 1) + corpus.lemma[last]).replace(" ", "")
            key = japanese_key(text)
        else:
            text, key = written, english_key(written)
        if dictionary.has(corpus.lang, key):
            readings = dictionary.readings(text) if corpus.lang == "ja" else []
            heard = (
                "".join(corpus.reading[token] for token in corpus.tokens[start : end - 1]) + corpus.lemma_reading[last]
            )
            reading = heard if heard in readings or not readings else readings[0]
            pos = Pos.NAME if (corpus.pos[corpus.tokens[start:end]] == Pos.NAME).any() else corpus.pos[last]
            words[kind] = vocabulary.add(Word(text, key, reading, text, "", int(pos)), int(frequency[kind]), written)
    known = words[kinds] >= 0
    return starts[known], ends[known], words[kinds][known]
