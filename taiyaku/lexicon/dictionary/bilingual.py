"""The bilingual dictionary: a compiled, memory-mapped base under a few added entries."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import numpy as np

from taiyaku.lexicon.dictionary.compiling import ORIGINS, PACKED_ROW, flatten
from taiyaku.lexicon.dictionary.entries import DictionaryEntry
from taiyaku.spelling import japanese_key


class Gloss(NamedTuple):
    text: str  # without notes, articles or the "to" of a verb
    key: str
    sense: int  # from 1, running on over a word's entries
    weight: float  # how usual this translation is, by the dictionary's order and tags alone; at most 1
    origin: str
    tags: tuple[str, ...]
    reading: str  # of the Japanese word


class Dictionary:
    def __init__(self, cache_dir: Path) -> None:
        """Open what `compile_dictionary` wrote."""
        self.cache_dir = cache_dir
        self._strings = marisa_trie.Trie().mmap(str(cache_dir / "strings.marisa"))
        self._arrays = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in cache_dir.glob("base-*.npy")}
        # Memory views and struct read single items several times faster than NumPy does.
        self._bytes = self._arrays["base-rows"].view(np.uint8).data
        self._index = {
            lang: [self._arrays[f"base-{lang}-{part}"].data for part in ("starts", "order")] for lang in ("ja", "en")
        }
        self._tags = [tuple(tags) for tags in json.loads((cache_dir / "tags.json").read_text(encoding="utf-8"))]
        self._added: dict[str, dict[str, list[Gloss]]] = {"ja": {}, "en": {}}
        self.forbidden: frozenset[tuple[str, str]] = frozenset()  # pairs of keys, which are never translations

    def __reduce__(self) -> tuple:
        """Another process of this machine maps the files for itself."""
        return Dictionary, (self.cache_dir,), {"_added": self._added, "forbidden": self.forbidden}

    def glosses(self, word: str) -> list[Gloss]:
        """The English translations of a Japanese word in any spelling, the most usual first."""
        return self.translations("ja", japanese_key(word))

    def headwords(self, en_key: str, limit: int | None = None) -> list[Gloss]:
        """The Japanese translations of an English key, the most usual first."""
        return self.translations("en", en_key, limit)

    def translations(self, lang: str, key: str, limit: int | None = None) -> list[Gloss]:
        read, size = PACKED_ROW.unpack_from, PACKED_ROW.size
        found = [self._gloss(lang, read(self._bytes, row * size)) for row in self._rows(lang, key)[:limit]]
        if added := self._added[lang].get(key):
            found = added + found
        if self.forbidden:
            found = [g for g in found if ((key, g.key) if lang == "ja" else (g.key, key)) not in self.forbidden]
        return found

    def has(self, lang: str, key: str) -> bool:
        if self.forbidden:
            return bool(self.translations(lang, key))
        return key in self._added[lang] or len(self._rows(lang, key)) > 0

    def readings(self, word: str) -> list[str]:
        return list(dict.fromkeys(gloss.reading for gloss in self.glosses(word) if gloss.reading))

    def pairs(self, origin: str) -> Iterator[tuple[str, str, list[Gloss]]]:
        """Word, reading and glosses of every compiled entry of one origin, in the dictionary's order."""
        rows = self._arrays["base-rows"]
        rows = rows[rows["origin"] == ORIGINS.index(origin)]
        if not len(rows):
            return
        changes = (np.diff(rows["ja"]) != 0) | (np.diff(rows["reading"]) != 0)
        bounds = [0, *(np.flatnonzero(changes) + 1).tolist(), len(rows)]
        for start, end in pairwise(bounds):
            entry = rows[start:end].tolist()
            glosses = [self._gloss("ja", row) for row in entry]
            yield self._strings.restore_key(entry[0][0]), glosses[0].reading, glosses

    def phrase_hashes(self, lang: str) -> np.ndarray:
        """What `find_phrases` looks for."""
        from taiyaku.lexicon.text.phrases import phrase_hashes  # loads numba, which `lookup` can do without

        added = [*self._added[lang], *(g.text for gs in self._added["en"].values() for g in gs if lang == "ja")]
        return np.concatenate([self._arrays[f"base-{lang}-phrases"], phrase_hashes(lang, added)])

    def adding(self, entries: Iterable[DictionaryEntry]) -> "Dictionary":
        """A view with these entries in front of the others, and without the pairs that they forbid."""
        entries = list(entries)
        usable = (entry for entry in entries if entry.origin != "forbidden")
        added: dict[str, dict[str, list[Gloss]]] = {"ja": defaultdict(list), "en": defaultdict(list)}
        for ja, ja_key, en, en_key, reading, tags, sense, weight, origin in flatten(usable):
            added["ja"][ja_key].append(Gloss(en, en_key, sense, weight, ORIGINS[origin], tags, reading))
            added["en"][en_key].append(Gloss(ja, ja_key, 1, weight, ORIGINS[origin], tags, reading))
        view = object.__new__(Dictionary)  # `copy` would go through `__reduce__`, and open the files again
        vars(view).update(vars(self))
        forbidden = (entry._replace(origin="glossary") for entry in entries if entry.origin == "forbidden")
        # What one row of a glossary forbids and another allows is allowed.
        allowed = {
            (key, gloss.key) for key, glosses in added["ja"].items() for gloss in glosses if gloss.origin == "glossary"
        }
        view.forbidden = (self.forbidden | {(row[1], row[3]) for row in flatten(forbidden)}) - allowed
        view._added = {
            lang: old | {key: glosses + old.get(key, []) for key, glosses in added[lang].items()}
            for lang, old in self._added.items()
        }
        return view

    def _rows(self, lang: str, key: str) -> Sequence[int]:
        number = self._strings.get(key)
        if number is None:
            return ()
        starts, order = self._index[lang]
        return order[starts[number] : starts[number + 1]]

    def _gloss(self, lang: str, row: tuple) -> Gloss:
        ja, ja_key, en, en_key, reading, tags, sense, weight, origin = row
        text, key = (en, en_key) if lang == "ja" else (ja, ja_key)
        string = self._strings.restore_key
        written = string(text)
        return Gloss(
            written,
            written if key == text else string(key),
            sense,
            weight,
            ORIGINS[origin],
            self._tags[tags],
            string(reading),
        )
