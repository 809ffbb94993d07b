"""Telling Japanese from English, by a label or by the text."""

import re
import unicodedata
from functools import lru_cache

LANGUAGES = {"ja": "Japanese", "en": "English"}
_LABELS = {
    **dict.fromkeys(["ja", "jp", "jpn", "japanese", "日本語"], "ja"),
    **dict.fromkeys(["en", "eng", "english", "英語"], "en"),
}
_KANA = re.compile("[ぁ-ヿｦ-ﾟ]")
_KANJI = re.compile("[一-鿿]")
_LATIN = re.compile("[A-Za-z]")
_WORD = re.compile(r"[^\W\d_]+")
# Frequent in English and rare in other languages of the Latin alphabet.
_ENGLISH = frozenset(
    ["the", "and", "of", "to", "with", "that", "this", "are", "you", "your", "from", "our", "it", "for"]
)
SAMPLE_CHARS = 5000
LETTERS_PER_CHARACTER = 4  # Japanese about computers is full of Latin letters
TELLING_LENGTH = 50  # words or kanji


@lru_cache(maxsize=1024)
def labelled(label: str) -> str | None:
    """ja or en for a label such as JA, ja-JP, en_US or English."""
    return _LABELS.get(re.split(r"[-_](?=[a-z]{2}$)| ?\(", unicodedata.normalize("NFKC", label).lower())[0])


def japanese_or_english(text: str) -> str:
    """Which of the two a text is, given that it is one of them."""
    text = text[:SAMPLE_CHARS]
    japanese = len(_KANA.findall(text)) + len(_KANJI.findall(text))
    return "ja" if japanese * LETTERS_PER_CHARACTER > len(_LATIN.findall(text)) else "en"


def language_of(text: str) -> str | None:
    """ja, en, or None for a text that is plainly in some third language."""
    text = text[:SAMPLE_CHARS]
    if japanese_or_english(text) == "ja":
        kanji = len(_KANJI.findall(text))
        return None if kanji >= TELLING_LENGTH and 20 * len(_KANA.findall(text)) < kanji else "ja"
    words = _WORD.findall(text.lower())
    if 2 * sum(map(str.isascii, words)) < len(words):
        return None
    return None if len(words) >= TELLING_LENGTH and 50 * sum(word in _ENGLISH for word in words) < len(words) else "en"
