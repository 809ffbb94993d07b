"""English candidates: the phrases of the text, with what tells a term from a stray run of words."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from taiyaku.lexicon.terms.occurrences import Occurrences, Texts, span_hashes, stretches
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.lexicon.text.english import root
from taiyaku.numeric.ragged import offsets, positions, ranges, table, text_hashes

MAX_TOKENS, MAX_WORDS = 9, 6
PLAIN_TOKENS = 3  # a phrase that occurs once and is neither capitalised nor a heading has no more
# Function words that do not break a name up. "no" is the の of romanised Japanese.
_LINKING = ("of", "no", "the", "a", "an", "'", "’", "s", ".", "/")
_CLAUSAL = ("is", "was", "are", "were", "which", "that", "who", "he", "it", "has", "had", "be")
_ABBREVIATIONS = ("mt", "st", "dr")
# What an occurrence counts towards a phrase's usual form. A glossary lists the singular, and capitals say little
# in a heading, at a sentence's start, or of a word that is often written without.
PLURAL_WEIGHT, OPENING_WEIGHT, CAPITAL_WEIGHT = 0.15, 0.1, 0.25
_FORMS = [
    re.compile(ending)
    for ending in (
        "ly$",
        "(?:al|ic|ive|ble|ous|ful)$",
        "ing$",
        "(?:ion|ment|ness|ity|[ae]nce|ure|ism|ics)s?$",
        "[eo]rs?$",
    )
]


class EnglishTerms:
    """Phrases that differ only in case, accents, plurals, possessives, hyphens and spaces are one term."""

    def __init__(self, texts: Texts) -> None:
        self.texts, corpus = texts, texts.corpus
        self.words = {word: number for number, word in enumerate(dict.fromkeys(corpus.key))}
        self.type_word = np.array([self.words[key] for key in corpus.key], np.int32)
        self.roots: dict[str, int] = {}
        lemmas = dict(zip(corpus.key, corpus.lemma, strict=True))
        self.word_root = np.array([self.roots.setdefault(root(lemmas[w]), len(self.roots)) for w in self.words], "i4")

        pos = corpus.pos[corpus.tokens]
        word = pos != Pos.PUNCTUATION
        tight = ~corpus.spaced & texts.before(word) & texts.after(word & ~corpus.spaced)
        hyphen = texts.where("-") & tight
        # "To" in To-ji and "on" in add-on are no function words.
        self.content = (word & (pos != Pos.FUNCTION)) | (word & (texts.before(hyphen) != texts.after(hyphen)))
        self.token_root = np.where(self.content, self.word_root[self.type_word[corpus.tokens]], -1).astype(np.int32)
        self._capital = np.array([surface[0].isupper() for surface in corpus.surface], bool)[corpus.tokens]
        abbreviation = texts.where(".") & texts.before(texts.where(*_ABBREVIATIONS))
        joined = ~texts.opens & (word | hyphen | (texts.where("'", "’", "/") & tight) | abbreviation)
        self._find(joined, hyphen)

        found = self.found
        usual = ranges(self._start, self._end)
        inside = np.append(0, np.cumsum(self.content))
        self.word_starts = offsets(inside[self._end] - inside[self._start])
        self.term_words = self.type_word[corpus.tokens[usual[self.content[usual]]]]
        self.frequency = found.frequency
        self.traits = self._traits(hyphen, word)

    def __len__(self) -> int:
        return len(self._hashes)

    def text(self, term: int, as_verb: bool = False) -> str:
        """The usual written form; with `as_verb`, its first word is in the dictionary form."""
        corpus, start, end = self.texts.corpus, self._start[term], self._end[term]
        text, first = corpus.span(start, end), corpus.tokens[start]
        return corpus.lemma[first] + text[len(corpus.surface[first]) :] if as_verb else text

    @cached_property
    def usual_words(self) -> sparse.csr_array:
        """Roots by words: each root's commonest."""
        usual = np.zeros(len(self.roots), np.int32)
        by_use = np.argsort(np.bincount(self.type_word[self.texts.corpus.tokens]), kind="stable")
        usual[self.word_root[by_use]] = by_use
        return table(np.arange(len(usual)), usual, 1, (len(usual), len(self.words)))

    @cached_property
    def families(self) -> sparse.csr_array:
        """Phrases by families. The phrases of a family have the same roots: save, saved and saving."""
        codes = np.random.default_rng(0).integers(1 << 60, size=len(self.roots))
        sums = np.add.reduceat(codes[self.word_root[self.term_words]], self.word_starts[:-1])
        return table(np.arange(len(self)), np.unique(sums, return_inverse=True)[1], 1, (len(self), len(self)))

    def nested(self, starts: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Within each group of `phrases`: the places of every phrase that is a part of another, and of that other."""
        inner, outer = _nested(starts, phrases, self.word_starts, self.term_words).T
        return inner, outer

    def find(self, keys: Sequence[str]) -> np.ndarray:
        """The term of each English key, or -1."""
        return positions(self._hashes, text_hashes([key.replace(" s ", "").replace(" ", "") for key in keys])[0])

    def _find(self, joined: np.ndarray, hyphen: np.ndarray) -> None:
        texts, corpus = self.texts, self.texts.corpus
        start, end = stretches(self.content, self.content, joined, MAX_TOKENS)

        def count(flags: np.ndarray) -> np.ndarray:
            total = np.append(0, np.cumsum(flags)).astype(np.int32)
            return total[end] - total[start]

        small = ~self.content & ~hyphen
        words, others = count(self.content), count(small & ~texts.where(*_LINKING))
        proper = (count(self.content & ~self._capital & ~texts.before(hyphen)) == 0) & (others <= 1)
        # A hyphen is a token, and "no" brings one more part of a name with it.
        plain = (others == 0) & (words + count(small) <= PLAIN_TOKENS + count(hyphen) + 2 * count(texts.where("no")))
        possible = (others <= 1) & (words <= MAX_WORDS) & (count(texts.where(*_CLAUSAL) & small) == 0)
        heading = texts.fills_sentence(start, end) & ~texts.after(texts.where("."))[end - 1]
        start, end, sure = (values[possible | heading] for values in (start, end, proper | plain | heading))

        letters = [key.replace(" ", "") * (text != "s") for text, key in zip(corpus.surface, corpus.key, strict=True)]
        hashes = span_hashes(corpus.tokens, start, end, *text_hashes(letters))
        known, term, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        kept = (counts > 1) | (np.bincount(term, sure, len(known)) > 0)
        start, end, term = start[kept[term]], end[kept[term]], (np.cumsum(kept) - 1)[term[kept[term]]]
        self._hashes = known[kept]
        self.found = Occurrences(texts, start, end, term, len(self._hashes))

        form = np.unique(span_hashes(corpus.tokens, start, end, *text_hashes(corpus.surface)), return_inverse=True)[1]
        self._plural = np.array(
            [s.endswith("s") and not k.endswith("s") for s, k in zip(corpus.surface, corpus.key, strict=True)], bool
        )
        opening = texts.opens[start] | texts.is_title[self.found.sentence] | self.found.fills_sentence
        weight = np.where(opening, OPENING_WEIGHT, 1) * np.where(self._plural[corpus.tokens[end - 1]], PLURAL_WEIGHT, 1)
        weight *= np.where(self._capital[start], CAPITAL_WEIGHT, 1)
        usual = self.found.usual(form, weight)
        self._start, self._end = start[usual], end[usual]

    def _traits(self, hyphen: np.ndarray, word: np.ndarray) -> dict[str, np.ndarray]:
        texts, corpus, found = self.texts, self.texts.corpus, self.found
        first, last = found.start, found.end - 1
        token_word = np.where(word | hyphen, self.type_word[corpus.tokens], -1)
        named = self._capital & self.content
        inflected = np.array(
            [s.lower() != m and s[-1] != "s" for s, m in zip(corpus.surface, corpus.lemma, strict=True)]
        )
        form = [next((i + 1 for i, ending in enumerate(_FORMS) if ending.search(s)), 0) for s in corpus.surface]
        head = corpus.tokens[self._end - 1]
        last_word = self.type_word[head]
        use = np.bincount(self.type_word[corpus.tokens], minlength=len(self.words))
        return {
            "en_family_share": use[last_word] / np.bincount(self.word_root, use)[self.word_root[last_word]],
            "en_plural": found.share(self._plural[corpus.tokens[last]]),
            "en_before_article": found.share(texts.after(texts.where("a", "an", "the"))[last]),
            "en_frequency": found.frequency,
            "en_words": np.diff(self.word_starts),
            "en_small_words": self._end - self._start - np.diff(self.word_starts),
            "en_capital_first": found.share(self._capital[first]),
            "en_capital_last": found.share(self._capital[last]),
            "en_free_left": found.share(~texts.before(self.content | hyphen)[first]),
            "en_free_right": found.share(~texts.after(self.content | hyphen)[last]),
            "en_cut_left": found.share((texts.before(hyphen) | texts.before(named) & named)[first]),
            "en_cut_right": found.share((texts.after(hyphen | texts.where("no")) | texts.after(named) & named)[last]),
            "en_same_left": found.commonest(texts.before(token_word, -1)[first])[1],
            "en_same_right": found.commonest(texts.after(token_word, -1)[last])[1],
            "en_after_article": found.share(texts.before(texts.where("a", "an", "the", "of"))[first]),
            "en_after_to": found.share(texts.before(texts.where("to", "can", "will"))[first]),
            "en_before_of": found.share(texts.after(texts.where("of"))[last]),
            "en_after_be": found.share(texts.before(texts.where("is", "are", "be", "more", "very"))[first]),
            "en_acronym": np.array([len(text) > 1 and text.isupper() for text in corpus.surface], bool)[head]
            & (self._end - self._start == 1),
            "en_in_brackets": found.share(texts.before(texts.where("("))[first]),
            "en_heading": found.share(found.fills_sentence),
            "en_inflected_first": inflected[corpus.tokens[self._start]],
            "en_inflected_last": inflected[head],
            "en_ending": np.array(form, np.int8)[head],
        }


@njit(cache=True, nogil=True)
def _nested(starts: np.ndarray, phrases: np.ndarray, word_starts: np.ndarray, words: np.ndarray) -> np.ndarray:
    found = [(0, 0)]  # gives the list its type, even if nothing is found
    for group in range(len(starts) - 1):
        for outer in range(starts[group], starts[group + 1]):
            first, end = word_starts[phrases[outer]], word_starts[phrases[outer] + 1]
            for inner in range(starts[group], starts[group + 1] if end - first > 1 else 0):
                start = word_starts[phrases[inner]]
                size = word_starts[phrases[inner] + 1] - start
                for at in range(first, end - size + 1 if size < end - first else 0):
                    same = 0
                    while same < size and words[at + same] == words[start + same]:
                        same += 1
                    if same == size:
                        found.append((inner, outer))
                        break
    return np.array(found)[1:]
