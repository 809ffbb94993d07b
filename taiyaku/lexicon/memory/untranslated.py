"""Telling a translation from English that was left standing on a Japanese page."""

import re

import numpy as np

from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus
from taiyaku.lexicon.text.english import FUNCTION_WORDS
from taiyaku.numeric.ragged import owners
from taiyaku.spelling import is_japanese

_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”|\"[^\"]*\"|[(（][^()（）]*[)）]")
_LATIN_RUN = re.compile(r"[A-Za-z][A-Za-z’' ,-]*[A-Za-z]")
_HIRAGANA = re.compile("[ぁ-ん]")
_LABEL = re.compile(r"^[^\W\d]{0,3} ?(?:[A-Z]?[\d.]+\w?|[A-Z])\s")  # 図3.1, which the publishing tool wrote
LEAST_PROSE = 2  # English grammar words, in a text that is more than a name
LONGEST_NAME = 5  # words
MOST_COPIED = 0.35  # of the English side, in runs that are longer than a name


def is_translated(ja: str, en: str) -> bool:
    """False where a side is not in its language, and where the Japanese only frames or is framed by English prose."""
    if not is_japanese(ja) or not _LATIN_RUN.search(en) or ja == en:
        return False
    own = _QUOTED.sub("|", ja)
    copied = [run.split() for run in _LATIN_RUN.findall(own) if run in en]
    has_prose = [words for words in copied if not FUNCTION_WORDS.isdisjoint(words)]
    if not _HIRAGANA.search(own) and (has_prose or not is_japanese(_LABEL.sub("", ja).replace("「", ""))):
        return False
    return sum(len(" ".join(words)) for words in has_prose if len(words) > LONGEST_NAME) < MOST_COPIED * len(en)


def translated_share(corpus: Corpus) -> np.ndarray:
    """How much of each text of the Japanese side is not English prose, going by the grammar words of each language."""
    text = owners(corpus.text_token_starts)
    japanese = np.array(list(map(is_japanese, corpus.surface)), bool)
    english = np.array([surface in FUNCTION_WORDS for surface in corpus.surface], bool)
    words, grammar, foreign = (
        np.bincount(text, flags[corpus.tokens], len(corpus))
        for flags in (japanese, japanese & np.isin(corpus.pos, GRAMMAR), english)
    )
    return np.where((words == 0) & (foreign >= LEAST_PROSE), 0, (grammar + 1) / (grammar + foreign + 1))
