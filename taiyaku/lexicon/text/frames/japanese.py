"""Verb, noun and case triples from MeCab's tokens, without a parser.

Japanese is head-final, so a noun with a case particle waits for the next predicate. It is dropped where that guess is
poor: before a comma, across a topic, or if another noun takes its case first.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numba import njit

from taiyaku.lexicon.text.corpus import Corpus, Pos
from taiyaku.lexicon.text.frames.clause import CASES, Clause, japanese_clause

# What a token does, as bits.
(
    NOMINAL,
    VERBAL_NOUN,
    PREFIX,
    SUFFIX,
    VERB,
    SUPPORT,
    SURU,
    AUXILIARY,
    TE,
    VOICE,
    VOICE_AFTER_TE,
    SKIPPED,
    OPENS,
    CLOSES,
    GENITIVE,
    TOPIC,
    PREDICATE,
    COMMA,
    FULL_STOP,
    CONTINUES,
    ADVERBIAL,
    AFTER_NI,
    AFTER_TO,
    AFTER_WO,
    FINITE,
) = (1 << bit for bit in range(25))
GA, WO, NI, DE, TO = range(5)

# Passive, causative, potential and desiderative forms change a verb's cases; so do てある and てもらう.
_VOICE = {"れる", "られる", "せる", "させる", "しめる", "たい", "易い", "難い", "辛い"}
_VOICE_AFTER_TE = {"有る", "貰う", "頂く", "欲しい"}
_AFTER_TE = {"行く", "来る", "見る", "置く", "上げる", "仕舞う"}
# These verbs only complete a compound particle: について, として, を通じて.
_COMPOUND_PARTICLES = {
    AFTER_NI: {
        "つい",
        "よっ",
        "より",
        "よる",
        "よれ",
        "おい",
        "おけ",
        "於い",
        "対し",
        "対する",
        "関し",
        "関する",
        "とっ",
    }
    | {"わたっ", "わたり", "わたる", "あたっ", "あたり", "際し"},
    AFTER_TO: {"いう", "いっ"},
    AFTER_WO: {"もっ", "通じ", "めぐる", "めぐっ", "はじめ"},
}
_SKIPPED = {"など", "だけ", "のみ", "ばかり", "等", "まで", "ほど", "」", "』", "”", '"'}
_NOMINAL = {Pos.NOUN, Pos.NAME, Pos.VERBAL_NOUN, Pos.LATIN, Pos.NUMBER, Pos.PREFIX, Pos.SUFFIX, Pos.PRONOUN}


class CaseFrames(NamedTuple):
    """One row a triple, in the order of the verbs. All but `case` are positions in the corpus's tokens."""

    verb: np.ndarray  # the verb, the first part of a compound verb, or the noun of a サ変 verb
    verb_end: np.ndarray  # after the last part; する is not counted
    noun_start: np.ndarray
    noun_head: np.ndarray  # the last word of the compound that is not a suffix
    noun_end: np.ndarray
    case: np.ndarray  # into CASES


def case_frames(corpus: Corpus) -> CaseFrames:
    """The arguments of every verb in the active voice."""
    types = list(zip(corpus.surface, corpus.lemma, corpus.standard, corpus.pos.tolist(), strict=True))
    roles = np.array([_role(*kind) for kind in types], np.int32)
    cases = np.array([CASES.index(s) if p == Pos.CASE_PARTICLE and s in CASES else -1 for s, _, _, p in types], np.int8)
    token_cases = cases[corpus.tokens]
    rows = np.zeros((np.count_nonzero(token_cases >= 0), len(CaseFrames._fields)), np.int64)
    found = _scan(roles[corpus.tokens], token_cases, corpus.sentence_starts, rows)
    return CaseFrames(*rows[:found].T.copy())


def clauses(corpus: Corpus) -> Iterator[Clause]:
    """Verbs in their dictionary form (紹介する), each with the head words of its arguments."""
    rows = zip(*(column.tolist() for column in case_frames(corpus)), strict=True)
    for (start, end), arguments in groupby(rows, key=lambda row: row[:2]):
        last = corpus.tokens[end - 1]
        verb = corpus.span(start, end - 1) + corpus.lemma[last]
        if corpus.pos[last] not in (Pos.VERB, Pos.LIGHT_VERB):
            verb += "する"
        yield japanese_clause(verb, [(CASES[case], corpus.span(head, stop)) for *_, head, stop, case in arguments])


def _role(surface: str, lemma: str, standard: str, pos: int) -> int:
    verb = pos in (Pos.VERB, Pos.LIGHT_VERB)
    copula = pos == Pos.AUXILIARY and standard in ("だ", "です")
    holds = {
        NOMINAL: pos in _NOMINAL,
        VERBAL_NOUN: pos == Pos.VERBAL_NOUN,
        PREFIX: pos == Pos.PREFIX and standard != "御",
        SUFFIX: pos == Pos.SUFFIX,
        VERB: verb,
        SUPPORT: pos == Pos.LIGHT_VERB or standard in _AFTER_TE,
        SURU: verb and standard in ("為る", "出来る", "致す", "下さる", "為さる"),
        AUXILIARY: pos == Pos.AUXILIARY,
        TE: pos == Pos.FUNCTION and surface in ("て", "で"),
        VOICE: standard in _VOICE or standard == "出来る",
        VOICE_AFTER_TE: standard in _VOICE_AFTER_TE,
        SKIPPED: surface in _SKIPPED,
        OPENS: surface == "(",
        CLOSES: surface == ")",
        GENITIVE: surface == "の",
        TOPIC: pos == Pos.FUNCTION and surface in ("は", "も"),
        PREDICATE: pos == Pos.ADJECTIVE or (copula and surface != "に"),
        COMMA: surface in ("、", ","),
        FULL_STOP: surface in ("。", ".", "!"),
        CONTINUES: verb and surface != lemma,
        ADVERBIAL: pos == Pos.ADVERB or (pos == Pos.ADJECTIVE and surface.endswith("く")),
        FINITE: copula and surface != "な",
    } | {role: verb and surface in forms for role, forms in _COMPOUND_PARTICLES.items()}
    return sum(role for role, held in holds.items() if held)


@njit(cache=True, nogil=True)
def _scan(roles: np.ndarray, cases: np.ndarray, sentence_starts: np.ndarray, rows: np.ndarray) -> int:
    found = 0
    waiting = np.zeros((len(CASES), 3), np.int64)  # by case: the noun's start, head and end; an end of 0 means none
    for sentence in range(len(sentence_starts) - 1):
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        role, case = roles[first:last], cases[first:last]
        waiting[:] = 0
        at = 0
        while at < len(role):
            following = role[at + 1] if at + 1 < len(role) else FULL_STOP
            if case[at] >= 0:
                if _is_compound_particle(role, case, at):
                    at = _skip_auxiliaries(role, at + 2)[0]
                    continue
                if not following & (GENITIVE | COMMA) and (case[at] != TO or _verb_follows(role, at + 1)):
                    start, head, end = _noun_before(role, at)
                    if start < end:
                        waiting[case[at], 0], waiting[case[at], 1] = first + start, first + head
                        waiting[case[at], 2] = first + end
                    elif case[at] == WO or case[at] == GA:
                        waiting[case[at], 2] = 0
                at += 2 if following & TOPIC else 1
                continue
            # Listings and headlines leave する out: 写真を掲載。
            bare = role[at] & VERBAL_NOUN and following & (FULL_STOP | COMMA) and at > 0 and case[at - 1] >= 0
            with_suru = role[at] & NOMINAL and following & SURU
            if not (role[at] & VERB or bare or with_suru):
                if role[at] & FINITE or role[at] & COMMA:
                    waiting[:, 2] = 0
                elif role[at] & PREDICATE and not (role[at] & ADVERBIAL and following & VERB):
                    _satisfy(waiting, case, at)
                at += 1
                continue
            start, end = at, at + 1
            joined = at > 0 and (role[at - 1] & PREFIX or (role[at] & SUFFIX and role[at - 1] & NOMINAL))
            if joined and not role[at] & VERB:  # 再開発する, 暗号化する
                start -= 1
            while end < len(role) and role[end - 1] & CONTINUES and role[end] & VERB and not role[end] & SURU:
                end += 1
            at, active = _skip_auxiliaries(role, end)
            # ことができる only makes the verb before it potential.
            active = active and not (role[start] & SURU and role[start] & VOICE)
            for slot in range(len(CASES)):
                if active and waiting[slot, 2]:
                    rows[found, 0], rows[found, 1], rows[found, 5] = first + start, first + end, slot
                    for part in range(3):
                        rows[found, 2 + part] = waiting[slot, part]
                    found += 1
            waiting[:, 2] = 0
    return found


@njit(cache=True, nogil=True)
def _satisfy(waiting: np.ndarray, case: np.ndarray, at: int) -> None:
    """An adjective takes a subject and the argument next to it, but no object."""
    waiting[GA, 2] = 0
    for before in range(max(at - 2, 0), at):
        if case[before] > WO:
            waiting[case[before], 2] = 0


@njit(cache=True, nogil=True)
def _verb_follows(role: np.ndarray, at: int) -> bool:
    """Otherwise と mostly joins two nouns."""
    return at < len(role) and (role[at] & VERB != 0 or (at + 1 < len(role) and role[at + 1] & SURU != 0))


@njit(cache=True, nogil=True)
def _is_compound_particle(role: np.ndarray, case: np.ndarray, at: int) -> bool:
    if at + 1 == len(role):
        return False
    if case[at] == TO and role[at + 1] & SURU:
        return at + 2 < len(role) and role[at + 2] & TE != 0 and not (at + 3 < len(role) and role[at + 3] & SUPPORT)
    wanted = AFTER_NI if case[at] == NI else AFTER_TO if case[at] == TO else AFTER_WO if case[at] == WO else 0
    return role[at + 1] & wanted != 0


@njit(cache=True, nogil=True)
def _noun_before(role: np.ndarray, particle: int) -> tuple[int, int, int]:
    end = particle
    while end > 0 and role[end - 1] & (SKIPPED | CLOSES):
        end -= 1
        if role[end] & CLOSES:  # a reading or a note: 宇宙(うちゅう)を
            while end > 0 and not role[end] & OPENS:
                end -= 1
    start = end
    while start > 0 and role[start - 1] & NOMINAL:
        start -= 1
    head = end - 1
    while head > start and role[head] & SUFFIX:
        head -= 1
    return start, head, end


@njit(cache=True, nogil=True)
def _skip_auxiliaries(role: np.ndarray, at: int) -> tuple[int, bool]:
    """Where the words that follow a verb end, and whether they leave its cases as they are."""
    active = True
    while at < len(role):
        after_te = role[at - 1] & TE != 0
        if role[at] & VOICE or (after_te and role[at] & VOICE_AFTER_TE):
            active = False
        elif not (role[at] & (AUXILIARY | TE) or role[at] & (SUPPORT if after_te else SURU)):
            break
        at += 1
    return at, active
