"""Telling a translation from English that was left standing on a Japanese page."""

import re

from taiyaku.lexicon.text.english import FUNCTION_WORDS
from taiyaku.spelling import is_japanese

_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”|\"[^\"]*\"|[(（][^()（）]*[)）]")
_LATIN_RUN = re.compile(r"[A-Za-z][A-Za-z’' ,-]*[A-Za-z]")
_GRAMMAR = re.compile("[ぁ-ん]")
_LABEL = re.compile(r"^[^\W\d]{0,3} ?[A-Z]?[\d.]+\w? ")  # 図3.1, which the publishing tool wrote
_LETTER = re.compile(r"[^\W\d_]")
LONGEST_NAME = 5  # words


def is_translated(ja: str, en: str) -> bool:
    """False where a side is not in its language, and where the Japanese only frames or is framed by English prose."""
    if not is_japanese(ja) or not _LATIN_RUN.search(en) or ja == en:
        return False
    own = _QUOTED.sub(" ", ja)
    copied = [run.split() for run in _LATIN_RUN.findall(own) if run in en]
    has_prose = [words for words in copied if not FUNCTION_WORDS.isdisjoint(words)]
    if not _GRAMMAR.search(own) and (has_prose or not is_japanese(_LABEL.sub("", ja).replace("「", ""))):
        return False
    return all(len(words) <= LONGEST_NAME or 2 * len(" ".join(words)) < len(en) for words in has_prose)
