"""Telling Japanese from English, by a label or by the text."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_LABELS = {
    **dict.fromkeys(["ja", "jp", "jpn", "japanese", "日本語"], "ja"),
    **dict.fromkeys(["en", "eng", "english", "英語"], "en"),
}
_KANA = re.compile("[ぁ-ヿｦ-ﾟ]")
_KANJI = re.compile("[一-鿿]")
_LATIN = re.compile("[A-Za-z]")
SAMPLE_CHARS = 5000
LETTERS_PER_CHARACTER = 4  # Japanese about computers is full of Latin letters
TELLING_KANJI = 50  # so many without kana are Chinese
TELLING_LETTERS = 15
LEAST_ENGLISH = 0.005  # the probability under which a text is taken for another language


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
        return None if kanji >= TELLING_KANJI and 20 * len(_KANA.findall(text)) < kanji else "ja"
    if sum(map(str.isalpha, text)) < TELLING_LETTERS:
        return "en"
    # English with Japanese names in it may pass for either.
    ranking = dict(_identifier().rank(text))
    return "en" if ranking["en"] + ranking["ja"] >= LEAST_ENGLISH else None


@cache
def _identifier() -> Any:
    """Takes most of a second to load."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
