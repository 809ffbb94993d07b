"""English subcategorisation frames, read off the phrases that follow each verb."""

from collections.abc import Iterable, Iterator

from taiyaku.lexicon.text.frames.clause import WH_WORDS, Clause
from taiyaku.lexicon.text.frames.phrases import Phrase, known_lemmas, lemma, phrases

_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}
_HAVE = {"have", "has", "had", "having", "'ve", "'d"}
_DO = {"do", "does", "did"}
_PARTICLES = {"up", "down", "out", "off"}
_CONJUNCTIONS = {"because", "although", "though", "while", "unless", "whereas", "so", "than", "if", "whether", "that"}
_ALSO_CONJUNCTIONS = {"as", "after", "before", "since", "until", "like", "once"}
_SUBJECT_PRONOUNS = {"i", "he", "she", "we", "they"}
_OBJECT_PRONOUNS = {"me", "you", "him", "her", "us", "them"}
_TIMES = {"today", "yesterday", "tomorrow", "tonight"}
_FINITE = {"VBZ", "VBP", "VBD", "MD"}
_EDGE = Phrase("", "")
_REACH = 6  # phrases; no look ahead or behind goes further


def clauses(texts: Iterable[str]) -> Iterator[Clause]:
    """A passive counts as its active: the subject is an object, and the `by` phrase is the subject."""
    for sentence in phrases(texts):
        kept = [
            Phrase("RP", each.word) if each.tag == "RB" and each.word in _PARTICLES else each
            for each in sentence
            if not ((each.tag[:2] == "RB" and each.word not in _PARTICLES) or each.tag in ("``", "''"))
            and each.word not in _TIMES
        ]
        line = [_EDGE] * _REACH + kept + [_EDGE] * _REACH
        for at, phrase in enumerate(line):
            if phrase.tag[:2] == "VB" and _can_be_verb(phrase.word) and not _is_auxiliary(line, at):
                yield _clause(line, at)


def _can_be_verb(word: str) -> bool:
    """The tagger calls stray symbols and misspellings verbs. A new verb shows itself by its ending."""
    return bool(known_lemmas(word, "VERB")) or (word.replace("-", "").isalpha() and word.endswith(("ed", "ing")))


def _is_auxiliary(line: list[Phrase], at: int) -> bool:
    word, after = line[at].word, line[at + 1]
    if word in _HAVE:
        return after.tag in ("VBN", "VBD") or (line[at - 1].tag != "NP" and line[at + 2].tag == "VBN")
    if word in _DO:
        asks = after.tag == "NP" and line[at - 1].tag != "NP" and line[at + 2].tag in ("VB", "VBP")
        return after.tag[:2] == "VB" or after.word in _SUBJECT_PRONOUNS or asks
    return word in _BE or word in ("including", "according", "regarding", "please")


def _clause(line: list[Phrase], at: int) -> Clause:
    verb, before = line[at], line[at - 1]
    after_be = before.word in _BE or before.word in ("get", "got", "gets", "getting")
    agent = line[at + 1].word == "by" and before.word not in _HAVE
    passive = verb.tag in ("VBN", "VBD") and (after_be or (agent and verb.tag == "VBN"))
    if verb.tag == "VBN" and before.tag == "NP" and before.word not in _SUBJECT_PRONOUNS:
        passive |= line[at + 1].tag in ("IN", "TO")  # a reduced relative: the food served in the hall
    slots, heads = _complements(line, at + 1, passive)
    if subject := _subject(line, at):
        heads.insert(0, ("obj" if passive else "subj", subject))
    base_form = verb.tag in ("VB", "VBP") and verb.word in known_lemmas(verb.word, "VERB")  # to lay, not lay of lie
    return Clause(verb.word if base_form else lemma(verb.word, "VERB"), tuple(slots), tuple(heads))


def _subject(line: list[Phrase], at: int) -> str | None:
    while line[at - 1].tag == "MD" or any(line[at - 1].word in words for words in (_BE, _HAVE, _DO)):
        at -= 1
    if line[at - 1].tag != "NP" or line[at].tag in ("VBG", "VBN") or line[at - 1].word == "there":
        return None
    at -= 1
    # The noun next to the verb may end a phrase that hangs on the subject: the price of oil rose.
    while line[at - 1].tag == "IN" and line[at - 2].tag == "NP" and line[at].word not in _SUBJECT_PRONOUNS:
        if line[at - 1].word in _CONJUNCTIONS or line[at - 1].word in _ALSO_CONJUNCTIONS:
            break
        at -= 2
    return line[at].word


def _starts_clause(line: list[Phrase], at: int) -> bool:
    if line[at].tag != "NP":
        return False
    if line[at + 1].word == "of" and line[at + 2].tag == "NP":
        return line[at + 3].tag in _FINITE
    return line[at].word in _SUBJECT_PRONOUNS or line[at + 1].tag in _FINITE


def _complements(line: list[Phrase], at: int, passive: bool) -> tuple[list[str], list[tuple[str, str]]]:
    first = at
    particles: list[str] = []
    slots = ["np"] * passive
    heads: list[tuple[str, str]] = []
    while True:
        (tag, word), after = line[at], line[at + 1]
        adjacent = at == first + len(particles)  # nothing but a particle stands between here and the verb
        after_pronoun = at == first + 1 and line[first].tag == "NP" and line[first].word in _OBJECT_PRONOUNS
        only_objects = all(slot == "np" for slot in slots)
        if tag == "RP" or (word in _PARTICLES and after.tag != "NP" and after.word != "of"):
            if not only_objects or particles:
                break
            particles.append(f"prt({word})")
        elif tag == "NP":
            if _starts_clause(line, at):
                slots += ["that"] * (adjacent or after_pronoun)
                break
            if not adjacent and not (after_pronoun and len(slots) == 1):
                break
            if after_pronoun and not passive:
                heads[0] = ("iobj", heads[0][1])
            slots.append("np")
            heads.append(("obj", word))
        elif tag == "TO" and after.tag in ("VB", "VBP"):
            slots += ["inf"] * (adjacent or after_pronoun)
            break
        elif word in WH_WORDS or word == "that":
            if (adjacent or after_pronoun) and word != "when":
                slots.append("that" if word == "that" else "wh")
            break
        elif tag in ("IN", "TO") and after.tag == "NP":
            if word in _CONJUNCTIONS or (word in _ALSO_CONJUNCTIONS and _starts_clause(line, at + 1)):
                break
            if word == "by" and passive:
                heads.append(("subj", after.word))
            elif word != "of" or adjacent:
                slots.append(f"pp({word})")
                heads.append((word, after.word))
            at += 1
        elif tag == "CC" and not adjacent and after.tag == "NP" and not _starts_clause(line, at + 1):
            at += 1
        else:
            if tag == "VBG" and adjacent:
                slots.append("ing")
            elif tag == "VB" and at == first + 1 and slots == ["np"]:
                slots.append("vp")
            elif tag[:2] == "JJ" and only_objects and at <= first + 1 and after.tag[:2] != "VB":
                slots.append("adj")
            break
        at += 1
    return particles + slots, heads
