"""Compiling dictionary entries into the files that `Dictionary` maps."""

import json
import re
import struct
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import marisa_trie
import numpy as np
from jaconv import kata2hira

from taiyaku.lexicon.dictionary.entries import SEARCH_ONLY, DictionaryEntry
from taiyaku.spelling import english_key, japanese_key, normalise

FORMAT = 4  # part of the cache key
FILES = (
    *("strings.marisa", "tags.json", "base-rows.npy"),
    *(f"base-{lang}-{part}.npy" for lang in ("ja", "en") for part in ("order", "starts", "phrases")),
)
ORIGINS = ("glossary", "dictionary", "name", "mined")
_STRING_COLUMNS = ("ja", "ja_key", "en", "en_key", "reading")
_ROW = np.dtype(
    [*((name, "i4") for name in _STRING_COLUMNS), ("tags", "i4"), ("sense", "i2"), ("weight", "f4"), ("origin", "u1")]
)
PACKED_ROW = struct.Struct("=6ihfB")  # the same layout
Row = tuple[str, str, str, str, str, tuple[str, ...], int, float, int]

_NOTE = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_LEADING = re.compile(r"^(?:to|the|an?) (?=\S)")
_ODD_FORMS = SEARCH_ONLY | {"ok", "oK", "ik", "iK", "io", "rk", "rK"}
_UNUSUAL = _ODD_FORMS | {"arch", "obs", "obsc", "rare", "sl", "vulg", "derog", "dated"}
_UNUSUAL_WEIGHT, _UNCOMMON_WEIGHT, _NAME_WEIGHT = 0.15, 0.4, 0.1


def plain_gloss(gloss: str) -> str:
    """`open` for `to open (e.g. a door)`."""
    while ("(" in gloss or "{" in gloss) and (shorter := _NOTE.sub(" ", gloss)) != gloss:
        gloss = shorter
    return _LEADING.sub("", " ".join(gloss.split()))


@lru_cache(maxsize=1 << 16)
def _english(gloss: str) -> tuple[str, str]:
    text = plain_gloss(gloss)
    return text, english_key(text)


def flatten(entries: Iterable[DictionaryEntry]) -> Iterator[Row]:
    """One row a translation. Later senses and later synonyms weigh less."""
    senses_so_far: dict[str, int] = {}
    for entry in entries:
        word, reading = normalise(entry.word), kata2hira(entry.reading)
        scale = {"name": _NAME_WEIGHT, "dictionary": 1 if entry.common else _UNCOMMON_WEIGHT}.get(entry.origin, 1)
        origin = ORIGINS.index(entry.origin)
        spellings = [word]
        if reading and reading != kata2hira(word) and any("uk" in sense.tags for sense in entry.senses):
            spellings.append(entry.reading)
        for spelling in spellings:
            key = japanese_key(spelling)
            if not key:
                continue
            first = senses_so_far.get(key, 0)
            senses_so_far[key] = min(first + len(entry.senses), 999)
            for number, sense in enumerate(entry.senses):
                weight = scale / (1 + number) * (1 if _UNUSUAL.isdisjoint(sense.tags) else _UNUSUAL_WEIGHT)
                for place, gloss in enumerate(sense.glosses):
                    text, en_key = _english(gloss)
                    if en_key:
                        yield (
                            spelling,
                            key,
                            text,
                            en_key,
                            reading,
                            sense.tags,
                            first + number + 1,
                            weight / (1 + place),
                            origin,
                        )


def compile_dictionary(entries: Iterable[DictionaryEntry], folder: Path) -> None:
    from taiyaku.lexicon.text.phrases import phrase_hashes  # loads numba, which `lookup` can do without

    strings: dict[str, int] = {}
    tag_sets: dict[tuple[str, ...], int] = {}
    cells, weights = array("i"), array("f")
    for ja, ja_key, en, en_key, reading, tags, sense, weight, origin in flatten(entries):
        cells.extend([strings.setdefault(text, len(strings)) for text in (ja, ja_key, en, en_key, reading)])
        cells.extend((tag_sets.setdefault(tags, len(tag_sets)), sense, origin))
        weights.append(weight)
    texts = list(strings)
    del strings
    trie = marisa_trie.Trie(texts, num_tries=1)
    numbers = np.fromiter(map(trie.key_id, texts), np.int32, len(texts))
    columns = dict(zip((*_STRING_COLUMNS, "tags", "sense", "origin"), np.array(cells).reshape(-1, 8).T, strict=True))

    rows = np.zeros(len(weights), _ROW)
    rows["weight"] = weights
    for name, column in columns.items():
        rows[name] = numbers[column] if name in _STRING_COLUMNS else column
    arrays = {"rows": rows}
    is_shown = np.array(list(map(SEARCH_ONLY.isdisjoint, tag_sets)), bool)[rows["tags"]]
    for lang, spellings in (("ja", ("ja", "ja_key")), ("en", ("en_key",))):
        # A search-only form is translated, but is never a translation.
        listed = np.flatnonzero(is_shown | (lang == "ja"))
        keys = rows[f"{lang}_key"][listed]
        arrays[f"{lang}-order"] = listed[np.lexsort((-rows["weight"][listed], keys))].astype(np.int32)
        arrays[f"{lang}-starts"] = np.append(0, np.cumsum(np.bincount(keys, minlength=len(texts)))).astype(np.int32)
        used = np.unique(np.concatenate([columns[name] for name in spellings]))
        arrays[f"{lang}-phrases"] = phrase_hashes(lang, [texts[i] for i in used.tolist()])

    trie.save(str(folder / "strings.marisa"))
    (folder / "tags.json").write_text(json.dumps(list(tag_sets)), encoding="utf-8")
    for name, values in arrays.items():
        np.save(folder / f"base-{name}.npy", values)
