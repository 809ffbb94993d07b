"""What every reader yields, and what it is told."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from taiyaku import limits
from taiyaku.directories.sources.vocabularies.concepts import Vocabulary
from taiyaku.files.account import Account
from taiyaku.files.markup import clean
from taiyaku.files.rows import refuse


class Category(NamedTuple):
    lang: str
    path: str
    external_id: str = ""
    description: str = ""
    name: str = ""  # where the last step of the path may say more


class Listing(NamedTuple):
    lang: str
    path: str  # of its category, which need not have been yielded
    url: str
    title: str
    text: str
    structure: str = ""  # as in the `documents` table


class Synonym(NamedTuple):
    """Another name of a category."""

    lang: str
    path: str
    url: str  # made up, since it is stored as a document
    text: str


class EditorLink(NamedTuple):
    lang: str  # of `path`
    path: str
    kind: str  # "altlang", from Japanese to English, or "symbolic"
    target: str


Record = Category | Listing | Synonym | EditorLink


class Source(NamedTuple):
    name: str  # a later source of the same name replaces this one
    format: str
    credit: str = ""


Part = tuple[Source, Iterable[Record]]  # to be read to its end before the next is asked for


@dataclass
class Reading(Account):
    """The settings of a crawl that readers need, and their account of what they took and did not."""

    lang: str | None = None  # for sources that do not say
    columns: tuple[tuple[str, str], ...] = ()  # our name and the user's
    adult: bool = False
    wanted: Callable[[str, str], bool] = lambda lang, path: True  # whether a path is in, or leads to, a wanted subtree
    vocabularies: list[tuple[str, Vocabulary]] = field(default_factory=list)  # with their sources' names, to come last


def one_line(text: str) -> str:
    """One form for texts that look alike."""
    return " ".join(normalize("NFC", clean(text)).split())


def as_step(name: str) -> str:
    return name.replace("/", "／")


def short_hash(text: str) -> str:
    return hashlib.sha256(one_line(text).encode()).hexdigest()[:16]


def synonyms_of(lang: str, path: str, name: str, texts: Iterable[str]) -> Iterator[Synonym]:
    """Those that differ from the name and from each other by more than letter case."""
    seen = {"", name.casefold()}
    for text in map(one_line, texts):
        if text.casefold() not in seen:
            seen.add(text.casefold())
            yield Synonym(lang, path, f"{lang}:synonym:{short_hash(text)}", text)


def join_path(steps: Iterable[str], place: str) -> str:
    kept = [as_step(step) for step in map(str.strip, steps) if step]
    path = "/".join(kept)
    if len(kept) > limits.MAX_PATH_STEPS:
        refuse(place, f"the category is over {limits.MAX_PATH_STEPS} steps deep")
    if len(path) > limits.MAX_PATH_CHARS:
        refuse(place, f"the category's path has over {limits.MAX_PATH_CHARS:,} characters")
    return path
