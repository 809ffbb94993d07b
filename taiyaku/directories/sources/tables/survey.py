"""What a first reading of a table shows: its language, and where each row's category lies."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import TableLanguage
from taiyaku.directories.sources.records import Reading, Record
from taiyaku.directories.sources.tables.columns import NAME_ROLES, is_usual
from taiyaku.directories.sources.tables.identity import TableTree, Written
from taiyaku.directories.sources.tables.parents import ParentTree, are_paths, code_links, with_level_codes
from taiyaku.directories.sources.tables.paths import Naming, PathSplitter
from taiyaku.files.columns import Places, word_key
from taiyaku.files.language_tags import labelled
from taiyaku.files.tables import MissingColumnsError, Table

_IDS = re.compile(r"[\d, ]+")


class RowCategory(NamedTuple):
    """A category that a row declares, or that its document is in."""

    path: str
    external_id: str
    name: str


class TableSide:
    """The columns of a table that are read together. A table has one side, or one for each language."""

    def __init__(self, table: Table, places: Places, lang: str | None) -> None:
        self.name, self.places, self.language = table.name, places, TableLanguage(table.name, lang)
        self.lines: dict[tuple[str, Naming], int] = {}  # where each lang cell and naming is first
        self.homes: dict[tuple[str, Naming], list[RowCategory]] = defaultdict(list)
        self.lang = self.lang_from = self.form = ""
        self.name_header = next(table.header[places[role][0]] for role in NAME_ROLES if role in places)

    def lang_of(self, label: str) -> str | None:
        return labelled(label) if label else self.lang or None

    def languages(self) -> tuple[str, ...]:
        found = {self.lang_of(label) for label, _ in self.lines}
        return tuple(lang for lang in LANGUAGES if lang in found)

    def kind(self) -> str:
        if "text" in self.places:
            return f"documents in a tree of {self.form}"
        return f"a tree of {self.form}" + " with listings but no text column" * bool(
            self.places.keys() & {"title", "url"}
        )


def _form(side: TableSide, namings: Collection[Naming], reading: Reading) -> str:
    """How a side gives its tree. Codes do where there is nothing else, and most of them have a parent."""
    if are_paths(namings):
        return "level columns" if len(side.places.get("levels", ())) > 1 or "depth" in side.places else "paths"
    if "parent" in side.places:
        return "parents"
    named, advice = dict(reading.columns), "--column code=HEADER makes a tree of them"
    links = code_links(namings, sure="code" in named)
    nested = sum(bool(parent) for _, parent in links.values())
    if nested and (2 * nested >= len(links) or "code" in named or len(next(iter(links))) > 1):
        return "codes"
    # Beside a code, `name` may as well be a product's. A shop's column of categories may hold just their ids.
    is_unnamed = "category_name" in side.places and not is_usual(side.name_header, "category_name")
    are_ids = word_key(side.name_header) != "category" and all(_IDS.fullmatch(naming.name) for naming in namings)
    if namings and named.keys().isdisjoint(NAME_ROLES) and (is_unnamed or are_ids):
        cause = f"{side.name_header} holds ids" if are_ids else f"its codes make no tree by themselves; {advice}"
        raise MissingColumnsError(f"{side.name} has no column of categories ({cause}): give --column category=HEADER")
    as_codes = [naming._replace(codes=naming.codes or (naming.id,)) for naming in namings]
    if any(parent for _, parent in code_links(as_codes, sure=bool(links)).values()):
        reading.notes.append(f"The codes of {side.name} are read as ids alone; {advice}")
    return "paths"


def _completed(side: TableSide, reading: Reading) -> dict[Naming, Naming]:
    """Each naming with the id and the parent that its codes give. Sets the side's form."""
    namings = with_level_codes({naming for _, naming in side.lines if naming.name or any(naming.levels)})
    side.form = _form(side, namings.values(), reading)
    links = code_links(namings.values(), sure=True)
    # A table may have ids as well as codes, and name its parents by either.
    ids = {links[naming.codes][0]: naming.id for naming in namings.values() if naming.id and naming.codes in links}
    if side.form == "parents" and {naming.parent for naming in namings.values()} & set(ids.values()):
        ids = {}
    for written, naming in namings.items():
        code, parent = links.get(naming.codes, ("", ""))
        parent = parent if side.form == "codes" else naming.parent
        namings[written] = naming._replace(id=naming.id or code, parent=ids.get(parent, parent), codes=())
    return namings


def lay_out(sides: Iterable[TableSide], name: str, reading: Reading) -> Iterator[Record]:
    """Fills in the `homes` of the sides of one file. The records are those that must come before the rows'."""
    by_path: dict[str, list[tuple[list[RowCategory], Written]]] = defaultdict(list)
    for side in sides:
        namings = _completed(side, reading)
        splitter = PathSplitter(namings.values(), "categories" in side.places)
        by_parent: dict[str, dict[Naming, str]] = defaultdict(dict)
        rows = [(key, lang) for key in side.lines if key[1] in namings and (lang := side.lang_of(key[0]))]
        for key, lang in rows:
            naming, place = namings[key[1]], f"{side.name}, line {side.lines[key]}"
            if side.form in ("parents", "codes"):
                by_parent[lang].setdefault(naming, place)
            else:
                by_path[lang] += [(side.homes[key], (path, naming.id)) for path in splitter.paths(naming, place)]
        trees = {lang: ParentTree(lines, lang, side.name, reading) for lang, lines in by_parent.items()}
        for key, lang in rows if trees else ():
            naming = namings[key[1]]
            side.homes[key] += [
                RowCategory(path, naming.id, naming.name) for path in [trees[lang].path(naming)] if path
            ]
        for parent_tree in trees.values():
            yield from parent_tree.records()
        if side.form == "paths" and (doubt := splitter.doubt()):
            reading.notes.append(f"The categories of {side.name} {doubt}")
    for lang, found in sorted(by_path.items()):
        tree = TableTree({written for _, written in found}, lang, name, reading)
        for homes, (path, external_id) in found:
            if moved := tree.moved.get((path, external_id), path):
                homes.append(RowCategory(moved, external_id, path.rpartition("/")[2]))
        yield from tree.records()
