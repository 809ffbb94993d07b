"""Telling Japanese from English: by what the user said, then by a file's name, then by its text."""

import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from taiyaku.conventions import LANGUAGES, OTHER
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.language_tags import ends_in_other_language, is_code, labelled, language_in_name
from taiyaku.files.tables import MissingColumnsError
from taiyaku.spelling import is_japanese

_KANA = re.compile("[ぁ-ヿｦ-ﾟ]")
_KANJI = re.compile("[一-鿿]")
_LATIN = re.compile("[A-Za-z]")
SAMPLE_CHARS = 5000
LETTERS_PER_CHARACTER = 4  # Japanese about computers is full of Latin letters
TELLING_KANJI = 50  # so many without kana are Chinese
TELLING_LETTERS = 15
LEAST_ENGLISH = 0.005  # the probability under which a text is taken for another language
_PLAIN_WORD = re.compile("[a-z]{3}")  # which DVD and PC are not
_TOP = re.compile(r"[>＞›»/\\]")
SAMPLED_ROWS = 20_000  # and then one in a hundred, besides the first of each top category
STRAY_SHARE = 0.2
ACCENTED_SHARE = 0.005  # English has fewer, so it need not wait for the identifier to load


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


class TableLanguage:
    """The language of a table that has no column for it. Each row that is plainly in one language has a vote."""

    def __init__(self, name: str) -> None:
        self._name, self._rows = name, 0
        self._votes: dict[str, Counter[str]] = defaultdict(Counter)  # by top category
        self._has_japanese, self._sample = False, ""

    def add(self, category: str, text: str) -> None:
        top, *below = _TOP.split(category.strip(">"), maxsplit=1)
        votes = self._votes[top.strip() if below or text.strip() else ""]  # a bare name may be a brand
        self._rows += 1
        if self._rows < SAMPLED_ROWS or self._rows % 100 == 0 or not votes:
            whole = f"{category} {text}"
            self._sample += f"{whole}\n" * (len(self._sample) < SAMPLE_CHARS)
            if is_japanese(whole):
                self._has_japanese = True
                if is_japanese(category) or japanese_or_english(text) == "ja":
                    votes["ja"] += 1
            elif _PLAIN_WORD.search(whole):
                votes["en"] += 1

    def decide(self, sheet: str, path: PurePosixPath, account: Account) -> tuple[str, str]:
        """The language, and what it was told by."""
        votes = sum(self._votes.values(), Counter[str]())
        lang = "ja" if votes["ja"] > votes["en"] or (self._has_japanese and not votes) else "en"
        named = _named_language(sheet, path)
        # Japanese tables are full of Latin letters, but the reverse is a contradiction.
        if named == "ja" or named == lang:
            return named, "its name"
        if named:
            raise TaiyakuError(f"{self._name} is named as English, but seems to be Japanese: give --lang")
        if any(map(ends_in_other_language, [path.stem, *path.parent.parts[1:]])) or self._is_foreign(lang):
            raise MissingColumnsError(
                f"{self._name} has no lang column, and seems to be in a third language: give --lang"
            )
        self._check_strays(lang, votes, account)
        return lang, "its text"

    def _is_foreign(self, lang: str) -> bool:
        accented = sum(each.isalpha() and not each.isascii() for each in self._sample)
        return lang == "en" and accented > ACCENTED_SHARE * len(self._sample) and not language_of(self._sample)

    def _check_strays(self, lang: str, votes: Counter[str], account: Account) -> None:
        """Many rows in the other language, or a whole top category, show a table of both."""
        strays, other = votes[OTHER[lang]], LANGUAGES[OTHER[lang]]
        apart = [top for top, own in self._votes.items() if top and own[OTHER[lang]] and not own[lang]]
        if apart or strays > STRAY_SHARE * votes.total():
            example = f" ({apart[0][:60]} is {other})" if apart else ""
            raise TaiyakuError(
                f"{self._name} seems to mix Japanese and English{example}: add a lang column, or give --lang"
            )
        if strays:
            account.notes.append(f"Rows of {self._name} that look {other}, and are kept: {strays:,}")


def _named_language(sheet: str, path: PurePosixPath) -> str | None:
    folders = map(labelled, filter(is_code, reversed(path.parent.parts)))
    return labelled(sheet) or language_in_name(sheet) or language_in_name(path.name) or next(folders, None)
