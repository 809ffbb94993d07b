"""An English sentence in Japanese words and, roughly, in Japanese order.

What follows an English head comes before the Japanese one, so a chain of phrases is turned round, and each preposition
becomes a particle after its phrase.
"""

import re

from taiyaku.lexicon.glossing.brackets import fold_brackets
from taiyaku.lexicon.glossing.english_verbs import word_classes
from taiyaku.lexicon.glossing.words import Segment
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.spelling import is_japanese

_BRACKETS = {"(": "（{}）", "[": "［{}］", "": "「{}」"}
_STOPS = {".": "。", ":": "：", ";": "；", "!": "！", "?": "？"}
# A preposition's particle after a verb's phrase, and after a noun's.
_PARTICLES = {
    "of": ("の", "の"), "for": ("のために", "のための"), "in": ("で", "の"), "at": ("で", "の"),
    "on": ("で", "に関する"), "about": ("について", "についての"), "with": ("で", "を持つ"),
    "without": ("なしで", "のない"), "from": ("から", "からの"), "to": ("に", "への"), "into": ("に", "への"),
    "by": ("により", "による"), "as": ("として", "としての"), "between": ("の間で", "の間の"),
    "during": ("の間に", "の間の"), "after": ("の後に", "の後の"), "before": ("の前に", "の前の"),
    "under": ("の下で", "の下の"), "through": ("を通じて", "を通じた"), "via": ("経由で", "経由の"),
    "except": ("を除き", "を除く"), "including": ("を含め", "を含む"), "than": ("より", "より"), "that": ("", ""),
    "which": ("", ""), "who": ("", ""),
}  # fmt: skip
_IN_A_PHRASE = {
    "and": "と", "&": "と", "or": "または", ",": "、", "this": "この", "these": "これらの", "other": "その他の",
    "all": "すべての", "many": "多くの", "each": "各", "its": "その", "their": "その", "it": "これ", "but": "しかし",
    "also": "", "not": "非", "he": "彼", "his": "彼の", "she": "彼女", "her": "彼女の", "they": "それら",
    "you": "あなた", "s": "の", "'": "", "’": "",
}  # fmt: skip
_COPULAS = frozenset(["is", "are", "was", "were"])
_BEFORE_A_VERB = frozenset("to that which who can will may it you they we he she be been".split()) | _COPULAS  # noqa: SIM905
_AFTER_A_VERB = frozenset("a an the its their your this these".split())  # noqa: SIM905
_LOOSE_ENDS = re.compile("^[、と]+(?![ぁ-ん])|(?<![ぁ-ん])[、と]+$|(?<=、)と|(?<=[ぁ-鿿])-(?=[ぁ-鿿])")
_LEADING_PARTICLE = re.compile("^[をとに](?=[一-鿿])")
_PARTICIPLE = re.compile("(?:ing|ed|en|wn)$")
_VERB_ENDING, _TAKES_SURU = re.compile("[うくぐすつぬぶむる]$"), re.compile("[一-鿿]{2}|[ァ-ヶー]+")


def gloss_sentence(words: list[Segment]) -> str:
    words, clauses, start = fold_brackets(words, gloss_sentence, _BRACKETS), [], 0
    for place, word in enumerate(words):
        if word.surface in _STOPS and (place + 1 == len(words) or words[place + 1].spaced):
            clauses.append(_clause(words[start:place]) + _STOPS[word.surface])
            start = place + 1
    return "".join(clauses) + _clause(words[start:])


def _is_verb(words: list[Segment], place: int) -> bool:
    """By its neighbours, since most English verbs can be nouns too."""
    word = words[place]
    classes = word_classes(word.surface.lower()) if word.pos == Pos.NOUN and word.translation else {}
    before = words[place - 1].surface.lower() if place else ""
    after = words[place + 1].surface.lower() if place + 1 < len(words) else ""
    if "VERB" not in classes or before in _AFTER_A_VERB or "-" in (before, after) or (place and word.surface.istitle()):
        return False
    if after in ("", "and", "or", ",", "of", *_STOPS) and before != "to":
        return before in _COPULAS and not word.surface.endswith("ing")
    if word.surface.endswith("ing"):
        return after in _AFTER_A_VERB or (before in _PARTICLES and after not in _PARTICLES)
    return before in _BEFORE_A_VERB or after in _AFTER_A_VERB or (len(classes) == 1 and bool(place))


def _clause(words: list[Segment]) -> str:
    """The subject stays in front. Each later phrase goes before all those between it and the subject."""
    subject, chain, phrase = "", "", list[Segment]()
    particle, after_verb = "", False
    for place, word in enumerate(words):
        lower, is_verb = word.surface.lower(), _is_verb(words, place)
        if not (is_verb or lower in _PARTICLES or lower in _COPULAS):
            phrase.append(word)
            continue
        noun, phrase = _phrase(phrase), []
        is_finite = lower in _COPULAS or (is_verb and not _PARTICIPLE.search(lower))
        if noun and is_finite and not (subject or chain):
            subject = f"{noun}は"
        elif noun:
            chain, after_verb = noun + particle + chain, after_verb and particle == "を"
        if lower in _COPULAS and chain and not subject and noun:
            subject, chain, particle = f"{chain}は", "", ""
        elif is_verb:
            purpose = "ための" if particle.startswith(("のため", "への")) and not noun else ""
            chain, particle, after_verb = _verb(word) + purpose + chain, "を", True
        elif lower in _PARTICLES:
            particle = _PARTICLES[lower][not after_verb or lower == "of"]
    noun = _phrase(phrase)
    return subject + (noun + particle * bool(chain) if noun else "") + chain.removesuffix("の")


def _verb(word: Segment) -> str:
    """The first translation that is a verb, or can be made one."""
    for japanese in (word.translation, *word.others):
        if _VERB_ENDING.search(japanese):
            return _LEADING_PARTICLE.sub("", japanese)
        if _TAKES_SURU.fullmatch(japanese):
            return f"{japanese}する"
    return f"{word.translation}する"


def _phrase(words: list[Segment]) -> str:
    """Acronyms and names such as QuickTime stay as they are, and Latin letters keep their spacing."""
    text = ""
    for word in words:
        lower = word.surface.lower()
        if word.pos == Pos.FUNCTION or (lower in _IN_A_PHRASE and word.pos == Pos.PUNCTUATION):
            japanese = _IN_A_PHRASE.get(lower, "")
        elif word.pos == Pos.NUMBER or (" " not in lower and word.surface[1:] != lower[1:]):
            japanese = word.surface
        else:
            nouns = (each for each in (word.translation, *word.others) if not _VERB_ENDING.search(each))
            japanese = next(nouns, word.translation) or word.surface
        is_latin = bool(text and japanese) and not is_japanese(text[-1] + japanese[0]) and text[-1] != "、"
        text += " " * (word.spaced and is_latin) + japanese
    return {"この": "これ", "これらの": "これら"}.get(text) or _LOOSE_ENDS.sub("", text)
