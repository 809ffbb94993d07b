"""How likely two pairs that share one term are to mean the same, by what is known of their other terms.

A shared translation is weak evidence alone: 兄 and 弟 are both "brother", and namesakes are many. So each function
gives a probability, or None where the two must stay apart.
"""

import math
import re
from typing import NamedTuple

from jaconv import kata2hira
from rapidfuzz.distance import Indel, Levenshtein, Prefix
from scipy.special import expit

from taiyaku.lexicon.concepts.pairs import DictionaryFacts, TermPair
from taiyaku.lexicon.sound.knowledge import KANJI
from taiyaku.lexicon.sound.romaji import fold, romanise
from taiyaku.lexicon.text.english import FUNCTION_WORDS

CERTAIN = 1.0
RESPELT_LETTERS = 2  # that a spelling may add: tumour, histological
CLOSE_CONTEXTS = 0.15  # a cosine that only words which are used alike reach

# In log odds. For two Japanese terms:
JAPANESE_ALONE = -3.2  # a shared kanji adds nothing, since siblings have one as often as synonyms
FOR_GLOSSES, FOR_CONTEXTS = 4.8, 2.4
FOR_A_PHRASE, FOR_A_LOANWORD, FOR_POLYSEMY = 4.4, 1.6, -1.5
# For two English terms:
ENGLISH_ALONE, FOR_ONE_SENSE, FOR_MEANING, FOR_ENGLISH_CONTEXTS = -4.3, 2.4, 5.5, 0.5

_KATAKANA = re.compile("[ァ-ヶー]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_JOINTS = re.compile("^お|[のノヶケが之々]")
# What tells the members of a series apart: numbers, and letters that stand alone.
_SERIAL = re.compile("[0-9]+|[一二三四五六七八九十]+|(?<![a-zà-ÿ])[a-zα-ω]{1,2}(?![a-zà-ÿ])")
_LINKS = set("用性化的型式")  # what may stand between a compound's parts and add nothing
# What spellings of one loanword differ in: inner vowels, glides and voicing.
_LOAN_SOUNDS, _LOAN_VOWELS = str.maketrans("vz", "bs"), re.compile("[aeiouyw-](?=.)")
_PART_OF_SPEECH = {"name": "noun", "collocation": "verb"}


class ListedPair(NamedTuple):
    pair: TermPair
    facts: DictionaryFacts

    @property
    def is_name(self) -> bool:
        """Capitals may be those of a menu's label, which is seldom all in kanji. MeCab misses many a name."""
        capitals = [word[0].isupper() for word in self.pair.en.split() if word not in FUNCTION_WORDS]
        is_kanji = len(KANJI.findall(self.pair.ja)) == len(self.pair.ja) and len(capitals) > 1
        return self.facts.is_name or (any(capitals) if self.pair.kind == "name" else is_kanji and all(capitals))

    @property
    def part_of_speech(self) -> str:
        return "adjective" if self.pair.ja.endswith("的") else _PART_OF_SPEECH.get(self.pair.kind, self.pair.kind)


def of_japanese(one: ListedPair, other: ListedPair, contexts: float) -> float | None:
    """Of two pairs with the same English. `contexts` is the cosine of their Japanese terms' contexts."""
    keys = one.pair.ja_key, other.pair.ja_key
    if one.facts.headword and one.facts.headword == other.facts.headword:
        return CERTAIN
    if one.part_of_speech != other.part_of_speech:
        return None
    if _is_respelling(one, other):
        return CERTAIN
    if one.is_name or other.is_name or _is_a_relative(one, other):
        return None
    return expit(
        JAPANESE_ALONE
        + FOR_GLOSSES * _overlap(one.facts.glosses, other.facts.glosses)
        + FOR_CONTEXTS * min(contexts / CLOSE_CONTEXTS, 1)
        + FOR_A_PHRASE * (len(_content_words(one.pair.en_key)) > 1)
        + FOR_A_LOANWORD * (sum(_KATAKANA.fullmatch(key) is not None for key in keys) == 1)
        + FOR_POLYSEMY * sum(not each.facts.is_usual or len(each.facts.senses) > 1 for each in (one, other))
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
        return CERTAIN if is_name or (fewer != more and keys[0].count(" ") != keys[1].count(" ")) else None
    is_other_sense = not is_one_sense and (bool(one.facts.senses and other.facts.senses) or set(fewer) < set(more))
    if is_name or is_other_sense or (len(more) == 1 and _are_derivatives(*keys)):
        return None
    return expit(
        ENGLISH_ALONE
        + FOR_ONE_SENSE * is_one_sense
        + FOR_MEANING * meaning
        + FOR_ENGLISH_CONTEXTS * min(contexts / CLOSE_CONTEXTS, 1)
    )


def _is_respelling(one: ListedPair, other: ListedPair) -> bool:
    """One word in kana and in kanji, or with other kana or kanji. Names that only sound alike may be two people's."""
    keys = one.pair.ja_key, other.pair.ja_key
    if all(map(_KATAKANA.fullmatch, keys)):
        return _loan_key(keys[0]) == _loan_key(keys[1])
    if _JOINTS.sub("", keys[0]) == _JOINTS.sub("", keys[1]):
        return True
    if one.is_name or other.is_name or not one.pair.reading or one.pair.reading != other.pair.reading:
        return False
    if not any(map(KANJI.search, keys)):  # MeCab reads ぼかせる as ぼかす
        return kata2hira(keys[0]) == kata2hira(keys[1])
    is_one_entry = bool(one.facts.glosses) and one.facts.glosses == other.facts.glosses
    return is_one_entry or not all(map(KANJI.search, keys)) or _HIRAGANA.sub("", keys[0]) == _HIRAGANA.sub("", keys[1])


def _is_a_relative(one: ListedPair, other: ListedPair) -> bool:
    """Whether Japanese marks a difference that the shared English hides."""
    shorter, longer = sorted((one.pair.ja_key, other.pair.ja_key), key=len)
    is_inserted = Indel.distance(shorter, longer) == len(longer) - len(shorter)
    kanji, serials = ([pattern.findall(key) for key in (shorter, longer)] for pattern in (KANJI, _SERIAL))
    valencies = one.facts.valency, other.facts.valency
    return (
        shorter in longer  # 結果, 調査結果
        or (is_inserted and not _LINKS.issuperset(set(kanji[1]) - set(kanji[0])))  # 麻疹症状, 麻疹様症状
        or sorted(shorter) == sorted(longer)  # システム統計, 統計システム
        or (all(serials) and serials[0] != serials[1])
        or (not any(kanji) and _are_derivatives(shorter, longer, ending=1))  # ぼかす, ぼかせる
        or (one.part_of_speech == "verb" and kanji[0] == kanji[1] != [])  # 変わる, 変える
        or (one.part_of_speech == "verb" and all(valencies) and valencies[0].isdisjoint(valencies[1]))
    )


def _are_derivatives(one: str, other: str, ending: int = RESPELT_LETTERS) -> bool:
    """Whether two words start alike, and differ by more than `ending` characters: dryness and drying."""
    shared = Prefix.similarity(one, other)
    return shared > ending and 2 * shared >= min(len(one), len(other)) and Levenshtein.distance(one, other) > ending


def _loan_key(katakana: str) -> str:
    return _LOAN_VOWELS.sub("", fold(romanise(katakana)).translate(_LOAN_SOUNDS))


def _content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in FUNCTION_WORDS] or key.split()


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    """Their cosine, a little less for small sets: one shared gloss says less than three."""
    return len(one & other) / math.sqrt((len(one) + 0.5) * (len(other) + 0.5))
