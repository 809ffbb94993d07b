"""Searching a list as one types: by any spelling, reading or id, with words in any order."""

import re
import sqlite3
import string
from collections.abc import Iterable
from typing import NamedTuple

from jaconv import kata2hira

from taiyaku.db import keys
from taiyaku.spelling import INNER_OKURIGANA, english_key, normalise

MOST_WORDS = 20
MOST_RANKED = 5000  # of more matches, only the whole ones and the prefixes are brought to the front
_PUNCTUATION = string.punctuation.replace("+", "").replace("#", "") + "\t\r"
_ASCII_FOLD = bytes.maketrans(_PUNCTUATION.encode(), b" " * len(_PUNCTUATION))
_WIDE_PUNCTUATION = re.compile(r"[^\w\x00-\x7f]")
_OPTIONAL = re.compile("[ー・]")


class Searchable(NamedTuple):
    key: str
    written: str
    names: str  # folded, each between line feeds
    text: str  # the names, and all else that the item is found by


def fold(text: str) -> str:
    """What is left of a text without its case, width, kind of kana, long vowels, okurigana and punctuation."""
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", _OPTIONAL.sub("", kata2hira(INNER_OKURIGANA.sub("", normalise(text)))))
    # Bytes are translated several times faster than text.
    return " ".join(text.casefold().encode().translate(_ASCII_FOLD).decode().split())


def searchable(key: str, written: str, other_names: str, text: str) -> Searchable:
    names = "\n".join(["", fold(written), *map(fold, filter(None, other_names.split("\n"))), ""])
    return Searchable(key, written, names, names + fold(text))


def _spellings(db: sqlite3.Connection, word: str) -> set[str]:
    """The word in either number, and the words of the collection that it is the reading or a form of."""
    if word.isascii():
        others = [english_key(word), re.sub("y$", "ies", word)]
    else:
        others = [*keys.with_reading(db, word), *keys.with_form(db, "ja", word)]
    return {word, *filter(str.strip, map(fold, others))}


def _any_of(texts: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, texts))})"


def find(db: sqlite3.Connection, items: list[Searchable], typed: str) -> list[str]:
    """The keys of the items that have every word: whole matches, then prefixes, then the rest, the shortest first."""
    parts = fold(typed).split()[:MOST_WORDS]
    if not parts:
        return [item.key for item in items if typed in item.written]
    words = [_spellings(db, part) for part in parts]
    for word in words:
        holds = re.compile(_any_of(word)).search
        items = [item for item in items if holds(item.text)]
    whole = _any_of(words[0] if len(words) == 1 else {" ".join(parts), "".join(parts), english_key(typed) or typed})
    own, anywhere = re.compile(f"\n{whole}\n").match, re.compile(f"\n{whole}\n").search
    ranked = [item for item in items if anywhere(item.names)]
    ranked.sort(key=lambda item: (item.written != typed, not own(item.names)))
    start, inner = re.compile(f"\n{whole}"), re.compile(whole)
    ranked += sorted((item for item in items if start.match(item.names)), key=_length)
    if len(items) <= MOST_RANKED:
        items = sorted(items, key=_length)
        ranked += [item for fits in (start.search, inner.search) for item in items if fits(item.names)]
    return list(dict.fromkeys([item.key for item in ranked + items]))


def _length(item: Searchable) -> int:
    return len(item.written)
