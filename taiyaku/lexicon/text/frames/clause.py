"""A verb with its arguments, whichever language or extractor found it, and the counts that it gives."""

from collections.abc import Iterator
from typing import NamedTuple

CASES = ("が", "を", "に", "で", "と", "から", "へ", "より")
WH_WORDS = {"how", "if", "what", "when", "where", "whether", "which", "who", "why"}
KINDS = ("frame", "slot", "head")


class Clause(NamedTuple):
    verb: str
    # All that the verb takes. English: particle, objects and complements in order. Japanese: cases as in CASES.
    slots: tuple[str, ...]
    heads: tuple[tuple[str, str], ...]  # (slot, the noun that fills it)


def features(clause: Clause, kinds: tuple[str, ...]) -> Iterator[str]:
    if "frame" in kinds:
        yield "frame:" + ("+".join(clause.slots) or "none")
    if "slot" in kinds:
        yield from (f"slot:{slot}" for slot in dict.fromkeys(clause.slots))
    if "head" in kinds:
        yield from (f"head:{slot}={noun}" for slot, noun in clause.heads)


def japanese_clause(verb: str, heads: list[tuple[str, str]]) -> Clause:
    cases = {case for case, _ in heads}
    return Clause(verb, tuple(case for case in CASES if case in cases), tuple(heads))
