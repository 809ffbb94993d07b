"""What a first reading of a table shows: its language, and where each row's category lies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from taiyaku.conventions import LANGUAGES
from taiyaku.directories.sources.languages import TableLanguage
from taiyaku.directories.sources.records import Reading, Record
from taiyaku.directories.sources.tables.identity import TableTree, Written
from taiyaku.directories.sources.tables.parents import ParentTree, are_paths, code_links, with_level_codes
from taiyaku.directories.sources.tables.paths import Naming, PathSplitter
from taiyaku.files.columns import Columns, Places, headers_of, table_words, word_key
from taiyaku.files.language_tags import labelled
from taiyaku.files.tables import MissingColumnsError, Table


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
        headers = {word_key(table.header[at]) for at in places.get("category", ())}
        self.has_lists = not headers.isdisjoint(map(word_key, table_words()["values"]["category_lists"]))
        # A header such as `name` beside a code may as well be a product's.
        self.is_unsure = "category_name" in places and "category_name" not in Columns(headers_of("source"), ()).locate(
            table.header
        )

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


def _completed(side: TableSide, reading: Reading) -> dict[Naming, Naming]:
    """Each naming with the id and the parent that its codes give. Sets the side's form."""
    namings = with_level_codes({naming for _, naming in side.lines if naming.name or any(naming.levels)})
    named = dict(reading.columns)
    links = code_links(namings.values(), sure="code" in named)
    nested = sum(bool(parent) for _, parent in set(links.values()))
    if are_paths(namings.values()):
        side.form = "level columns" if len(side.places.get("levels", ())) > 1 else "paths"
    elif "parent" in side.places:
        side.form = "parents"
    elif nested and (2 * nested >= len(links) or "code" in named or len(next(iter(links))) > 1):
        side.form = "codes"
    else:
        side.form = "paths"
        advice = "--column code=HEADER builds a tree from codes that look like running numbers"
        if links and side.is_unsure:
            raise MissingColumnsError(
                f"{side.name} has no column named category, and its codes make no tree; name the categories' column "
                f"with --column category=HEADER, and {advice}"
            )
        if any(parent for _, parent in code_links(namings.values(), sure=True).values()):
            reading.notes.append(f"The codes of {side.name} are read as ids alone; {advice}")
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
        splitter = PathSplitter(namings.values(), side.has_lists)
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
        if side.form == "paths" and (mark := splitter.unsure_mark()):
            reading.notes.append(
                f"The categories of {side.name} are read as flat names: / or > parts steps, not {mark}"
            )
    for lang, found in sorted(by_path.items()):
        tree = TableTree({written for _, written in found}, lang, name, reading)
        for homes, (path, external_id) in found:
            if moved := tree.moved.get((path, external_id), path):
                homes.append(RowCategory(moved, external_id, path.rpartition("/")[2]))
        yield from tree.records()
