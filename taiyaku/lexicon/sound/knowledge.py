"""What is learnt from the dictionary alone, once: spellings of katakana, and readings and meanings of kanji."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from taiyaku.files.cache import is_intact, seal
from taiyaku.files.output import replacing
from taiyaku.lexicon.dictionary.bilingual import Dictionary, Gloss
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.sound.transliteration import SYLLABLE, Rules, as_heard, learn, varied
from taiyaku.lexicon.text.english import FUNCTION_WORDS, root
from taiyaku.progress import log
from taiyaku.spelling import japanese_key

CACHE_FILE = "knowledge-4.jsonl"  # a line for each field of Knowledge
KANJI = re.compile("[㐀-鿿々]")
_ALL_KANJI = re.compile("[㐀-鿿]{1,5}")
_ALL_KATAKANA = re.compile("[ァ-ヶー]{2,16}")
_LETTERS = re.compile("[a-z]+")
EXAMPLES_PER_UNIT = 300
MOST_LOANS = 60_000  # names are added to the loanwords up to this many
MEANING_LENGTH = 4  # longer entries say little about any one kanji


class Knowledge(NamedTuple):
    loans: Rules  # katakana syllable -> English letters
    readings: Rules  # kanji -> folded romaji
    entries: list[str]  # short words with kanji
    gloss_words: list[str]  # the English words of their glosses
    gloss_roots: list[str]  # of each
    meanings: list[list[float]]  # entries by gloss words, as the three arrays of a CSR matrix: weights, indices, starts


def load_knowledge(dictionary: Dictionary) -> Knowledge:
    return Knowledge(*_stored(dictionary))


def load_loans(dictionary: Dictionary) -> Rules:
    """Much quicker than loading all."""
    return next(_stored(dictionary))


def _stored(dictionary: Dictionary) -> Iterator[Any]:
    path = dictionary.cache_dir / CACHE_FILE
    if not is_intact(path):
        log.info("Learning transliteration from the dictionary; this happens once.")
        with replacing(path) as stream:
            stream.writelines(f"{json.dumps(field, ensure_ascii=False)}\n".encode() for field in _learn(dictionary))
        seal(path)
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def _learn(dictionary: Dictionary) -> Knowledge:
    loans: dict[str, str] = {}
    readings: dict[tuple[str, str], None] = {}
    meanings: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for origin in ("dictionary", "name"):
        for word, reading, glosses in dictionary.pairs(origin):
            if _ALL_KANJI.fullmatch(word):
                readings[word, reading] = None
            elif _ALL_KATAKANA.fullmatch(key := japanese_key(word)) and (origin != "name" or len(loans) < MOST_LOANS):
                loans[key] = "".join(_LETTERS.findall(glosses[0].text.lower()))
            if origin != "name" and len(word) <= MEANING_LENGTH + 2 and 0 < len(KANJI.findall(word)) <= MEANING_LENGTH:
                _add_meanings(meanings[japanese_key(word)], glosses)
    kanji: Rules = {}
    for unit, rules in learn(varied(list(readings), EXAMPLES_PER_UNIT), longest=4).items():
        merged: dict[str, float] = defaultdict(float)
        for kana, probability in rules:
            merged[fold(romanise(kana))] += probability
        kanji[unit] = [(letters, p) for letters, p in merged.items() if _LETTERS.fullmatch(letters)]
    katakana = learn([(SYLLABLE.findall(word), as_heard(letters)) for word, letters in loans.items()], longest=6)
    numbers: dict[str, int] = {}
    matrix: list[list[float]] = [
        [min(round(weight, 3), 1) for words in meanings.values() for weight in words.values()],
        [numbers.setdefault(word, len(numbers)) for words in meanings.values() for word in words],
        [0, *accumulate(map(len, meanings.values()))],
    ]
    return Knowledge(katakana, kanji, list(meanings), list(numbers), list(map(root, numbers)), matrix)


def _add_meanings(meanings: dict[str, float], glosses: list[Gloss]) -> None:
    for gloss in glosses:
        words = [word for word in gloss.key.split() if word not in FUNCTION_WORDS]
        if len(words) <= 3:
            for word in words:
                meanings[word] += gloss.weight**0.5 / len(words)
