"""The nodes of the graph. Each is a translation pair, and so one sense of its Japanese term and of its English one."""

from typing import NamedTuple

from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.entries import SYNONYM_OF
from taiyaku.spelling import japanese_key, normalise

LATER_TERM = 0.01  # what a glossary's further Japanese terms count against its first
VALENCIES = frozenset(("vt", "vi"))


class TermPair(NamedTuple):
    ja: str
    ja_key: str
    en: str
    en_key: str
    confidence: float  # 1 if a reviewer accepted it
    reading: str = ""
    kind: str = "noun"
    frequency: int = 0  # of the Japanese term
    is_term: bool = True  # False for a fragment or a free combination of words

    @property
    def uses(self) -> float:
        """How often the pair is expected to occur."""
        return self.frequency * self.confidence


class DictionaryFacts(NamedTuple):
    """What the glossaries or, failing them, the dictionaries say of a pair. It is empty if they lack the pair."""

    senses: frozenset[int] = frozenset()  # of the Japanese term, that have this English
    glosses: frozenset[str] = frozenset()  # the keys of all the English in the first of those senses
    preference: float = 0.0  # of a glossary for it: 1 for its first pair of an entry
    is_name: bool = False
    is_usual: bool = True  # False for a later or rarer sense
    valency: frozenset[str] = frozenset()  # of a verb: vt, vi or both
    headword: str = ""  # the key of the first Japanese term, where a glossary's entry has several


def look_up_pair(pair: TermPair, dictionary: Dictionary) -> DictionaryFacts:
    entry = dictionary.translations("ja", pair.ja_key)
    own = [gloss for gloss in entry if gloss.key == pair.en_key]
    if not own:
        return DictionaryFacts()
    first = own[0]
    kin = [gloss for gloss in entry if gloss.origin == first.origin]
    headword = next((japanese_key(normalise(tag[1:])) for tag in first.tags if tag.startswith(SYNONYM_OF)), "")
    return DictionaryFacts(
        frozenset(gloss.sense for gloss in own if gloss.origin == first.origin),
        frozenset(gloss.key for gloss in kin if gloss.sense == first.sense),
        first.weight * (first.origin == "glossary") * (1 if headword in ("", pair.ja_key) else LATER_TERM),
        first.origin == "name",
        max(kin, key=lambda gloss: gloss.weight).sense == first.sense,
        VALENCIES.intersection(first.tags),
        headword,
    )
