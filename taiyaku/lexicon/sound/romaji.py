"""Kana in Latin letters. jaconv lacks the syllables of loanwords: it writes ティ as tei and チェ as chie."""

import re
from functools import lru_cache

from jaconv import kata2hira

_ROWS = {
    "": "あいうえお",
    "k": "かきくけこ",
    "g": "がぎぐげご",
    "s": "さしすせそ",
    "z": "ざじずぜぞ",
    "t": "たちつてと",
    "d": "だぢづでど",
    "n": "なにぬねの",
    "h": "はひふへほ",
    "b": "ばびぶべぼ",
    "p": "ぱぴぷぺぽ",
    "m": "まみむめも",
    "r": "らりるれろ",
    "-": "ぁぃぅぇぉ",  # small kana replace the vowel before them
}
_SYLLABLES = {
    kana: consonant + vowel for consonant, row in _ROWS.items() for kana, vowel in zip(row, "aiueo", strict=True)
}
_IRREGULAR = zip(
    "しじちぢつづふやゆよわゐゑをんゔゃゅょゎっゕゖ",
    "shi ji chi ji tsu zu fu ya yu yo wa i e o n vu -ya -yu -yo -wa + ka ke".split(),  # noqa: SIM905
    strict=True,
)
_LETTERS = str.maketrans(_SYLLABLES | dict(_IRREGULAR) | {"ー": "", "・": " "})
_JOINS = [
    (re.compile(r"(sh|ch|j)i-y"), r"\1"),
    (re.compile(r"(?<![b-df-hj-np-tv-z])u-(?!y)"), "w"),
    (re.compile(r"[aiueo]?-"), ""),
    (re.compile(r"\+(?=ch)"), "t"),
    (re.compile(r"\+([b-z]?)"), r"\1\1"),
]
_LONG_VOWEL = re.compile(r"(?<=o)(?:[ou]|h(?![aiueoy]))|(?<=u)u|(?<=i)i|(?<=a)a|(?<=e)e")


def romanise(kana: str) -> str:
    """Hepburn, with long vowels as they are spelled: toukyou."""
    text = kata2hira(kana).translate(_LETTERS)
    if "-" in text or "+" in text:
        for pattern, replacement in _JOINS:
            text = pattern.sub(replacement, text)
    return text


def romaji_key(latin: str) -> str:
    """One form for toukyou and tokyo, or shimbun and shinbun. `latin` is in lower case, without accents."""
    return _LONG_VOWEL.sub("", re.sub(r"m(?=[bpm])", "n", latin.replace(" ", "")))


_DOUBLED = re.compile(r"[tc](?=ch)|([kstpgdbfh])(?=\1)")


@lru_cache(maxsize=1 << 17)
def fold(latin: str) -> str:
    """A `romaji_key` in which doubled consonants do not count either: Etchu and Ecchuu agree."""
    return _DOUBLED.sub("", romaji_key(latin))
