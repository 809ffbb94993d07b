"""Categories that a table gives as paths, or with a column for each level."""

import re
from collections.abc import Collection
from typing import NamedTuple

from taiyaku.directories.sources.records import join_path, one_line

ARROW = re.compile("[>＞›»]")
_OTHER_STEP = re.compile(r"\\(?!,)|[¥￥](?!\d)|::|→")  # in a table that has no arrows
_UNSURE_STEP = re.compile("[|｜:：／]")  # which may as well be in a name, or between two categories
_MAYBE_LIST = re.compile(">[^>,]*,[^>]*>")
_LIST_MARKS = (",", ";", "|", "\n")


class Naming(NamedTuple):
    """How a row gives its category."""

    name: str = ""  # or a path, or several
    levels: tuple[str, ...] = ()
    id: str = ""
    parent: str = ""
    codes: tuple[str, ...] = ()


def _pieces(cell: str, marks: str) -> list[str]:
    """A comma in a name is written \\, in a list."""
    pieces = re.split(rf"(?<!\\)[{marks}]", cell) if marks else [cell]
    return [piece.replace("\\,", ",").strip() for piece in pieces if piece.strip()]


def _top(path: str) -> str:
    return ARROW.split(path)[0].strip()


def _list_marks(cells: Collection[str]) -> str:
    """The marks that plainly part several paths in some cell. Names have commas too, so a top must follow one."""
    tops = {_top(cell) for cell in cells if ARROW.search(cell)}

    def is_list(cell: str, mark: str) -> bool:
        first, *others = _pieces(cell, mark) or [""]
        if mark in "|\n" and others and all(map(ARROW.search, [first, *others])):
            return True
        return any(map(ARROW.search, others)) and all(_top(piece) in tops for piece in [first, *others])

    return "".join(mark for mark in _LIST_MARKS if any(is_list(cell, mark) for cell in cells if mark in cell))


class PathSplitter:
    """One table's way to write paths, as all its cells together show."""

    def __init__(self, namings: Collection[Naming], are_lists: bool) -> None:
        cells = {naming.name for naming in namings if naming.name and not naming.levels}
        self._has_ids = any(naming.id for naming in namings)  # and then each cell is one category
        self._marks = "".join(_LIST_MARKS) if are_lists else "" if self._has_ids else _list_marks(cells)
        self._paths = {piece for cell in cells for piece in _pieces(cell, self._marks)}
        self._tops = {_top(path) for path in self._paths if ARROW.search(path)}
        self._step = ARROW if self._tops or not any(map(_OTHER_STEP.search, self._paths)) else _OTHER_STEP
        # category1 and category2 may be two places for one listing.
        self._are_alternatives = any(sum(map(bool, map(ARROW.search, each.levels))) > 1 for each in namings)

    def paths(self, naming: Naming, place: str) -> list[str]:
        found = [ARROW.split(level) for level in naming.levels] or map(self._steps, _pieces(naming.name, self._marks))
        if naming.levels and not self._are_alternatives:
            steps = [step.strip() for level in found for step in level if step.strip()]
            found = [steps + [naming.name] * (steps[-1:] != [naming.name])]
        return list(dict.fromkeys(filter(None, (join_path(map(one_line, steps), place) for steps in found))))

    def doubt(self) -> str:
        """What the user should know if the cells may have been meant otherwise."""
        marks = [mark[0] for path in self._paths if (mark := _UNSURE_STEP.search(path))]
        if 2 * len(marks) > len(self._paths) and all(len(self._steps(path)) == 1 for path in self._paths):
            return f"are read as flat names: / or > parts steps, not {marks[0]}"
        if not (self._marks or self._has_ids) and (cell := min(filter(_MAYBE_LIST.search, self._paths), default="")):
            return f"are read as one to a cell; if {cell[:80]!r} is several, give --column categories=HEADER"
        return ""

    def _steps(self, path: str) -> list[str]:
        """Beside `>` paths that start with it, TV/Video is one name."""
        steps = self._step.split(path)
        return steps if len(steps) > 1 or path in self._tops or self._step is _OTHER_STEP else path.split("/")
