"""English text as sentences of phrases: NLTK's tokenizer, the tagger, and NLTK's chunker for noun phrases."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import lemminflect
from nltk.chunk import RegexpParser
from nltk.tokenize import RegexpTokenizer

from taiyaku.lexicon.text.frames.tagger import tag
from taiyaku.spelling import normalise

LONGEST_SENTENCE = 150  # tokens; the chunker's time grows with the square of it

# Tokens as in the Penn Treebank.
_TOKENIZER = RegexpTokenizer(
    r"""(?x) (?:[A-Za-z]\.){2,9} | (?:Mrs?|Ms|Dr|St|Mt|Prof|Inc|Corp|Co|Ltd|Jr|vs|[A-HJ-Z])\.
    | [A-Za-z]{1,6}(?=n't\b) | n't\b | [Cc]an(?=not\b) | (?<=\w)'(?:s|re|ve|ll|d|m)\b | \d+(?:[.,:]\d+)+
    | \w+(?:[-&/.]\w+)* | --+ | \.\.\. | `` | '' | \n[^\S\n]*\n | \S"""
)
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "`", "“": "``", "”": "''", "—": "--", "_": " "})
_CHUNKER = RegexpParser(
    r"""NP: {<PDT>?((<DT|PRP\$|WP\$>|<DT>?<JJ.*>*<NN.*>+<POS>)(<RB.?>?<JJ.*|VBN|VBG|CD>)*|<\$>)?"""
    r"""(<JJ.*>(<CC|,><JJ.*>)?|<CD>)*<NN.*|CD>+|<PRP|EX|DT>}"""
)
_FINITE = {"VBZ", "VBP", "VBD", "MD"}


class Phrase(NamedTuple):
    tag: str  # NP, or a single word's tag
    word: str  # in lower case; a noun phrase's head, in its dictionary form


@lru_cache(maxsize=500_000)
def known_lemmas(word: str, pos: str) -> tuple[str, ...]:
    return lemminflect.getAllLemmas(word, pos).get(pos, ())


@lru_cache(maxsize=500_000)
def lemma(word: str, pos: str) -> str:
    known = known_lemmas(word, pos)
    if known or not word.isalpha() or not word.endswith(("s", "ed", "ing") if pos == "VERB" else "s"):
        return known[0] if known else word
    return lemminflect.getLemma(word, pos)[0] or word


def sentences(text: str) -> Iterator[list[str]]:
    """A blank line ends a sentence, but a line break does not."""
    sentence: list[str] = []
    quoted = False
    for token in _TOKENIZER.tokenize(normalise(text).translate(_PLAIN_MARKS)):
        if token == '"':
            quoted = not quoted
            token = "``" if quoted else "''"
        if token[0] == "\n":
            quoted = False
        else:
            sentence.append(token)
        if sentence and (token[0] == "\n" or token in (".", "!", "?") or len(sentence) == LONGEST_SENTENCE):
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def phrases(texts: Iterable[str]) -> Iterator[list[Phrase]]:
    """Each sentence that has a verb."""
    for words in (sentence for text in texts for sentence in sentences(text)):
        tags = tag(words)
        _mend_opening_verb(words, tags)
        if any(each[0] == "V" for each in tags):
            chunks = _CHUNKER.parse(list(zip(words, tags, strict=True)))
            yield [Phrase(each[1], each[0].lower()) if isinstance(each, tuple) else _noun(*each[-1]) for each in chunks]


def _noun(word: str, head_tag: str) -> Phrase:
    word = word.lower()
    return Phrase("NP", "#" if head_tag == "CD" else lemma(word, "NOUN") if head_tag == "NNS" else word)


def _mend_opening_verb(words: list[str], tags: list[str]) -> None:
    """The tagger expects a sentence to have a subject. Listings and instructions start with the verb."""
    if len(words) < 3 or not tags[0].startswith(("NN", "JJ")):
        return
    first = words[0].lower()
    if not known_lemmas(first, "VERB"):
        return
    if first == lemma(first, "VERB"):
        if tags[1] in ("DT", "PRP$") or words[1] in ("me", "us", "it", "them", "him", "you", "how"):
            tags[0] = "VB"
    elif first.endswith("s") and (
        tags[1] in ("DT", "PRP$", "WRB")
        or (tags[1][:2] in ("NN", "JJ", "CD") and words[-1] == "." and _FINITE.isdisjoint(tags[:4]))
    ):
        tags[0] = "VBZ"
