"""Searching a list as one types: by any spelling, reading or id, with words in any order."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jaconv import kata2hira

from taiyaku.db import keys
from taiyaku.spelling import INNER_OKURIGANA, english_key, normalise

MOST_WORDS = 20
_PARTING = re.compile(r"(?:[^\w\n+#]|_)+")
_OPTIONAL = str.maketrans("", "", "ー・")


class Searchable(NamedTuple):
    key: str
    written: str
    names: str  # folded, each between line feeds
    text: str  # the names, and all else that the item is found by


def fold(text: str) -> str:
    """What is left of a text without its case, width, kind of kana, long vowels, okurigana and punctuation."""
    if not text.isascii():
        text = kata2hira(INNER_OKURIGANA.sub("", normalise(text))).translate(_OPTIONAL)
    return _PARTING.sub(" ", text.casefold()).replace(" \n", "\n").replace("\n ", "\n")


def searchable(key: str, written: str, other_names: str, text: str) -> Searchable:
    names = fold(f"\n{written}\n{other_names}\n")
    return Searchable(key, written, names, names + fold(text))


def _spellings(db: sqlite3.Connection, word: str) -> set[str]:
    """The word in either number, and the words of the collection that it is the reading or a form of."""
    if word.isascii():
        others = [english_key(word), re.sub("y$", "ies", word)]
    else:
        others = [*keys.with_reading(db, word), *keys.with_form(db, "ja", word)]
    return {word, *filter(str.strip, map(fold, others))}


def _closeness(item: Searchable, typed: str, whole: set[str], words: list[set[str]]) -> tuple[int, int]:
    if typed in (item.key, item.written):
        return 0, 0
    for place, shape in enumerate(("\n{}\n", "\n{}", "{}"), 1):
        if any(shape.format(each) in item.names for each in whole):
            is_own = any(item.names.startswith(shape.format(each)) for each in whole)
            return 2 * place - is_own, len(item.written) * (place > 1)
    return 7 + (not all(any(each in item.names for each in word) for word in words)), len(item.written)


def find(db: sqlite3.Connection, items: Iterable[Searchable], typed: str) -> Iterator[str]:
    """The keys of the items that have every word: whole matches, then prefixes, then the rest, the shortest first."""
    typed = typed.strip()
    parts = fold(typed).split()[:MOST_WORDS]
    words = [_spellings(db, part) for part in parts]
    whole = words[0] if len(words) == 1 else {" ".join(parts), "".join(parts), english_key(typed) or typed}
    found = list(items) if parts else [item for item in items if typed in item.written]
    for word in words:
        holds = re.compile("|".join(map(re.escape, word))).search
        found = [item for item in found if holds(item.text)]
    found.sort(key=lambda item: _closeness(item, typed, whole, words))
    return iter(dict.fromkeys(item.key for item in found))
