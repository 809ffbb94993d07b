"""The page's lists: which items each has, in what order, and how many."""

import sqlite3
from collections import Counter
from typing import Any, NamedTuple

from taiyaku.conventions import CONFIDENT
from taiyaku.db import exports
from taiyaku.db.decisions import DISMISSALS
from taiyaku.db.reading import Scope, category_ids, find_category
from taiyaku.db.standings import Standing, decided_items
from taiyaku.errors import TaiyakuError
from taiyaku.review.finding import find, searchable
from taiyaku.review.kept import Change, Kept, ListedItem
from taiyaku.spelling import japanese_key, normalise

DECIDED = {"accepted", "rejected", *DISMISSALS}
# Each list that may be shown, and the states of its items.
SHOWS = {"doubtful": {"doubtful"}, "confident": {"confident"}, "no candidate": {"no candidate"}, "decided": DECIDED}
HALF_WORTH_SIZE = 3  # the size of a category on which an answer has half its greatest worth
BINS = 20
_OF_TEXT = ("term", "concept", "sentence")


class Wanted(NamedTuple):
    name: str  # of a queue, or "change"
    lang: str = "ja"
    show: str = "all"  # or one of SHOWS; "unmatched" for categories, and "open" for changes
    search: str = ""
    field: str = ""


class ItemList(NamedTuple):
    lang: str
    items: list[ListedItem]
    counts: dict[str, int]  # of each list that may be shown, under the same search and field


def field_of(db: sqlite3.Connection, wanted: Wanted) -> Scope | None:
    """A path that both trees have is that of the list's own side, as in the exports."""
    langs = ("en", "ja") if wanted.lang == "en" else ("ja", "en")
    return find_category(db, wanted.field, langs) if wanted.field else None


def listed(db: sqlite3.Connection, kept: Kept, wanted: Wanted) -> ItemList:
    found = (_changes if wanted.name == "change" else _items)(db, kept, wanted, field_of(db, wanted))
    if wanted.show not in found.counts:
        raise TaiyakuError(f"there is no list {wanted.show!r}")
    return found


def _items(db: sqlite3.Connection, kept: Kept, wanted: Wanted, scope: Scope | None) -> ItemList:
    name, show, search = wanted.name, wanted.show, wanted.search
    # As in the export, what is unmatched in a field is of the field's own language.
    unmatched_lang = scope.lang if scope else wanted.lang
    lang = unmatched_lang if show == "unmatched" else wanted.lang
    queue = kept.queue(db, name, lang)
    items = [queue.items[key] for key in find(db, queue.searchables(db), search)] if search else [*queue.items.values()]
    if scope:
        ids = category_ids(db, scope, "ja" if name in _OF_TEXT else scope.lang)
        items = [item for item in items if not ids.isdisjoint(item.standing.categories)]
    states = Counter(item.standing.state for item in items)
    shows = SHOWS | ({"fragment": {"fragment"}} if name == "term" else {})
    counts = {each: sum(states[state] for state in own) for each, own in shows.items()}
    if name == "category":
        unmatched = exports.unmatched_paths(db, unmatched_lang, scope)
        if search:
            side = kept.queue(db, name, unmatched_lang).searchables(db) if unmatched_lang != lang else None
            unmatched &= set(find(db, side, search)) if side else {item.standing.key for item in items}
        counts["unmatched"] = len(unmatched)
        if show == "unmatched":
            return ItemList(
                lang, [item for item in items if item.standing.key in unmatched], counts | {"all": len(items)}
            )
    counts["all"] = len(items)
    if show in shows:
        items = [item for item in items if item.standing.state in shows[show]]
    if show == "doubtful" and not search:
        items.sort(key=_worth, reverse=True)
    if show == "decided" and not search:
        decided = decided_items(db, queue.queue)
        items.sort(key=lambda item: decided.get(item.standing.key, ("",))[0], reverse=True)
    return ItemList(lang, items, counts)


def _worth(item: ListedItem) -> float:
    """Of an answer. A glossary gains only by what is accepted, but an uncertain link teaches the model most."""
    confidence, size = item.standing.confidence or 0, item.standing.size
    if item.queue in _OF_TEXT or item.queue == "document":
        return confidence * size
    return confidence * (1 - confidence) * size / (size + HALF_WORTH_SIZE)


def change_key(change: Change) -> str:
    """Of the item that it is about."""
    return japanese_key(normalise(change["ja"])) if change["kind"] == "term" else change[change["lang"]]


def _changes(db: sqlite3.Connection, kept: Kept, wanted: Wanted, scope: Scope | None) -> ItemList:
    changes = [each for each in kept.changes(db) if not scope or _is_below(each, scope)]
    queues = {own: kept.queue(db, *own).items for own in {(each["kind"], each["lang"]) for each in changes}}
    items = []
    for change in changes:
        own, key = (change["kind"], change["lang"]), change_key(change)
        gone = ListedItem(*own, Standing(key, change["title"] or change[change["lang"]], 0, (), "gone"))
        items.append(queues[own].get(key, gone)._replace(change=change))
    if wanted.search:
        entries = [
            searchable(str(place), item.standing.name, "", f"{change['ja']} {change['en']} {change['was'] or ''}")
            for place, (item, change) in enumerate(zip(items, changes, strict=True))
        ]
        items = [items[int(place)] for place in find(db, entries, wanted.search)]
    shows = {
        "open": [item for item in items if item.standing.state not in DECIDED],
        "decided": [item for item in items if item.standing.state in DECIDED],
        "all": items,
    }
    return ItemList(wanted.lang, shows.get(wanted.show, []), {show: len(own) for show, own in shows.items()})


def _is_below(change: Change, scope: Scope) -> bool:
    return any(f"{change[column]}/".startswith(f"{scope.path}/") for column in ("category", scope.lang, "was"))


def overview(db: sqlite3.Connection, kept: Kept) -> dict[str, Any]:
    """For each kind, the counts of its lists, and a histogram of the confidence of what is still open."""
    kinds = {}
    for name in ("category", "term", "concept", "placement", "document", "sentence"):
        _, items, counts = listed(db, kept, Wanted(name))
        open_ones = (item.standing for item in items if item.standing.state in ("doubtful", "confident"))
        bins = Counter(min(int((each.confidence or 0) * BINS), BINS - 1) for each in open_ones)
        kinds[name] = {"counts": counts, "bins": [bins[place] for place in range(BINS)]}
    changes = listed(db, kept, Wanted("change")).counts
    return {"kinds": kinds, "changes": changes, "credits": exports.credits(db), "confident": CONFIDENT}
