"""Categories that a table gives as paths, or with a column for each level."""

import re
from collections.abc import Collection, Iterable, Sequence

from taiyaku.directories.sources.hierarchy import Layout
from taiyaku.directories.sources.records import Category, Reading, Record, join_path, one_line
from taiyaku.directories.sources.tables.identity import identify
from taiyaku.directories.sources.tables.namings import Naming
from taiyaku.files.tables import Table

ARROW = re.compile("[>＞›»]")
_OTHER_STEP = re.compile(r"\\(?!,)|[¥￥](?!\d)|::|→")  # in a table that has no arrows
_SLASH = re.compile("/")
_LIST_MARKS = ",;|\n"
_MAYBE_LIST = re.compile("[>/][^>/,;]*[,;][^>/]*[>/]")


def place_by_paths(namings: Sequence[Naming], table: Table, reading: Reading) -> list[Record]:
    """Paths stay as they are written, unless their ids join or part them."""
    steps = _of_levels(namings) if any(each.levels for each in namings) else _of_cells(namings, table, reading.notes)
    for naming, found in steps.items():
        paths = dict.fromkeys(join_path(map(one_line, each), table.place(naming.line)) for each in found)
        naming.homes = [Category(naming.lang, path, naming.id, "", path.rpartition("/")[2]) for path in paths if path]
    homes = [home for naming in namings for home in naming.homes]
    nodes, keys = identify({(home.path, home.external_id) for home in homes})
    if not nodes:
        return [home for home in homes if home.external_id]
    layout = Layout(nodes, namings[0].lang, table.name, reading)
    for naming in namings:
        naming.homes = [new for old in naming.homes for new in layout.category(keys[old.path, old.external_id])]
    return layout.records()


def _of_levels(namings: Collection[Naming]) -> dict[Naming, list[list[str]]]:
    """The steps of each naming's paths. Where category1 and category2 hold whole paths, they are two places."""
    split = {naming: [ARROW.split(level) for level in naming.levels] for naming in namings}
    if any(sum(len(level) > 1 for level in levels) > 1 for levels in split.values()):
        return split
    for naming, levels in split.items():
        steps = [step.strip() for level in levels for step in level if step.strip()]
        split[naming] = [steps if steps[-1:] == [naming.name] else [*steps, naming.name]]
    return split


def _of_cells(namings: Collection[Naming], table: Table, notes: list[str]) -> dict[Naming, list[list[str]]]:
    """The steps of each naming's paths. Beside `>` paths that start with it, TV/Video is one name."""
    marks = _list_marks(namings, table, notes)
    pieces = {naming: _pieces(naming.name, marks) for naming in namings}
    paths = {path for found in pieces.values() for path in found}
    tops = _tops(paths)
    usual = _OTHER_STEP if not tops and any(map(_OTHER_STEP.search, paths)) else _SLASH
    steps = {path: (ARROW if _top(path) in tops else usual).split(path) for path in paths}
    return {naming: [steps[path] for path in found] for naming, found in pieces.items()}


def _list_marks(namings: Collection[Naming], table: Table, notes: list[str]) -> str:
    """Those that part several paths in a cell. A row with a category id has one path."""
    if "categories" in table.places:
        return _LIST_MARKS
    cells = set() if any(naming.id for naming in namings) else {naming.name for naming in namings}
    tops = _tops(cells)
    marks = "".join(mark for mark in _LIST_MARKS if any(_is_list(cell, mark, tops) for cell in cells if mark in cell))
    if not marks and (cell := min(filter(_MAYBE_LIST.search, cells), default="")):
        advice = f"if {cell[:80]!r} is several, give --column categories=HEADER"
        notes.append(f"The categories of {table.name} are read as one to a cell; {advice}")
    return marks


def _is_list(cell: str, mark: str, tops: Collection[str]) -> bool:
    """Names have commas too, so each piece must start at a known top, or have arrows between bars."""
    pieces = _pieces(cell, mark)
    is_between_paths = mark in "|\n" and all(map(ARROW.search, pieces))
    return any(map(ARROW.search, pieces[1:])) and (is_between_paths or all(_top(each) in tops for each in pieces))


def _pieces(cell: str, marks: str) -> list[str]:
    """A comma in a name is written \\, in a list."""
    pieces = re.split(rf"(?<!\\)[{marks}]", cell) if marks else [cell]
    return [piece.replace("\\,", ",").strip() for piece in pieces if piece.strip()]


def _top(path: str) -> str:
    return ARROW.split(path, maxsplit=1)[0].strip()


def _tops(paths: Iterable[str]) -> set[str]:
    return set(map(_top, filter(ARROW.search, paths)))
