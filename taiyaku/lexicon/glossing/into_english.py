"""A Japanese sentence in English words and, roughly, in English order.

Japanese is head-final: a noun's modifiers come before it, and a predicate's arguments. So each phrase waits until its
head comes, and is then put after it.
"""

import re
from dataclasses import dataclass, field
from itertools import accumulate

from taiyaku.lexicon.glossing.brackets import fold_brackets
from taiyaku.lexicon.glossing.dates import fold_dates
from taiyaku.lexicon.glossing.english_verbs import as_verb, inflect
from taiyaku.lexicon.glossing.words import Segment
from taiyaku.lexicon.sound.romaji import romaji_key, romanise
from taiyaku.lexicon.text.corpus import GRAMMAR, Pos
from taiyaku.spelling import is_japanese

_BRACKETS = {"(": "({})", "[": "[{}]", "【": "[{}]", "": "“{}”"}
_SIGNS = {"、": ",", "。": ".", "〜": "–", "~": "–", "・": "/"}
_STOPS = frozenset(",.:;!?")
# Words that only do the work of grammar, whatever the analyser takes them for.
_GRAMMAR_WORDS = frozenset(
    """つく よる おく 関する 対する 於く 為 ため 向け 用 等 など 及び および 並び 又は または 若しくは
    こと もの 様 よう""".split()  # noqa: SIM905
)
_DETERMINERS = {
    "この": "this", "その": "its", "あの": "that", "各": "each", "非": "non-", "全": "all", "他": "other",
    "また": "also", "しかし": "but", "大きな": "large", "小さな": "small", "同じ": "same", "あらゆる": "every",
    "いわゆる": "so-called",
    "これ": "this", "それ": "it", "ここ": "here", "いくつ": "several", "いくつか": "several", "自体": "itself",
}  # fmt: skip
_AFFIXES = {
    "本": "this",
    "当": "this",
    "同": "same",
    "第": "no.",
    "的": "",
    "化": "",
    "性": "",
    "お": "",
    "ご": "",
    "御": "",
}
_MANNER = "方"
# What may follow a noun, the longest first. A role is a preposition, or one of these.
SUBJECT, TOPIC, OBJECT, OF = "subject", "topic", "object", "of"
_JOINERS = {
    "及び": "and",
    "および": "and",
    "並びに": "and",
    "又は": "or",
    "または": "or",
    "若しくは": "or",
    "や": "and",
}
_ON_A_NOUN = {
    "についての": "about", "に関する": "about", "における": "in", "に於ける": "in", "による": "by", "に対する": "for",
    "のための": "for", "の為の": "for", "としての": "as", "からの": "from", "までの": "until", "への": "to",
    "での": "in", "との": "with", "向けの": "for", "用の": "for", "向け": "for", "用": "for", "のような": "like",
    "という": "called", "などの": "such as", "等の": "such as", "の": OF,
}  # fmt: skip
_ON_A_PREDICATE = {
    "について": "about", "に関して": "about", "において": "in", "によって": "by", "により": "by", "に対して": "to",
    "のために": "for", "のため": "for", "として": "as", "とは": TOPIC, "から": "from", "まで": "until", "より": "from",
    "には": "in", "は": TOPIC, "が": SUBJECT, "も": SUBJECT, "を": OBJECT, "に": "to", "へ": "to", "で": "in",
    "と": "as",
}  # fmt: skip
_ROLE = re.compile("|".join(sorted({*_JOINERS, *_ON_A_NOUN, *_ON_A_PREDICATE}, key=len, reverse=True)))
_COPULA = re.compile("^(?:など|等|のこと)?(?:です|でし|であ|だ|で[はも]あ|ではな)")
_DOING = re.compile("^(?:する|し|さ[れせ]|せ|でき|出来)")
_BEING = re.compile("(?<![でて])(?:ある|あり|あっ|いる|なる|なり|なっ)")
_PAST, _NEGATIVE, _PASSIVE = (
    re.compile("[たっん]だ?$|た[^めい]"),
    re.compile("ない|なかっ|ません|ず"),
    re.compile("^さ?ら?れ"),
)
_READING = re.compile(r"(?<=\()[ぁ-んー・、]{3,}(?=[)\d])|(?<=\()[ぁ-んー・、]{3,}、")
_TIME = re.compile("[年月日時期紀代頃後際]$")
_ABLE, _PURPOSE = re.compile("でき|出来"), re.compile("ため|為")
SHORT_MODIFIER = 1  # words; such a one stays before its noun: earthquake data


@dataclass
class _Phrase:
    """Content words, and the grammar and signs that follow them."""

    words: list[Segment] = field(default_factory=list)
    ending: str = ""
    sign: str = ""


def gloss_sentence(words: list[Segment]) -> str:
    clauses = _Clauses()
    phrases = _phrases(fold_brackets(fold_dates(_without_readings(words)), gloss_sentence, _BRACKETS))
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        clauses.add(phrase, following)
    return clauses.finish()


def _without_readings(words: list[Segment]) -> list[Segment]:
    """Kana that open a bracket spell out the word before it, and would be glossed as if they were words."""
    bounds = [0, *accumulate(len(word.surface) for word in words)]
    spans = [found.span() for found in _READING.finditer("".join(word.surface for word in words))]
    return [
        word
        for word, start in zip(words, bounds, strict=False)
        if word.pos != Pos.READING and not any(first <= start < end for first, end in spans)
    ]


def _phrases(words: list[Segment]) -> list[_Phrase]:
    phrases = [_Phrase()]
    for word in words:
        last, sign = phrases[-1], _SIGNS.get(word.surface, word.surface)
        if sign in _STOPS and (word.surface != sign or not _is_inside_latin(last, word)):
            last.sign = sign
        elif word.surface == _MANNER and last.words and last.words[-1].pos == Pos.VERB and not last.ending:
            verb = last.words[-1]
            last.words[-1] = verb._replace(pos=Pos.NOUN, translation=f"how to {_english(verb)}")
        elif word.surface in _AFFIXES and word.pos in (Pos.PREFIX, Pos.SUFFIX):
            if _AFFIXES[word.surface]:
                _extend(phrases, word._replace(translation=_AFFIXES[word.surface]))
        elif word.surface in _DETERMINERS or word.pos == Pos.PUNCTUATION:
            _extend(phrases, word._replace(translation=_DETERMINERS.get(word.surface, sign)))
        elif word.pos in GRAMMAR or word.lemma in _GRAMMAR_WORDS or (word.pos == Pos.SUFFIX and not word.translation):
            last.ending += word.surface
        else:
            _extend(phrases, word)
    return [phrase for phrase in phrases if phrase.words]


def _is_inside_latin(phrase: _Phrase, sign: Segment) -> bool:
    """As in 2.10 or http://."""
    return bool(phrase.words) and not phrase.ending and phrase.words[-1].surface[-1].isascii() and not sign.spaced


def _extend(phrases: list[_Phrase], word: Segment) -> None:
    last = phrases[-1]
    if last.ending or last.sign or (last.words and last.words[-1].pos in (Pos.VERB, Pos.ADJECTIVE)):
        phrases.append(_Phrase())
    phrases[-1].words.append(word)


def _english(word: Segment) -> str:
    """A word with no translation is romanised, as a name is."""
    if not is_japanese(word.surface) and word.surface not in (*_BRACKETS, "「", "『", *_SIGNS, "“", '"', "〈", "《"):
        return word.translation if word.pos != Pos.NUMBER and word.translation else word.surface
    latin = word.translation or romaji_key(romanise(word.reading)) or word.surface
    return latin[0].upper() + latin[1:] if word.pos == Pos.NAME else latin


def _compound(words: list[Segment]) -> str:
    """Latin words and signs keep their spacing, and a translation that the next one repeats is said once."""
    text = ""
    previous: Segment | None = None
    for word in words:
        english = _english(word)
        if previous and is_japanese(word.surface) and english.lower() == _english(previous).lower():
            continue
        as_written = (
            previous is not None
            and previous.surface[-1].isascii()
            and word.surface.isascii()
            and english[0] not in "(“["
        )
        by_a_sign = previous is not None and Pos.PUNCTUATION in (previous.pos, word.pos)
        spaced = word.spaced if as_written or by_a_sign else not text.endswith("-")
        text, previous = text + " " * spaced + english, word
    return text.strip()


def _verb(phrase: _Phrase) -> str | None:
    """The phrase as a verb in its plain form, if it can be one."""
    *before, last = phrase.words
    glosses = (_english(last), *last.others)
    verb = glosses[0] if last.pos == Pos.VERB else next(filter(None, map(as_verb, glosses[:4])), None)
    return verb and " ".join(filter(None, [verb, _compound(before)]))


def _conjugate(verb: str, ending: str) -> str:
    past, negation = _PAST.search(ending), "not " if _NEGATIVE.search(ending) else ""
    if _PASSIVE.match(ending):
        return f"{'was' if past else 'is'} {negation}{inflect(verb, 'VBN')}"
    if _ABLE.search(ending):
        return f"can {negation}{verb}"
    if negation and verb.partition(" ")[0] == "be":
        return f"{'was' if past else 'is'} not{verb.removeprefix('be')}"
    if negation:
        return f"{'did' if past else 'does'} not {verb}"
    return inflect(verb, "VBD" if past else "VBZ")


class _Clauses:
    """Reads phrases from the left."""

    def __init__(self) -> None:
        self._done: list[str] = []
        self._arguments: list[tuple[str, str]] = []  # role and text, waiting for a predicate
        self._before: list[str] = []  # waiting for a noun: what goes before it,
        self._after: list[str] = []  # and after it
        self._list = ""  # the nouns so far of a list

    def add(self, phrase: _Phrase, following: _Phrase | None) -> None:
        last, ending = phrase.words[-1], phrase.ending
        modifies = (
            bool(following) and not phrase.sign and not re.search("[てでしりくばらがと]$", ending or last.surface)
        )
        acts = _DOING.match(ending) or (not ending and phrase.sign in (".", ",", "") and self._waits(OBJECT))
        if last.pos == Pos.VERB or (last.pos == Pos.VERBAL_NOUN and acts):
            self._predicate(phrase, modifies)
        elif last.pos == Pos.ADVERB or (last.pos == Pos.ADJECTIVAL_NOUN and ending == "に"):
            self._arguments.append(("", _compound(phrase.words)))
        elif modifies and (last.pos == Pos.ADJECTIVE or ending == "な"):
            self._before.append(_compound(phrase.words))
        elif last.pos == Pos.ADJECTIVE or _COPULA.match(ending):
            self._arguments.append((OBJECT, self._noun(phrase)))
            self._clause(
                ("was" if _PAST.search(ending) else "is") + " not" * bool(_NEGATIVE.search(ending)), phrase, modifies
            )
        else:
            self._nominal(phrase, following, modifies)

    def _waits(self, role: str) -> bool:
        return any(each == role for each, _ in self._arguments)

    def _noun(self, phrase: _Phrase) -> str:
        text = " ".join([*self._before, _compound(phrase.words), *self._after[::-1]])
        if phrase.words[-1].translation.startswith("how to "):  # what stands before の is the verb's object
            text = " ".join(
                [_compound(phrase.words), *self._before, *(each.removeprefix("of ") for each in self._after[::-1])]
            )
        text, self._before, self._after, self._list = self._list + text, [], [], ""
        return text

    def _nominal(self, phrase: _Phrase, following: _Phrase | None, modifies: bool) -> None:
        text, found = self._noun(phrase), _ROLE.search(phrase.ending)
        particle = found[0] if found else ""
        if re.match("など|等", phrase.ending) and particle not in _ON_A_NOUN:
            text += " etc"
        before_noun = following is not None and following.words[-1].pos != Pos.VERB
        if following and (particle in _JOINERS or (phrase.ending == "と" and before_noun)):
            self._list = f"{text} {_JOINERS.get(particle, 'and')} "
        elif following and not phrase.ending and phrase.sign == ",":
            self._list = f"{text}, "
        elif following and particle in _ON_A_NOUN and phrase.sign in ("", ","):
            role = _ON_A_NOUN[particle]
            is_short = role == OF and len(text.split()) <= SHORT_MODIFIER
            (self._before if is_short else self._after).append(text if is_short else f"{role} {text}")
        else:
            role = _ON_A_PREDICATE.get(particle) or _ON_A_NOUN.get(particle, "")
            self._arguments.append(
                ("in" if particle == "に" and _TIME.search(phrase.words[-1].surface) else role, text)
            )
            rest = phrase.ending[found.end() :] if found else ""
            if light := _BEING.search(rest) or _DOING.match(rest):
                verb = "make" if light.re is _DOING else "become" if light[0].startswith("な") else "have"
                verb, role = ("be", "in") if verb == "have" and particle.startswith("に") else (verb, OBJECT)
                self._arguments[-1] = (role, text)
                self._clause(_conjugate(verb, rest), phrase, modifies)
            elif phrase.sign not in ("", ","):
                self._clause("", phrase, False)

    def _predicate(self, phrase: _Phrase, modifies: bool) -> None:
        if not modifies:
            self._release()
        verb, ending = _verb(phrase), phrase.ending
        if _PURPOSE.search(ending) and not phrase.sign:
            doing = inflect(verb, "VBG") if verb else f"{_compound(phrase.words)} of"
            text = self._arranged(doing, topics=False)
            self._after.append(f"for {text}") if ending.endswith("の") else self._arguments.append(("for", text))
        elif verb:
            if _PASSIVE.match(ending):
                self._arguments = [("in" if role == "to" else role, text) for role, text in self._arguments]
            self._clause(_conjugate(verb, ending), phrase, modifies)
        else:
            self._clause(_compound(phrase.words) + " of" * self._waits(OBJECT), phrase, modifies)

    def _release(self) -> None:
        """Modifiers that no noun came for."""
        if text := " ".join([self._list.rstrip(", "), *self._before, *self._after[::-1]]).strip():
            self._arguments.append(("", text))
        self._before, self._after, self._list = [], [], ""

    def _arranged(self, verb: str, topics: bool) -> str:
        """The waiting arguments around their verb. A topic belongs to the main clause, so a lesser one leaves it."""
        taken = [each for each in self._arguments if topics or each[0] != TOPIC]
        self._arguments = [each for each in self._arguments if not topics and each[0] == TOPIC]
        subjects = [text for role, text in taken if role in (TOPIC, SUBJECT)]
        objects = [text for role, text in taken if role == OBJECT]
        others = [f"{role} {text}".strip() for role, text in taken if role not in (TOPIC, SUBJECT, OBJECT)]
        if not verb and subjects and others:
            verb = "is"
        return " ".join(filter(None, [", ".join(subjects), verb, *objects, *others]))

    def _clause(self, verb: str, phrase: _Phrase, modifies: bool) -> None:
        if modifies:
            self._after.append(f"that {self._arranged(verb, topics=False)}")
        else:
            self._done.append(self._arranged(verb, topics=True) + (phrase.sign or ","))

    def finish(self) -> str:
        self._release()
        return " ".join(filter(None, [*self._done, self._arranged("", topics=True)])).rstrip(",")
