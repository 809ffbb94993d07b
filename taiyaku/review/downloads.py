"""Exports for the browser to save: any that `taiyaku export` writes, or the rows of a list."""

import shutil
import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from taiyaku.db.exports import Selection, takes
from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.results.export import EXPORT_NAMES, FORMATS, export
from taiyaku.review.kept import ListedItem
from taiyaku.review.lists import Wanted, change_key
from taiyaku.spelling import japanese_key, normalise

Keep = Callable[[Mapping[str, Any]], bool]
_EXPORT_OF = {
    "category": "categories",
    "term": "terms",
    "concept": "terms",
    "placement": "placements",
    "document": "documents",
    "sentence": "sentences",
    "change": "changes",
}
# What each choice of rows sets in a `Selection`.
ROWS: dict[str, dict[str, Any]] = {
    "trusted": {},
    "accepted": {"accepted": True},
    "best": {"best": True},
    "all": {"all": True},
}
_WHOLE = ("decisions", "dormant")
_SUFFIXES = {"pairs": ".txt", "mecab": ".csv", "site": ""}


def choices() -> dict[str, Any]:
    """For each export: its formats, and which choices it takes."""
    return {
        what: {
            "formats": [name for name, each in FORMATS.items() if each.only_for in (None, what)],
            "rows": list(ROWS) if takes(what, "accepted") else [],
            "side": next((option for option in ("lang", "into") if takes(what, option)), None),
            "field": what not in _WHOLE,
        }
        for what in EXPORT_NAMES
    }


def selection_of(what: str, rows: str, side: str, field: str) -> Selection:
    if rows not in ROWS:
        raise TaiyakuError(f"the rows are {', '.join(ROWS)} or list, not {rows!r}")
    sides: dict[str, Any] = {option: side or None for option in ("lang", "into") if takes(what, option)}
    return Selection(category=None if what in _WHOLE else field or None, **sides, **ROWS[rows])


def export_of(wanted: Wanted) -> str | None:
    has_no_links = wanted.name == "category" and wanted.show in ("unmatched", "no candidate")
    return "unmatched" if has_no_links else _EXPORT_OF.get(wanted.name)


def of_list(wanted: Wanted, lang: str, items: list[ListedItem]) -> tuple[str, Selection, Keep]:
    """The export that has a list's items: of each, the row that the list shows, and all that can be trusted."""
    what = export_of(wanted) or ""
    if what == "changes":
        changed = {(item.queue, item.lang, item.standing.key) for item in items}
        return what, Selection(all=True), lambda row: (row["kind"], row["lang"], change_key(dict(row))) in changed
    shown = {item.standing.key: item.standing for item in items}
    if what == "unmatched":
        return what, Selection(lang=lang), lambda row: row["path"] in shown

    def keep(row: Mapping[str, Any]) -> bool:
        if wanted.name == "concept":
            return str(row["concept"]) in shown
        item = row["url"] if wanted.name == "placement" else row[lang]
        standing = shown.get(japanese_key(normalise(item)) if wanted.name == "term" else item)
        if not standing or row["status"] != "doubtful" or wanted.name == "sentence":
            return bool(standing)
        sides = (row["url"], row["category"]) if wanted.name == "placement" else (row["ja"], row["en"])
        return {*sides} == {standing.ja, standing.en}

    return what, Selection(all=True, lang=lang if takes(what, "lang") else None), keep


def write(
    db: sqlite3.Connection, folder: Path, what: str, selection: Selection, format_name: str, keep: Keep | None
) -> Path:
    """A site is a folder, and so comes as a zip file."""
    if what not in EXPORT_NAMES or format_name not in FORMATS:
        raise TaiyakuError(f"there is no export {what!r} in the format {format_name!r}")
    target = folder / f"{what}{FORMATS[format_name].suffix or _SUFFIXES[format_name]}"
    export(db, what, target, selection, format_name, keep=keep)
    return Path(shutil.make_archive(str(target), "zip", folder, target.name)) if target.is_dir() else target
