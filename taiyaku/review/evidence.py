"""The evidence for a candidate, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from taiyaku.conventions import CONFIDENT, LIKELY
from taiyaku.db.details import Record

MOST_REASONS = 6
# The log odds from which evidence for a link is weak, fair and strong, and the same of a term pair's strengths.
LINK_STEPS = (0.3, 1.5, 4)
TERM_STEPS = (0.2, 0.5, 0.8)
SIMILARITY_STEPS = (0.1, 0.3, 0.5)
CONFIDENCE_STEPS = (0.05, LIKELY, CONFIDENT)
STRENGTHS = ("weak", "fair", "strong")

# What each kind says for a link, and against it.
LINK_WORDS = {
    "anchor": ("A reviewer, an editor or your anchors link them", ""),
    "names": ("The names mean much the same", "The names differ"),
    "titles": ("The listings have like titles", "The listings have unlike titles"),
    "texts": ("The texts use the same words, once translated", "The texts share few words"),
    "vectors": ("The contents are near in meaning", "The contents are far apart in meaning"),
    "encoder": ("The encoder finds them alike", "The encoder finds them unlike"),
    "classification": ("Listings of each are classified into the other", "Their listings are classified elsewhere"),
    "urls": ("Both list the same sites", "Their sites are listed elsewhere"),
    "judge": ("The language model chose it", "The language model passed it over"),
    "tree": ("It fits the links of the categories around it", "The categories around it are linked otherwise"),
}
TERM_WORDS = {
    "alignment": "It stands opposite the term in matched sentences",
    "brackets": "A text gives one in brackets after the other",
    "competition": "No other Japanese term accounts for it",
    "composition": "The term's parts translate to its words",
    "context": "The same words are used around both",
    "cooccurrence": "It turns up in the texts that match those of the term",
    "dictionary": "The dictionary or your glossary has it",
    "encoder": "The encoder finds them alike",
    "frequency": "The two are about equally common",
    "headings": "They head corresponding pages, sections or categories",
    "kanji": "The kanji mean this in other words",
    "morphemes": "The pieces of the English word match the kanji",
    "nesting": "It also stands alone, outside longer phrases",
    "sound": "They sound alike",
    "synonyms": "It is near in meaning to the glosses of the term's parts",
}


class Reason(NamedTuple):
    text: str
    strength: str = ""  # one of STRENGTHS, unless it is a plain fact
    is_against: bool = False


def _graded(text: str, value: float, steps: tuple[float, ...]) -> Iterator[Reason]:
    if text and (reached := sum(abs(value) >= step for step in steps)):
        yield Reason(text, STRENGTHS[reached - 1], value < 0)


def _strongest(evidence: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(evidence.items(), key=lambda each: -abs(each[1]))


def _link(candidate: Record) -> Iterator[Reason]:
    for kind, odds in _strongest(candidate["evidence"]):
        words = LINK_WORDS.get(kind, (kind, kind))[odds < 0]
        yield from _graded(words, LINK_STEPS[-1] if kind == "anchor" else odds, LINK_STEPS)
    if not candidate["evidence"] and candidate["status"] not in ("accepted", "rejected"):
        yield Reason("The listings of the English category are placed there")


def _term(candidate: Record) -> Iterator[Reason]:
    for kind, strength in _strongest(candidate["evidence"]):
        yield from _graded(TERM_WORDS.get(kind, kind), strength, TERM_STEPS)


def _linked(link: Mapping[str, Any] | None, subject: str) -> Iterator[Reason]:
    found = list(_graded(f"{subject} are linked", link["confidence"], CONFIDENCE_STEPS)) if link else []
    yield from found or [Reason(f"{subject} are not linked")]


def _placement(candidate: Record) -> Iterator[Reason]:
    for partner in candidate["evidence"]["partners"]:
        yield from _graded(
            f"Its counterpart “{partner['title']}” is listed there", partner["confidence"], CONFIDENCE_STEPS
        )
    yield from _linked(candidate["evidence"]["link"], "Its own category and this one")


def _document(candidate: Record) -> Iterator[Reason]:
    evidence = candidate["evidence"]
    names = {
        candidate[lang].partition("://")[2].rstrip("/").rpartition("/")[2] or candidate[lang].rpartition("/")[2]
        for lang in ("ja", "en")
    }
    if len(names) == 1 and all(names):
        yield Reason("Their addresses end in the same name")
    yield from _graded(LINK_WORDS["texts"][0], evidence["similarity"] or 0, SIMILARITY_STEPS)
    yield from _linked(evidence["link"], "Their categories")


def _sentence(candidate: Record) -> Iterator[Reason]:
    evidence = candidate["evidence"]
    yield from _graded("Their documents are paired", evidence["documents"] or 0, CONFIDENCE_STEPS)
    if evidence["uses"] > 1:
        yield Reason(f"The same pair is found in {evidence['uses']:,} places")


_EXPLAINERS: dict[str, Callable[[Record], Iterator[Reason]]] = {
    "category": _link,
    "term": _term,
    "concept": _term,
    "placement": _placement,
    "document": _document,
    "sentence": _sentence,
}


def reasons(queue: str, candidate: Record) -> list[dict[str, Any]]:
    """For a candidate of `db.details`, the strongest first."""
    return [reason._asdict() for reason in _EXPLAINERS[queue](candidate)][:MOST_REASONS]
