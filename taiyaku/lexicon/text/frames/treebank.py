"""Clauses from the dependency trees of Universal Dependencies."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from taiyaku.lexicon.text.frames.clause import CASES, WH_WORDS, Clause, japanese_clause
from taiyaku.spelling import normalise

_VOICE = {"れる", "られる", "せる", "させる", "しめる", "たい", "できる", "出来る", "易い", "やすい", "難い", "にくい"}
_VOICE_AFTER_TE = {"ある", "有る", "もらう", "貰う", "いただく", "頂く", "ほしい", "欲しい"}


class Dependent(NamedTuple):
    number: int  # from 1
    form: str
    lemma: str
    pos: str
    head: int
    relation: str


class DependencyTree:
    def __init__(self, words: list[Dependent]) -> None:
        self.words = words
        self._children = defaultdict(list)
        for word in words:
            self._children[word.head].append(word)

    def children(self, word: Dependent, *relations: str) -> list[Dependent]:
        """In the order of the sentence. `obl` also finds `obl:agent`."""
        return [
            child
            for child in self._children[word.number]
            if child.relation in relations or child.relation.partition(":")[0] in relations
        ]


def japanese_clauses(tree: DependencyTree) -> Iterator[Clause]:
    for verb in tree.words:
        if verb.pos != "VERB" or _changes_cases(tree, verb):
            continue
        heads = []
        for noun in tree.children(verb, "nsubj", "obj", "iobj", "obl"):
            particles = [word for word in tree.children(noun, "case") if word.form in CASES]
            if particles and not tree.children(particles[0], "fixed"):
                heads.append((particles[0].form, normalise(noun.form)))
        # A サ変 noun that is used as a verb may have no する after it.
        inflects = verb.lemma[-1] in "うくぐすつぬぶむる"
        parts = [word.form for word in tree.children(verb, "compound") if word.number == verb.number - 1]
        name = "".join(parts) + verb.lemma if inflects or len(verb.lemma) == 1 else verb.lemma
        if heads:
            yield japanese_clause(normalise(name if inflects else name + "する"), heads)


def _changes_cases(tree: DependencyTree, verb: Dependent) -> bool:
    helpers = tree.children(verb, "aux", "mark")
    if any(word.lemma in _VOICE for word in helpers):
        return True
    after_te = [tree.words[word.number] for word in helpers if word.form in ("て", "で") and word != tree.words[-1]]
    return any(word.lemma in _VOICE_AFTER_TE for word in after_te)


def english_clauses(tree: DependencyTree) -> Iterator[Clause]:
    for verb in tree.words:
        if verb.pos != "VERB" or verb.relation in ("amod", "case", "compound", "fixed") or verb.lemma.lower() == "be":
            continue
        passive = bool(tree.children(verb, "aux:pass", "nsubj:pass", "obl:agent"))
        slots = [f"prt({word.form.lower()})" for word in tree.children(verb, "compound:prt")] + ["np"] * passive
        heads = [("obj" if passive else "subj", _head(word)) for word in tree.children(verb, "nsubj")]
        for word in tree.children(verb, "obj", "iobj", "obl", "xcomp", "ccomp"):
            if word.relation == "obl:agent":
                heads.append(("subj", _head(word)))
            elif word.number > verb.number and (slot := _english_slot(tree, word)):
                slots.append(slot)
                if slot == "np" or slot.startswith("pp"):
                    heads.append((word.relation if slot == "np" else slot[3:-1], _head(word)))
        yield Clause(verb.lemma.lower(), tuple(slots), tuple(heads))


def _english_slot(tree: DependencyTree, word: Dependent) -> str | None:
    if word.relation in ("obj", "iobj"):
        return "np"
    if word.relation.startswith("obl"):
        prepositions = tree.children(word, "case")
        return f"pp({prepositions[0].form.lower()})" if prepositions else None
    if any(mark.form.lower() == "to" for mark in tree.children(word, "mark")):
        return "inf"
    if word.relation == "ccomp":
        openers = tree.children(word, "mark", "advmod", "obj", "nsubj")
        return "wh" if any(opener.form.lower() in WH_WORDS for opener in [word, *openers[:1]]) else "that"
    if word.pos == "VERB":
        return "ing" if word.form.lower().endswith("ing") else "vp"
    return "adj" if word.pos == "ADJ" else "np"


def _head(word: Dependent) -> str:
    return (word.form if word.pos == "PRON" else word.lemma).lower()
