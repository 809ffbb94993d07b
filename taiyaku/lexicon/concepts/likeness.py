"""How likely two pairs that share one term are to mean the same, by what is known of their other terms.

A shared translation is weak evidence alone: 兄 and 弟 are both "brother", and namesakes are many. So each function
gives a probability, or None where the two must stay apart.
"""

import math
import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from taiyaku.lexicon.concepts.pairs import DictionaryFacts, TermPair
from taiyaku.lexicon.sound.knowledge import KANJI
from taiyaku.lexicon.sound.romaji import fold
from taiyaku.lexicon.text.english import FUNCTION_WORDS, root

CERTAIN = 1.0
SAME_SPELLING = 0.7  # the share of their characters that two spellings of one word have in common
SHORTEST_SPELT = 4  # characters; in a shorter name, one other character makes another name
RESPELT_LETTERS = 2  # that a spelling may add: tumour, histological, インターフェイス
CLOSE_CONTEXTS = 0.15  # a cosine that only words which are used alike reach

# In log odds. For two Japanese terms:
JAPANESE_ALONE = -3.0
FOR_GLOSSES, FOR_KANJI, FOR_CONTEXTS = 5.0, 1.4, 2.2
FOR_A_PHRASE, FOR_A_LOANWORD, FOR_A_LATER_SENSE = 3.6, 1.5, -1.5
# For two English terms:
ENGLISH_ALONE, FOR_ONE_SENSE, FOR_MEANING, FOR_ENGLISH_CONTEXTS = -3.8, 2.4, 5.5, 0.5

_KATAKANA = re.compile("[ァ-ヶー]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_JOINTS = re.compile("^お|[のノヶケが之々]")
# What tells the members of a series apart: numbers, and letters that stand alone.
_SERIAL = re.compile("[0-9]+|[一二三四五六七八九十]+|(?<![a-zà-ÿ])[a-zα-ω]{1,2}(?![a-zà-ÿ])")
_PART_OF_SPEECH = {"name": "noun", "collocation": "verb"}


class ListedPair(NamedTuple):
    pair: TermPair
    facts: DictionaryFacts

    @property
    def is_name(self) -> bool:
        """A capital alone may be that of a menu's label."""
        return self.facts.is_name or (self.pair.kind == "name" and self.pair.en[0].isupper())

    @property
    def part_of_speech(self) -> str:
        return "adjective" if self.pair.ja.endswith("的") else _PART_OF_SPEECH.get(self.pair.kind, self.pair.kind)


def of_japanese(one: ListedPair, other: ListedPair, contexts: float) -> float | None:
    """Of two pairs with the same English. `contexts` is the cosine of their Japanese terms' contexts."""
    keys = one.pair.ja_key, other.pair.ja_key
    if one.facts.preference and other.facts.preference and one.facts.glosses == other.facts.glosses:
        return CERTAIN
    if one.part_of_speech != other.part_of_speech:
        return None
    if _is_respelling(one, other):
        return CERTAIN
    if one.is_name or other.is_name or _is_a_relative(one, other):
        return None
    return _probability(
        JAPANESE_ALONE
        + FOR_GLOSSES * _overlap(one.facts.glosses, other.facts.glosses)
        + FOR_KANJI * _overlap(*(frozenset(KANJI.findall(key)) for key in keys))
        + FOR_CONTEXTS * min(contexts / CLOSE_CONTEXTS, 1)
        + FOR_A_PHRASE * (len(_content_words(one.pair.en_key)) > 1)
        + FOR_A_LOANWORD * (sum(_KATAKANA.fullmatch(key) is not None for key in keys) == 1)
        + FOR_A_LATER_SENSE * (2 - one.facts.is_usual - other.facts.is_usual)
    )


def of_english(one: ListedPair, other: ListedPair, meaning: float, contexts: float) -> float | None:
    """Of two pairs with the same Japanese. `meaning` and `contexts` are cosines of their English terms."""
    keys = one.pair.en_key, other.pair.en_key
    fewer, more = sorted(map(_content_words, keys), key=len)
    is_name, is_one_sense = one.is_name or other.is_name, not one.facts.senses.isdisjoint(other.facts.senses)
    if (is_one_sense and one.facts.preference and other.facts.preference) or fold(keys[0]) == fold(keys[1]):
        return CERTAIN
    if len(more) > 1 and fewer == ["".join(word[0] for word in more)]:
        return CERTAIN
    if sorted(map(fold, fewer)) == sorted(map(fold, more)):
        # "Support library" is not "library support", but a name may come in either order, and "of" turns a phrase.
        return CERTAIN if is_name or keys[0].count(" ") != keys[1].count(" ") else None
    is_derived = list(map(root, fewer)) == list(map(root, more)) and abs(len(keys[0]) - len(keys[1])) > RESPELT_LETTERS
    is_other_sense = not is_one_sense and (bool(one.facts.senses and other.facts.senses) or set(fewer) < set(more))
    if is_name or is_derived or is_other_sense:
        return None
    return _probability(
        ENGLISH_ALONE
        + FOR_ONE_SENSE * is_one_sense
        + FOR_MEANING * meaning
        + FOR_ENGLISH_CONTEXTS * min(contexts / CLOSE_CONTEXTS, 1)
    )


def _is_respelling(one: ListedPair, other: ListedPair) -> bool:
    """One word in kana and in kanji, with other kana between its kanji, or with a character in another form."""
    keys = one.pair.ja_key, other.pair.ja_key
    is_alike = Indel.normalized_similarity(*keys) >= SAME_SPELLING and min(map(len, keys)) >= SHORTEST_SPELT
    if all(map(_KATAKANA.fullmatch, keys)):
        return is_alike and abs(len(keys[0]) - len(keys[1])) <= RESPELT_LETTERS
    if _JOINTS.sub("", keys[0]) == _JOINTS.sub("", keys[1]):
        return True
    if not one.pair.reading or one.pair.reading != other.pair.reading:
        return False
    if one.is_name or other.is_name:
        return is_alike and _SERIAL.findall(keys[0]) == _SERIAL.findall(keys[1])
    is_one_entry = bool(one.facts.glosses) and one.facts.glosses == other.facts.glosses
    return is_one_entry or not all(map(KANJI.search, keys)) or _HIRAGANA.sub("", keys[0]) == _HIRAGANA.sub("", keys[1])


def _is_a_relative(one: ListedPair, other: ListedPair) -> bool:
    """Whether Japanese marks a difference that the shared English hides."""
    shorter, longer = sorted((one.pair.ja_key, other.pair.ja_key), key=len)
    valencies = one.facts.valency, other.facts.valency
    return (
        (shorter in longer and not (one.facts.glosses and one.facts.glosses == other.facts.glosses))  # 調査結果
        or sorted(shorter) == sorted(longer)  # システム統計, 統計システム
        or _SERIAL.findall(shorter) != _SERIAL.findall(longer)
        or (one.part_of_speech == "verb" and KANJI.findall(shorter) == KANJI.findall(longer) != [])  # 変わる, 変える
        or (one.part_of_speech == "verb" and all(valencies) and valencies[0].isdisjoint(valencies[1]))
    )


def _content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in FUNCTION_WORDS] or key.split()


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """Their cosine, a little less for small sets: one shared gloss says less than three."""
    return len(one & other) / math.sqrt((len(one) + 0.5) * (len(other) + 0.5))


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
