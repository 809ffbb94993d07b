"""Japanese titles cut into overlapping pieces, each with the English that it may mean or sound like.

筋ジストロフィー has the pieces 筋 and ジストロフィー, and is a piece itself, since the dictionary has it whole.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from taiyaku.lexicon.sound.search import LENIENT, Sounds
from taiyaku.lexicon.sound.transliteration import Rules
from taiyaku.lexicon.text.corpus import GRAMMAR, Corpus
from taiyaku.lexicon.text.phrases import LONGEST_PHRASE
from taiyaku.lexicon.titles.morphemes import kanji_runs
from taiyaku.lexicon.titles.words import english_words
from taiyaku.numeric.ragged import code_points, offsets
from taiyaku.numeric.vectors import ranks
from taiyaku.spelling import japanese_key

Glosses = list[tuple[str, float]]  # English, and how well it stands for the piece, up to 1

# A title may use any sense, so an unusual one counts nearly as much as the usual one.
SENSE_POWER = 0.25
GUESSES = {"parts": 0.7, "sound": 0.8}
SURE_SOUND = 0.25  # the probability a character of a spelling that is as good as a dictionary entry
SOUND_ALIKES = 8  # for one stretch; a word that several rules reach counts for each
PART_OF_A_RUN = 0.8
SHORTEST_SOUND = 3  # kana, and letters
LONGEST_TITLE = 48  # tokens; a longer title is a text, which other evidence reads
_EXCLUSION = re.compile(r"\([^()]*(?:除く|除外|含まない)。?\)")
_SIGNS = re.compile(r"\+\+|#(?![0-9A-Za-z])")  # of C++ and C#, which English keeps with the word and MeCab does not
_KATAKANA = re.compile(f"[ァ-ヶー]{{{SHORTEST_SOUND},}}")


class Pieces(NamedTuple):
    """Rows of (start, end, number) in each title's characters."""

    word_starts: np.ndarray  # by title
    words: np.ndarray  # the content words
    piece_starts: np.ndarray
    pieces: np.ndarray  # a word is a piece too, with the same number
    glosses: list[Glosses]  # by number


def weigh_senses(senses: Iterable[tuple[str, str, str, float, float]]) -> dict[str, Glosses]:
    """From rows of a word's key, a translation, its origin, and its shares in the collection and in the dictionary."""
    by_word = defaultdict(list)
    for sense in senses:
        by_word[sense[0]].append(sense)
    weighed = {}
    for key, rows in by_word.items():
        most_used, most_listed = max(row[3] for row in rows) or 1, max(row[4] for row in rows) or 1
        weighed[key] = [
            (text, max(used / most_used, listed / most_listed, 0.001) ** SENSE_POWER * GUESSES.get(origin, 1))
            for _, text, origin, used, listed in rows
        ]
    return weighed


def cut_titles(
    corpus: Corpus,
    texts: np.ndarray,
    senses: Mapping[str, Glosses],
    morphemes: Mapping[str, Glosses],
    english: list[str],
    loans: Rules,
) -> Pieces:
    """`morphemes` gloss stretches of kanji. Katakana are sounded out by `loans`, into the words of `english`."""
    glosses: dict[str, Glosses] = {}
    titles = [_Title(corpus, first, end) for first, end in zip(*(b[texts] for b in corpus.title_bounds), strict=True)]
    spans = [set(title.words) | set(title.phrases(senses)) for title in titles]
    for key in sorted({key for title in spans for _, _, key in title}):
        glosses[key] = senses.get(key, []) + [(key, 1.0)] * key.isascii()

    for title, found in zip(titles, spans, strict=True):
        for start, end in kanji_runs(title.text):
            if (kanji := title.text[start:end]) in morphemes:
                glosses[f"-{kanji}-"] = morphemes[kanji]
                found.add((start, end, f"-{kanji}-"))

    runs = defaultdict(list)
    for title, found in zip(titles, spans, strict=True):
        for katakana in _KATAKANA.finditer(title.text):
            runs[katakana[0]].append((found, katakana.start()))
    for run, start, end, word, strength in _sound_out(list(runs), english, loans):
        key = f"{run[:start]}({run[start:end]}){run[end:]}"
        glosses.setdefault(key, []).append((word, strength))
        for found, offset in runs[run]:
            found.add((offset + start, offset + end, key))

    numbers = {key: number for number, key in enumerate(glosses)}

    def pack(by_title: list) -> tuple[np.ndarray, np.ndarray]:
        rows = [(start, end, numbers[key]) for title in by_title for start, end, key in sorted(title)]
        return offsets(list(map(len, by_title))), np.array(rows, np.int32).reshape(-1, 3)

    return Pieces(*pack([title.words for title in titles]), *pack(spans), list(glosses.values()))


class _Title:
    def __init__(self, corpus: Corpus, first: int, end: int) -> None:
        self.corpus, self.kinds = corpus, corpus.tokens[first : min(end, first + LONGEST_TITLE)].tolist()
        surfaces = [corpus.surface[kind] for kind in self.kinds]
        self.bounds = [0, *accumulate(map(len, surfaces))]
        self.text = _EXCLUSION.sub(lambda excluded: " " * len(excluded[0]), "".join(surfaces))
        self.content = [
            place
            for place, kind in enumerate(self.kinds)
            if corpus.pos[kind] not in GRAMMAR and self.text[self.bounds[place]] != " "
        ]
        self.words = [span for place in self.content for span in self._word(place)]

    def _word(self, place: int) -> list[tuple[int, int, str]]:
        """Latin letters keep their case, which tells the number IV and the acronym IT from words."""
        (start, end), kind = self.bounds[place : place + 2], self.kinds[place]
        if not self.text[start:end].isascii():
            return [(start, end, self.corpus.key[kind])]
        if signs := _SIGNS.match(self.text, end):
            end = signs.end()
        return [(start, end, self.text[start:end])] if english_words(self.text[start:end]) else []

    def phrases(self, senses: Mapping[str, Glosses]) -> Iterator[tuple[int, int, str]]:
        for first in self.content:
            for last in range(first + 1, min(first + LONGEST_PHRASE, len(self.kinds))):
                start = self.bounds[first]
                key = japanese_key(self.text[start : self.bounds[last]] + self.corpus.lemma[self.kinds[last]])
                if key in senses:
                    yield start, self.bounds[last + 1], key


def _sound_out(runs: list[str], english: list[str], loans: Rules) -> Iterator[tuple[str, int, int, str, float]]:
    """A run of katakana, the start and end of a stretch of it, an English word that sounds so, and how well."""
    spellings = ((word, number) for number, word in enumerate(english) if len(word) >= SHORTEST_SOUND)
    found = Sounds(spellings, loans, {}, romaji=False, leniency=LENIENT).find(code_points(runs))
    run, word, start, end, chance = found
    whole = end - start == np.array(list(map(len, runs)), int)[run]
    strength = np.minimum(chance / SURE_SOUND, 1) ** 0.5 * np.where(whole, 1, PART_OF_A_RUN)
    kept = np.flatnonzero(whole | (end - start > SHORTEST_SOUND))
    stretch = np.ravel_multi_index((run, start, end), [column.max(initial=0) + 1 for column in (run, start, end)])
    for at in kept[ranks(stretch[kept], chance[kept]) < SOUND_ALIKES].tolist():
        yield runs[run[at]], int(start[at]), int(end[at]), english[word[at]], float(strength[at])
