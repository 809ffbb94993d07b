"""From what a user typed to the words and categories that it may mean."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING

from jaconv import kata2hira

from taiyaku.db import keys
from taiyaku.db.entries import (
    CategoryEntry,
    Entry,
    Filter,
    Translation,
    category_entry,
    rejected_translations,
    word_entry,
)
from taiyaku.db.reading import categories_named, find_category, linked_first, require, snapshot
from taiyaku.db.search import KeySearch, categories_also_called, categories_called, categories_containing, name_key
from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.text.inflection import dictionary_forms
from taiyaku.limits import MAX_PATH_CHARS
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.plan import last_settings
from taiyaku.progress import log
from taiyaku.spelling import is_japanese, key, normalise

if TYPE_CHECKING:
    from taiyaku.lexicon.dictionary.bilingual import Dictionary

# A string as common as "in" is in most of a large vocabulary. Only this many of its commonest matches are tried.
MOST_TRIED = 1000
MOST_CATEGORIES = 5
MOST_GLOSSES = 30
MOST_SUGGESTIONS = 5


@dataclass
class Lookup:
    query: str
    entries: list[Entry]
    categories: list[CategoryEntry]
    suggestions: list[str]  # near matches, when nothing else was found


def _whole_matches(db: sqlite3.Connection, lang: str, text: str) -> Iterator[tuple[str, str]]:
    """The key and kind of match of each word that `text` is a spelling, a form or the reading of."""
    found = [key(lang, text)] if keys.is_known(db, lang, key(lang, text)) else []
    yield from ((each, "exact") for each in found)
    forms = keys.with_form(db, lang, text)
    yield from ((each, "form") for each in forms)
    if lang == "ja":
        homophones = keys.with_reading(db, kata2hira(text.replace(" ", "")))
        yield from ((each, "reading") for each in homophones)
        found += homophones
    if not found and not forms:
        guesses = ([key(lang, form) for form in forms] for forms in dictionary_forms(lang, text))
        known = ([each for each in guess if keys.is_known(db, lang, each)] for guess in guesses)
        yield from ((each, "form") for each in next(filter(None, known), []))


def _containing(db: sqlite3.Connection, search: KeySearch, lang: str, part: str) -> Iterator[str]:
    """Keys that a reviewer accepted, then the commonest of the words and of the terms by turns."""
    yield from keys.accepted_containing(db, lang, part, MOST_TRIED)
    found = (islice(search.containing(source, lang, part), MOST_TRIED) for source in ("words", "terms"))
    yield from filter(None, chain.from_iterable(zip_longest(*found)))


def _partial_matches(db: sqlite3.Connection, search: KeySearch, lang: str, text: str) -> Iterator[tuple[str, str]]:
    # A key may end otherwise than the same letters inside a longer word: "mice" is "mouse", but not in "micelle".
    whole, inner = key(lang, text), key(lang, f"{text}q")[:-1].strip()
    parts = [whole] if inner.startswith(whole) else [whole, inner]
    for match, start in (("prefix", "\n"), ("substring", "")) if whole else ():
        for part in parts:
            yield from ((each, match) for each in _containing(db, search, lang, start + part))


def _entries(
    db: sqlite3.Connection, search: KeySearch, text: str, langs: tuple[str, ...], wanted: Filter, *, exact: bool
) -> Iterator[Entry]:
    matches = [(lang, _whole_matches(db, lang, text)) for lang in langs]
    if not exact:
        matches += [(lang, _partial_matches(db, search, lang, text)) for lang in langs]
    seen = set()
    for lang, found in matches:
        for word_key, match in found:
            if (lang, word_key) not in seen:
                seen.add((lang, word_key))
                if entry := word_entry(db, lang, word_key, match, wanted):
                    yield entry


@lru_cache(maxsize=1)
def _dictionary(settings: Settings, file_times: tuple[int, ...]) -> "Dictionary":
    """Kept for the next word of a list, until a file changes."""
    from taiyaku.pipeline.dictionaries import load_dictionary

    return load_dictionary(settings)


def _outside_entry(db: sqlite3.Connection, lang: str, text: str) -> Entry | None:
    """What the dictionaries of the last run say of a word that the collection lacks."""
    settings = last_settings(db)
    try:
        times = tuple(path.stat().st_mtime_ns for path in (*settings.dictionaries, *settings.glossaries))
    except OSError as error:
        log.warning("Only the collection's words are looked up: %s: %s", error.filename, error.strerror)
        return None
    dictionary = _dictionary(settings, times)
    for form in chain([text], *dictionary_forms(lang, text)):
        rejected = rejected_translations(db, lang, key(lang, form))
        found: dict[str, Translation] = {}
        glosses = dictionary.translations(lang, key(lang, form), MOST_GLOSSES)
        for gloss in glosses:
            if gloss.key not in rejected:
                found.setdefault(
                    gloss.key, Translation(gloss.text, None, gloss.origin, gloss.sense if lang == "ja" else None)
                )
        if found:
            reading = glosses[0].reading if lang == "ja" else ""
            return Entry(lang, form, reading, "exact" if form == text else "form", 0, list(found.values()), [], [])
    return None


def _categories(
    db: sqlite3.Connection, text: str, langs: tuple[str, ...], wanted: Filter, *, exact: bool
) -> list[CategoryEntry]:
    """Those with that path, name or synonym, or else with the text in their name; the ones with a counterpart first."""
    ids = [row[0] for lang in langs for row in categories_named(db, lang, text, MOST_TRIED)]
    for lang in langs:
        # The path of a sibling's namesake does not end in its name.
        ids += [row[0] for row in categories_called(db, lang, [name_key(text)])[:MOST_TRIED]]
        ids += categories_also_called(db, lang, text)
    if not ids and not exact:
        ids = [row[0] for lang in langs for row in categories_containing(db, lang, text, MOST_TRIED)]
    rows = linked_first(db, ids, wanted.scope, MOST_CATEGORIES)
    return [category_entry(db, lang, category_id, wanted) for lang, category_id in rows]


def _suggestions(db: sqlite3.Connection, search: KeySearch, lang: str, text: str) -> list[str]:
    """Words one or two edits away. One edit leaves the start or the end of a word as it was, so those are searched."""
    from rapidfuzz.distance import OSA

    typed = key(lang, text)
    half = len(typed) // 2
    if not half:
        return []
    ends = f"\n{typed[:half]}", f"{typed[-max(1, len(typed) - half - 1) :]}\n"
    most = 1 if len(typed) < 6 else 2
    tried = (each for end in ends for each in _containing(db, search, lang, end))
    distances = {each: OSA.distance(typed, each, score_cutoff=most) for each in tried}
    near = [each for each, distance in distances.items() if 0 < distance <= most]
    entries = (word_entry(db, lang, each, "near", Filter()) for each in sorted(near, key=distances.__getitem__))
    return [entry.word for entry in islice(filter(None, entries), MOST_SUGGESTIONS)]


def look_up(
    db: sqlite3.Connection,
    query: str,
    *,
    category: str | None = None,
    min_confidence: float | None = None,
    exact: bool = False,
    limit: int = 10,
) -> Lookup:
    """Whole matches first, then words that start with the query, then words that contain it."""
    if len(query) > MAX_PATH_CHARS:
        raise TaiyakuError(f"a query may have up to {MAX_PATH_CHARS:,} characters")
    query = " ".join(query.encode(errors="replace").decode().split())
    text = " ".join(normalise(query).split())
    # Japanese text also holds words in Latin letters, such as DVD.
    langs = ("ja",) if is_japanese(text) else ("en", "ja")
    with snapshot(db):
        require(db, "translate")
        wanted = Filter(find_category(db, category) if category else None, min_confidence)
        if not text:
            return Lookup(query, [], [], [])
        search = KeySearch(db)
        entries = list(islice(_entries(db, search, text, langs, wanted, exact=exact), limit))
        named = (_categories(db, each, langs, wanted, exact=exact) for each in dict.fromkeys([query, text]))
        categories = next(filter(None, named), [])
        is_whole = any(entry.match not in ("prefix", "substring") for entry in entries)
        is_word = any(map(str.isalpha, text))
        if is_word and not (is_whole or wanted.asks_for_use) and (outside := _outside_entry(db, langs[0], text)):
            entries = [outside, *entries][:limit]
        lost = not entries and not categories and not keys.is_known(db, langs[0], key(langs[0], text))
        return Lookup(query, entries, categories, _suggestions(db, search, langs[0], text) if lost else [])
