"""Checking a reviewer's decisions, and storing them in place of those that they contradict."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from taiyaku.conventions import LANGUAGES, OTHER, RELATIONS
from taiyaku.db import decisions
from taiyaku.db.decisions import DISMISSALS, KINDS, VERDICTS, Decision
from taiyaku.db.reading import category_exists, find_category, listing_languages, url_exists
from taiyaku.db.terms import sentence_as_stored
from taiyaku.db.transactions import transaction
from taiyaku.errors import TaiyakuError
from taiyaku.limits import MAX_PATH_CHARS, MAX_SENTENCE_CHARS
from taiyaku.spelling import is_japanese, normalise

Sides = tuple[str, str]  # Japanese and English


def checked(db: sqlite3.Connection, decision: Decision, *, dormant: bool = False) -> Decision:
    """The decision as it is stored. A `dormant` one was stored before, and may name what is not there now."""
    kind, ja, en, verdict, relation = decision
    for name, value, allowed in (
        ("kind", kind, KINDS),
        ("verdict", verdict, VERDICTS),
        ("relation", relation or "exact", RELATIONS),
    ):
        if value not in allowed:
            raise TaiyakuError(f"the {name} is {value!r}, not one of {', '.join(allowed)}")
    if max(len(ja), len(en)) > (most := MAX_SENTENCE_CHARS if kind == "sentence" else MAX_PATH_CHARS):
        raise TaiyakuError(f"each side of a decision may have up to {most:,} characters")
    if kind == "term":
        ja, en = (" ".join(normalise(side).split()) for side in (ja, en))
        if is_japanese(en) and ja and not is_japanese(ja):
            raise TaiyakuError(f"ja is {ja!r} and en is {en!r}: the two seem to be swapped")
    _check_sides(decision)
    decision = Decision(kind, ja, en, verdict)
    if not dormant and decisions.stored(db, decision).verdict == "cleared":
        ja, en = _resolved(db, decision)
    return Decision(kind, ja, en, verdict, relation or "exact" if (kind, verdict) == ("category", "accepted") else None)


def _check_sides(decision: Decision) -> None:
    kind, verdict, (ja, en) = decision.kind, decision.verdict, decision.subject()
    if verdict in DISMISSALS:
        if kind not in DISMISSALS[verdict]:
            raise TaiyakuError(f"{verdict!r} is not a verdict on a {kind}")
        if bool(ja) == bool(en) or (en and kind in ("term", "document")):
            raise TaiyakuError(f"{verdict!r} is a verdict on one side: name the item, and leave the other side empty")
    elif not (ja and en) and not (verdict == "cleared" and (ja or en) and "" in (decision.ja, decision.en)):
        raise TaiyakuError("a decision needs both a Japanese and an English side")


def _resolved(db: sqlite3.Connection, decision: Decision) -> Sides:
    """Of a subject that has no decision yet: the sides as the database writes them."""
    kind, ja, en, verdict, _ = decision
    if kind == "placement":
        return _placement(db, ja, en)
    if kind == "sentence":
        ja, en = sentence_as_stored(db, ja, en)
    if kind == "category" and verdict != "cleared":
        return ja and _category(db, "ja", ja), en and _category(db, "en", en)
    if kind == "document" and verdict != "cleared":
        for lang, url in zip(LANGUAGES, (ja, en), strict=True):
            if url and lang not in (found := listing_languages(db, url)):
                raise TaiyakuError(f"there is no document {url!r}" + f" in {LANGUAGES[lang]}" * bool(found))
    # An English text may quote the Japanese. Any other Japanese in it was typed with the input method left on.
    elif verdict == "accepted" and any(is_japanese(char) and char not in ja for char in en):
        raise TaiyakuError(f"the English {en[:80]!r} has Japanese letters: is the input method on?")
    elif verdict == "accepted" and is_japanese(en) and all(map(is_japanese, filter(str.isalpha, en))):
        raise TaiyakuError(f"{en[:80]!r} is not English")
    return ja, en


def _category(db: sqlite3.Connection, lang: str, text: str) -> str:
    path = text if category_exists(db, lang, text) else find_category(db, text, (lang,)).path
    if not category_exists(db, lang, path):
        raise TaiyakuError(f"{path} is the root of a tree, not a category")
    return path


def _placement(db: sqlite3.Connection, first: str, second: str) -> Sides:
    """Of a listing's URL and its place, if it has one, in either order."""
    url, place = (first, second) if url_exists(db, first) else (second, first)
    langs = listing_languages(db, url)
    if not langs:
        raise TaiyakuError(f"neither {first!r} nor {second!r} is the URL of a listing")
    # A site may be listed on both sides. The place then tells which listing is meant, or else the URL's side does.
    if place:
        lang = find_category(db, place, tuple(OTHER[each] for each in langs)).lang
        place = _category(db, lang, place)
    else:
        lang = OTHER[langs[0] if url == first else langs[-1]]
    return (url, place) if lang == "en" else (place, url)


def _item_languages(db: sqlite3.Connection, decision: Decision) -> tuple[str, ...]:
    """The sides on which it names an item that it settles."""
    if decision.verdict in DISMISSALS:
        return ("ja" if decision.ja else "en",)
    if decision.verdict != "accepted" or decision.kind == "sentence":
        return ()
    if decision.kind == "placement":
        return ("ja" if url_exists(db, decision.ja) else "en",)
    return ("ja", "en") if decision.kind == "category" else ("ja",)


def _contradict(one: Decision, other: Decision, lang: str) -> bool:
    """Whether two decisions that settle one item, which is in `lang`, cannot both hold."""
    relations = one.relation, other.relation
    if one.verdict in DISMISSALS or other.verdict in DISMISSALS:
        return lang == "ja" or "broader" not in relations  # a category with no counterpart may still cover others
    # A term has synonyms, a category has parts, and an English category may be linked to from several.
    return one.kind != "term" and "narrower" not in relations and (one.kind, lang) != ("category", "en")


def _rivals(db: sqlite3.Connection, decision: Decision) -> Iterator[Decision]:
    """The stored decisions that it contradicts."""
    keys = dict(zip(LANGUAGES, decision.subject(), strict=True))
    for lang in _item_languages(db, decision):
        for other in decisions.on_item(db, decision.kind, lang, keys[lang]):
            if other.verdict != "rejected" and other.subject() != decision.subject():
                yield from [other] * _contradict(decision, other, lang)


def _unnamed_rivals(db: sqlite3.Connection, batch: Sequence[Decision]) -> list[Decision]:
    named = {(decision.kind, decision.subject()) for decision in batch}
    rivals = dict.fromkeys(other for decision in batch for other in _rivals(db, decision))
    return [other for other in rivals if (other.kind, other.subject()) not in named]


def last_on_each(batch: Iterable[Decision]) -> list[Decision]:
    """To reject boxes and accept box is to accept that spelling."""
    return list({(decision.kind, decision.subject()): decision for decision in batch}.values())


def store(db: sqlite3.Connection, batch: Sequence[Decision]) -> list[Decision]:
    """Of checked decisions, all or none. They replace the earlier ones that they contradict, but not each other.

    Returns what was in force on each subject that changed.
    """
    with transaction(db):
        replaced = [other._replace(verdict="cleared", relation=None) for other in _unnamed_rivals(db, batch)]
        before = decisions.record(db, [*replaced, *last_on_each(batch)])
        for decision in batch:
            if decision.verdict in DISMISSALS and decisions.stored(db, decision) == decision:
                for other in _rivals(db, decision):
                    raise TaiyakuError(
                        f"{decision.ja or decision.en} is marked {decision.verdict!r}, "
                        f"but {other.ja} = {other.en} is {other.verdict}"
                    )
    return before


def undoing(db: sqlite3.Connection, before: Sequence[Decision]) -> list[Decision]:
    """What brings back the state `before`. It repeats the decisions that stood beside those, so that they stay."""
    return [*before, *_unnamed_rivals(db, before)]


def decide(db: sqlite3.Connection, wanted: Iterable[Decision]) -> list[Decision]:
    """Store all the decisions or none. Returns those that would undo them."""
    with transaction(db):
        return undoing(db, store(db, [checked(db, decision) for decision in wanted]))
