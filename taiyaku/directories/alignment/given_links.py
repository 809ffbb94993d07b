"""A user's table of category links: in the columns ja and en, as an export writes them, or in SSSOM."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from taiyaku.conventions import LANGUAGES, RELATIONS
from taiyaku.directories.alignment.anchors import Anchor, CategoryFinder
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Columns, Named, headers_of, table_words, word_key
from taiyaku.files.rows import refuse
from taiyaku.files.streams import open_binary
from taiyaku.files.tables import Table, find_tables
from taiyaku.files.verdicts import UNSETTLED, meaning_of

_ENDS = (("ja", "en"), ("source", "target"))
_NEEDS = [[one + first, other + second] for one, other in _ENDS for first in ("", "_id") for second in ("", "_id")]
_PREFIX = re.compile(r"""#\s+([\w.-]+):\s*["']?([a-z]+:[^\s"']+)""")  # a line of SSSOM's curie_map
_TURNED = {"broader": "narrower", "narrower": "broader"}


class GivenLinks(NamedTuple):
    anchors: list[Anchor]
    rejected: set[tuple[int, int]]


def read_links(path: Path, ja: CategoryFinder, en: CategoryFinder, named: Named, account: Account) -> GivenLinks:
    found, before = GivenLinks([], set()), len(account.losses())
    columns = Columns(headers_of("links", "verdict"), _NEEDS, named, ("status", "forbidden"))
    with open_binary(path) as stream:
        for table in find_tables(stream, str(path), columns, account):
            account.read.append(table.taken("category links"))
            _read_rows(table, {"ja": ja, "en": en}, found)
    if not any(found):
        causes = [line for line in account.losses()[before:] if "columns of" not in line]
        raise TaiyakuError(". ".join([f"{path} links no categories of this database", *causes[:1]]))
    return found


def _read_rows(table: Table, finders: Mapping[str, CategoryFinder], found: GivenLinks) -> None:
    prefixes = {each[1]: each[2] for _, cells in table.grid.head[: table.start] if (each := _PREFIX.match(cells[0]))}
    ends = next(ends for ends in _ENDS if all(table.places.keys() & {end, f"{end}_id"} for end in ends))
    for line, row, verdict in table.ruled_records():
        place = table.place(line)
        relation = _relation(row["relation"], place)
        # An export in SSSOM has its status as a comment.
        if meaning_of(row["comment"]) in ("open", "rejected") and not row["decision"]:
            table.account.leave_out(UNSETTLED, place)
            continue
        if relation == "other":
            table.account.leave_out("links that are neither exact, broader nor narrower", place)
            continue
        names = [list(_names(row[end], row[f"{end}_id"], prefixes)) for end in ends]
        if not all(names) and not verdict.correction:
            table.account.leave_out("links with an empty side", place)
            continue
        rows = [_find(finders[lang], each) for lang, each in zip(LANGUAGES, names, strict=True)]
        if None in rows and None not in (turned := [_find(finders["ja"], names[1]), _find(finders["en"], names[0])]):
            rows, relation = turned, _TURNED.get(relation, relation)
        ja, en = rows
        if verdict.rejected and ja is not None and en is not None:
            found.rejected.add((ja, en))
        if verdict.correction:
            names[1], en = [verdict.correction], finders["en"].find(verdict.correction)
        if ja is None or en is None:
            lang, name = ("Japanese", names[0]) if ja is None else ("English", names[1])
            table.account.leave_out(
                "links to unknown categories", f"{place}: no single {lang} category is {''.join(name[:1])!r}"
            )
        elif verdict.holds or verdict.correction:
            found.rejected.discard((ja, en))
            found.anchors.append(Anchor(ja, en, relation or None, "user"))


def _relation(cell: str, place: str) -> str:
    """One of RELATIONS, `other`, or "" if none is stated."""
    key = word_key(re.split("[:#]", cell)[-1])
    for relation, words in table_words()["relations"].items():
        if key in map(word_key, words):
            return relation
    if cell:
        refuse(place, f"relation is {cell[:40]!r}, not {', '.join(RELATIONS[:-1])} or {RELATIONS[-1]}")
    return ""


def _names(path: str, external_id: str, prefixes: Mapping[str, str]) -> Iterator[str]:
    """What a category may be known by, the surest first. Another tool's label is only the last step of a path."""
    prefix, _, local = external_id.partition(":")
    expanded = [external_id, prefixes[prefix] + local] if prefix in prefixes else []
    yield from filter(None, [*expanded, path, external_id, *([unquote(local)] if expanded else [])])


def _find(finder: CategoryFinder, names: list[str]) -> int | None:
    return next((row for row in map(finder.find, names) if row is not None), None)
