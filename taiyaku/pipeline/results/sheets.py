"""Reading a reviewer's decisions from a spreadsheet."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from taiyaku.conventions import OTHER
from taiyaku.db import decisions
from taiyaku.db.alignment import external_ids
from taiyaku.db.decisions import DISMISSALS, VERDICTS, Decision
from taiyaku.db.reading import categories_named, category_exists, snapshot, url_exists
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, Named, headers_of, word_key
from taiyaku.files.tables import open_tables
from taiyaku.files.verdicts import verdict_of
from taiyaku.pipeline.results.decide import checked

_NEEDS = [[*item, filled] for item in (("ja", "en"), ("lang", "path")) for filled in ("decision", "correction")]


class _BadDecisionError(TaiyakuError):
    """A row of a sheet is filled in, but not so that it can be stored."""


def _kind(db: sqlite3.Connection, row: dict[str, str]) -> str:
    if row["kind"]:
        return word_key(row["kind"])
    if row["original_category"]:
        return "placement"
    if row["relation"] or row["ja_name"] or row["path"]:
        return "category"
    if row["part_of_speech"] or row["reading"] or verdict_of(row["decision"]) == "not a term":
        return "term"
    if url_exists(db, row["ja"]) or url_exists(db, row["en"]):
        return "document"
    named = {lang: [path for _, path in categories_named(db, lang, row[lang], 100)] for lang in ("ja", "en")}
    if any(named[lang] and ("/" in row[lang] or ">" in row[lang]) for lang in named):
        return "category"
    given = [lang for lang in named if row[lang] or verdict_of(row["decision"]) not in DISMISSALS]
    if given and all(any(path.endswith(row[lang].replace(" ", "_")) for path in named[lang]) for lang in given):
        sides = " and ".join(row[lang] for lang in given)
        raise TaiyakuError(f"{sides} may be a term pair or a category link: say which in `kind`")
    return "term"


def _item_side(db: sqlite3.Connection, kind: str, row: dict[str, str]) -> str:
    """The column with the item that the row is about. The other has its candidate."""
    if not row["ja"]:
        return "en"
    if kind == "placement":
        return "ja" if url_exists(db, row["ja"]) else "en"
    return "en" if kind == "category" and row["lang"] == "en" else "ja"


def _decisions_in(db: sqlite3.Connection, row: dict[str, str]) -> Iterator[Decision]:
    verdict, correction = verdict_of(row["decision"]) if row["decision"] else "rejected", row["correction"]
    if verdict not in (*VERDICTS, "synonym"):
        raise TaiyakuError(
            f"the decision is {row['decision']!r}; write accept, reject, synonym, no counterpart, not a term or clear, "
            "or leave it empty"
        )
    if correction and verdict in ("cleared", *DISMISSALS):
        raise TaiyakuError(f"the row has both a correction and `{row['decision']}`")
    if row["path"] and row["lang"] in OTHER:  # as `export unmatched` writes it
        row = row | {row["lang"]: row["path"], OTHER[row["lang"]]: row["candidate"]}
    kind = _kind(db, row)
    side = _item_side(db, kind, row)
    own = Decision(kind, row["ja"], row["en"], verdict, row["relation"].lower() or None)

    def answered(answer: str, verdict: str) -> Decision:
        ja, en = (row["ja"], answer) if side == "ja" else (answer, row["en"])
        decision = own._replace(ja=ja, en=en, verdict=verdict)
        if kind == "placement" and row["lang"] == "en" and side == "ja":  # its export has the URL first on either side
            decision = decision._replace(ja=en, en=ja)
        return checked(db, decision, dormant=bool(row["decided_at"]) and not correction)

    candidate = row[OTHER[side]]
    if verdict in DISMISSALS:
        yield answered("", verdict)
    elif not correction:
        yield answered(candidate, "accepted" if verdict == "synonym" else verdict)
    else:
        corrected = answered(correction, "accepted")
        if candidate:
            beside = answered(candidate, "accepted" if verdict == "synonym" else "rejected")
            yield from [beside] * (beside.subject() != corrected.subject())
        yield corrected


def _renamed(db: sqlite3.Connection, row: dict[str, str], paths: Callable[[str], dict[str, str]]) -> dict[str, str]:
    """Today's paths, by their ids, of the categories that were renamed or moved while the sheet was away."""
    gone = (lang for lang in OTHER if row[f"{lang}_id"] and not category_exists(db, lang, row[lang]))
    return {lang: paths(lang).get(row[f"{lang}_id"], row[lang]) for lang in gone}


def read_sheet(db: sqlite3.Connection, path: Path, named: Named = (), account: Account | None = None) -> list[Decision]:
    """The decisions in a table with the columns ja, en and decision. Rows without one are passed over."""
    account = account or Account()
    verdict = {role: names for role, names in headers_of("verdict").items() if role in ("decision", "correction")}
    columns = Columns(headers_of("decisions") | verdict, _NEEDS, named)
    found: dict[tuple[str, ...], tuple[str, Decision]] = {}
    paths = cache(lambda lang: dict(external_ids(db, lang)))
    with snapshot(db), open_tables(path, columns, "decisions", account) as tables:
        for place, row in ((table.place(line), row) for table in tables for line, row in table.records()):
            if not row["correction"] and (not row["decision"] or verdict_of(row["decision"]) == "open"):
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
