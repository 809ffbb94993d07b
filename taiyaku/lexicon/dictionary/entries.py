"""What every dictionary reader yields."""

from typing import Literal, NamedTuple

# A forbidden entry has translations that must not be used, or none if the word itself must not.
Origin = Literal["glossary", "dictionary", "name", "mined", "forbidden"]
SEARCH_ONLY = frozenset(["sK", "sk"])  # the tags of forms that are looked up but never shown; some are typos
SYNONYM_OF = "="  # starts a tag with the first Japanese term of a glossary's entry that has several
Rejected = frozenset[tuple[str, str]]  # Japanese key, English key


class Sense(NamedTuple):
    glosses: tuple[str, ...]  # as written, with notes such as "(e.g. a door)" but without tags
    tags: tuple[str, ...] = ()  # EDICT codes: parts of speech (n, v5r), usage (uk, arch), field (comp), name type (s)


class DictionaryEntry(NamedTuple):
    """One spelling with one reading. An entry with several of either is yielded once for each valid pair."""

    word: str
    reading: str  # the word itself where it is written in kana; empty where unknown
    senses: tuple[Sense, ...]
    common: bool = False  # EDICT's (P)
    origin: Origin = "dictionary"
