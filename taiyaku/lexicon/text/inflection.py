"""Guesses at the dictionary form of a word that a user typed. Most guesses are no word: the lexicon decides.

`lookup` has no time to load an analyser, and an analyser has no context to go by in a single word.
"""

import re
from collections.abc import Iterator

_KANA_ENDING = re.compile("[ぁ-ん]{1,12}$")
_ROWS = "わいうえお かきくけこ がぎぐげご さしすせそ たちつてと なにぬねの ばびぶべぼ まみむめも らりるれろ"
# The first kana of an inflected ending -> the last kana of the dictionary form.
_FINALS = {kana: row[2] for row in _ROWS.split() for kana in row}
_SOUND_CHANGES = {"っ": "うつるく", "ん": "むぶぬ", "い": "うくぐ"}
_ADJECTIVE_ENDINGS = ("かっ", "かろ", "く", "けれ", "さ", "そう", "すぎ")
_AFTER_VOWEL_STEM = ("ま", "た", "て", "な", "られ", "れ", "させ", "よ", "ろ", "ず", "そう")
_AFTER_NOUN = tuple("しさすせでだなにのをはがともへ")
_ENGLISH_ENDING = re.compile(r"(.{2,}?)(ing|ed|er|est)$")


def dictionary_forms(lang: str, word: str) -> Iterator[list[str]]:
    """Lists of equally likely forms, the likeliest list first."""
    return _japanese(word) if lang == "ja" else _english(word.lower())


def _japanese(word: str) -> Iterator[list[str]]:
    found = _KANA_ENDING.search(word)
    for cut in range(len(word) - 1, max(found.start(), 1) - 1, -1) if found else ():
        stem, ending = word[:cut], word[cut:]
        forms = [stem + final for final in _SOUND_CHANGES.get(ending[0]) or _FINALS.get(ending[0], "")]
        if ending.startswith(_AFTER_VOWEL_STEM):
            forms.append(f"{stem}る")
        if ending.startswith(_ADJECTIVE_ENDINGS):
            forms.append(f"{stem}い")
        yield forms
        if ending.startswith(_AFTER_NOUN):
            yield [f"{stem}する", stem]


def _english(word: str) -> Iterator[list[str]]:
    if found := _ENGLISH_ENDING.match(word):
        stem = found[1]
        yield [stem, f"{stem}e"]
        if stem[-1] == stem[-2]:
            yield [stem[:-1]]
        if stem[-1] == "i":
            yield [f"{stem[:-1]}y"]
