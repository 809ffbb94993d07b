"""Checking a reviewer's decisions, and reading them from a spreadsheet."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from taiyaku.conventions import OTHER, RELATIONS
from taiyaku.db import decisions
from taiyaku.db.alignment import external_ids
from taiyaku.db.decisions import KINDS, VERDICTS, Decision
from taiyaku.db.reading import categories_named, category_exists, find_category, listing_languages, snapshot, url_exists
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, Named, headers_of, word_key
from taiyaku.files.tables import open_tables
from taiyaku.files.verdicts import meaning_of
from taiyaku.limits import MAX_PATH_CHARS
from taiyaku.spelling import is_japanese, normalise


class _BadDecisionError(TaiyakuError):
    """A row of a sheet is filled in, but not so that it can be stored."""


def checked(db: sqlite3.Connection, decision: Decision, *, dormant: bool = False) -> Decision:
    """The decision as it is stored. A `dormant` one may name categories and documents that are not there now."""
    kind, ja, en, verdict, relation = decision
    for name, value, allowed in (
        ("kind", kind, KINDS),
        ("verdict", verdict, VERDICTS),
        ("relation", relation or "exact", RELATIONS),
    ):
        if value not in allowed:
            raise TaiyakuError(f"the {name} is {value!r}, not one of {', '.join(allowed)}")
    if max(len(ja), len(en)) > MAX_PATH_CHARS:
        raise TaiyakuError(f"each side of a decision may have up to {MAX_PATH_CHARS:,} characters")
    if not all(decision.subject()):
        raise TaiyakuError("a decision needs both a Japanese and an English side")
    if kind == "term":
        ja, en = (" ".join(normalise(side).split()) for side in (ja, en))
        if is_japanese(en) and not is_japanese(ja):
            raise TaiyakuError(f"ja is {ja!r} and en is {en!r}: the two seem to be swapped")
    elif kind == "category" and not dormant and verdict != "cleared":
        ja, en = _category(db, "ja", ja), _category(db, "en", en)
    elif kind == "placement" and not dormant:
        ja, en = _placement(db, ja, en)
    elif not dormant and verdict != "cleared":
        for url in (ja, en):
            if not url_exists(db, url):
                raise TaiyakuError(f"there is no document {url!r}")
    return Decision(kind, ja, en, verdict, relation or "exact" if (kind, verdict) == ("category", "accepted") else None)


def _category(db: sqlite3.Connection, lang: str, text: str) -> str:
    path = text if category_exists(db, lang, text) else find_category(db, text, (lang,)).path
    if not category_exists(db, lang, path):
        raise TaiyakuError(f"{path} is the root of a tree, not a category")
    return path


def _placement(db: sqlite3.Connection, first: str, second: str) -> tuple[str, str]:
    """The Japanese and the English side, of a listing's URL and its place in either order."""
    url, place = (first, second) if url_exists(db, first) else (second, first)
    langs = listing_languages(db, url)
    if not langs:
        raise TaiyakuError(f"neither {first!r} nor {second!r} is the URL of a listing")
    # A site may be listed on both sides, and the place then tells which listing is meant.
    lang = find_category(db, place, tuple(OTHER[each] for each in langs)).lang
    return (url, _category(db, lang, place)) if lang == "en" else (_category(db, lang, place), url)


def decide(db: sqlite3.Connection, wanted: Iterable[Decision]) -> list[Decision]:
    """Store all the decisions or none. Returns those that would undo them."""
    return decisions.record(db, [checked(db, decision) for decision in wanted])


def _kind(db: sqlite3.Connection, row: dict[str, str]) -> str:
    if row["kind"]:
        return word_key(row["kind"])
    if row["original_category"]:
        return "placement"
    if row["relation"] or row["ja_name"]:
        return "category"
    if row["part_of_speech"] or row["reading"]:
        return "term"
    if url_exists(db, row["ja"]) or url_exists(db, row["en"]):
        return "document"
    named = {lang: [path for _, path in categories_named(db, lang, row[lang], 100)] for lang in ("ja", "en")}
    if any(named[lang] and ("/" in row[lang] or ">" in row[lang]) for lang in named):
        return "category"
    if all(any(path.endswith(row[lang].replace(" ", "_")) for path in named[lang]) for lang in named):
        raise TaiyakuError(f"{row['ja']} and {row['en']} may be a term pair or a category link: say which in `kind`")
    return "term"


def _decisions_in(db: sqlite3.Connection, row: dict[str, str]) -> Iterator[Decision]:
    verdict = meaning_of(row["decision"]) if row["decision"] else "rejected"
    if verdict not in VERDICTS:
        raise TaiyakuError(f"the decision is {row['decision']!r}; write accept, reject or clear, or leave it empty")
    if row["correction"] and verdict == "cleared":
        raise TaiyakuError("the row has both a correction and `clear`")
    first = Decision(_kind(db, row), row["ja"], row["en"], verdict, row["relation"].lower() or None)
    if not row["correction"]:
        yield checked(db, first, dormant=bool(row["decided_at"]))
        return
    if first.kind == "placement" and not url_exists(db, first.ja):  # what is corrected is the place
        first = first._replace(ja=first.en, en=first.ja)
    corrected = checked(db, first._replace(en=row["correction"], verdict="accepted"))
    if first.en and set(corrected.subject()) != set(first.subject()):
        yield checked(db, first._replace(verdict="rejected"))
    yield corrected


def _renamed(db: sqlite3.Connection, row: dict[str, str], paths: Callable[[str], dict[str, str]]) -> dict[str, str]:
    """Today's paths, by their ids, of the categories that were renamed or moved while the sheet was away."""
    gone = (lang for lang in OTHER if row[f"{lang}_id"] and not category_exists(db, lang, row[lang]))
    return {lang: paths(lang).get(row[f"{lang}_id"], row[lang]) for lang in gone}


def read_sheet(db: sqlite3.Connection, path: Path, named: Named = (), account: Account | None = None) -> list[Decision]:
    """The decisions in a table with the columns ja, en and decision. Rows without one are passed over."""
    account = account or Account()
    verdict = {role: names for role, names in headers_of("verdict").items() if role in ("decision", "correction")}
    columns = Columns(headers_of("decisions") | verdict, [["ja", "en", "decision"], ["ja", "en", "correction"]], named)
    found: dict[tuple[str, ...], tuple[str, Decision]] = {}
    paths = cache(lambda lang: dict(external_ids(db, lang)))
    with snapshot(db), open_tables(path, columns, "decisions", account) as tables:
        for place, row in ((table.place(line), row) for table in tables for line, row in table.records()):
            if not row["correction"] and (not row["decision"] or meaning_of(row["decision"]) == "open"):
                account.left_out["rows with no decision"] += 1
                continue
            try:
                for decision in _decisions_in(db, row | _renamed(db, row, paths)):
                    subject = (decision.kind, *decision.subject())
                    earlier, other = found.get(subject, (place, decision))
                    if other.verdict != decision.verdict:
                        there = earlier.removeprefix(f"{path}, ")
                        raise TaiyakuError(f"this pair is {decision.verdict} here and {other.verdict} on {there}")
                    found[subject] = place, decision
            except TaiyakuError as error:
                raise _BadDecisionError(f"{place}: {error}") from error
    return [decision for _, decision in found.values()]


def holds_unsaved_work(db: sqlite3.Connection, path: Path) -> bool:
    """Whether the file is a sheet with a decision that the database neither has nor has overruled since."""
    try:
        found = read_sheet(db, path)
    except TaiyakuError as error:
        return isinstance(error, _BadDecisionError)
    return not all(decisions.is_settled(db, decision, path.stat().st_mtime) for decision in found)
