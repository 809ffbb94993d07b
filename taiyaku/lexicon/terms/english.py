"""English candidates: the phrases of the text, with what tells a term from a stray run of words."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from taiyaku.lexicon.terms.occurrences import Occurrences, Texts, span_hashes, stretches
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.numeric.ragged import offsets, positions, ranges, text_hashes

MAX_TOKENS = 9
_ENDING = re.compile(
    r"(?<=...)(?:i[sz]ation|i[sz]ing|i[sz]ed?|ications?|ation|ating|ated?|ator|ability|ibility|able|ible|ically|ical"
    r"|ally|ment|ness|ance|ence|ant|ent|ion|ing|ive|ity|iti|ed|er|or|al|ic|ly|li|e|y|i)$"
)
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


@lru_cache(maxsize=1 << 17)
def root(word: str) -> str:
    """What a word's derivatives share: compress for compression and compressed."""
    return _ENDING.sub("", word)


class EnglishTerms:
    """Phrases that differ only in case, accents, plurals, hyphens and spaces are one term."""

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
        abbreviation = texts.where(".") & texts.before(texts.where("mt", "st"))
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

    def find(self, keys: Sequence[str]) -> np.ndarray:
        """The term of each English key, or -1."""
        return positions(self._hashes, text_hashes([key.replace(" ", "") for key in keys])[0])

    def _find(self, joined: np.ndarray, hyphen: np.ndarray) -> None:
        texts, corpus = self.texts, self.texts.corpus
        start, end = stretches(self.content, self.content, joined, MAX_TOKENS)

        def count(flags: np.ndarray) -> np.ndarray:
            total = np.append(0, np.cumsum(flags)).astype(np.int32)
            return total[end] - total[start]

        small = ~self.content & ~hyphen
        linking = texts.where("of", "no", "the", "a", "an", "'", "’", "s", ".", "/")
        words, others = count(self.content), count(small & ~linking)
        proper = (count(self.content & ~self._capital & ~texts.before(hyphen)) == 0) & (others <= 1)
        plain = (others == 0) & (words + count(small) <= 3 + count(texts.where("no")) * 2 + count(hyphen))
        clausal = texts.where("is", "was", "are", "were", "which", "that", "who", "he", "it", "has", "had", "be")
        possible = (others <= 1) & (words <= 6) & (count(clausal & small) == 0)
        whole_title = (
            texts.is_title[texts.token_sentence[start]] & texts.opens[start] & np.roll(texts.opens, -1)[end - 1]
        )
        start, end, sure = (values[possible | whole_title] for values in (start, end, proper | plain | whole_title))

        hashes = span_hashes(corpus.tokens, start, end, *text_hashes([key.replace(" ", "") for key in corpus.key]))
        known, term, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        kept = (counts > 1) | (np.bincount(term, sure, len(known)) > 0)
        start, end, term = start[kept[term]], end[kept[term]], (np.cumsum(kept) - 1)[term[kept[term]]]
        self._hashes = known[kept]
        self.found = Occurrences(texts, start, end, term, len(self._hashes))

        form = np.unique(span_hashes(corpus.tokens, start, end, *text_hashes(corpus.surface)), return_inverse=True)[1]
        # Capitals in a title or at a sentence's start say little, and a glossary lists the singular.
        casual = texts.opens[start] | texts.is_title[self.found.sentence]
        self._plural = plural = np.array(
            [s.endswith("s") and not k.endswith("s") for s, k in zip(corpus.surface, corpus.key, strict=True)]
        )
        weight = np.where(casual, 0.1, 1) * np.where(plural[corpus.tokens[end - 1]], 0.15, 1) if len(start) else start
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
            "en_in_brackets": found.share(texts.before(texts.where("("))[first]),
            "en_title": found.share(texts.is_title[found.sentence] & texts.opens[first] & ~texts.after(word)[last]),
            "en_inflected_first": inflected[corpus.tokens[self._start]],
            "en_inflected_last": inflected[head],
            "en_ending": np.array(form, np.int8)[head],
        }
