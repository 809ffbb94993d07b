"""Categories that a table gives as paths, or with a column for each level."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from taiyaku.directories.sources.records import join_path, one_line

ARROW = re.compile("[>＞›»]")
_OTHER_STEP = re.compile(r"\\(?!,)|[¥￥](?!\d)|::|→")  # in a table that has no arrows
_UNSURE_STEP = re.compile("[|｜:：／]")  # which may as well be in a name, or between two categories
_BETWEEN_CATEGORIES = re.compile(r"(?<!\\)[,;|\n]")


class Naming(NamedTuple):
    """How a row gives its category."""

    name: str = ""  # or a path, or several
    levels: tuple[str, ...] = ()
    id: str = ""
    parent: str = ""
    codes: tuple[str, ...] = ()


class PathSplitter:
    """One table's way to write paths, as all its cells together show."""

    def __init__(self, namings: Collection[Naming], are_lists: bool) -> None:
        self._are_lists = are_lists
        self._names = {naming.name for naming in namings if naming.name}
        cells = (piece for name in self._names for piece in self._pieces(name)) if are_lists else self._names
        self._tops = {ARROW.split(cell)[0].strip() for cell in cells if ARROW.search(cell)}
        self._step = ARROW if self._tops or not any(map(_OTHER_STEP.search, self._names)) else _OTHER_STEP

    def paths(self, naming: Naming, place: str) -> list[str]:
        if naming.levels:
            steps = [step for level in naming.levels for step in ARROW.split(level) if step.strip()]
            found: Iterable[list[str]] = [steps + [naming.name] * (steps[-1:] != [naming.name])]
        else:
            found = map(self._steps, [naming.name] if naming.id and not self._are_lists else self._several(naming.name))
        return list(dict.fromkeys(filter(None, (join_path(map(one_line, steps), place) for steps in found))))

    def unsure_mark(self) -> str:
        """A mark that most cells have, if no cell is a path by the usual ones."""
        marks = [mark[0] for name in self._names if (mark := _UNSURE_STEP.search(name))]
        flat = all(len(self._steps(name)) == 1 for name in self._names)
        return marks[0] if flat and not self._are_lists and 2 * len(marks) > len(self._names) else ""

    def _pieces(self, cell: str) -> list[str]:
        return [piece.replace("\\,", ",").strip() for piece in _BETWEEN_CATEGORIES.split(cell) if piece.strip()]

    def _several(self, cell: str) -> list[str]:
        """Unless the header says so, a cell is a list only if each piece is plainly a path: names have commas too."""
        pieces = self._pieces(cell)
        are_paths = len(pieces) > 1 and all(map(ARROW.search, pieces))
        from_tops = all(ARROW.split(piece)[0].strip() in self._tops for piece in pieces)
        return pieces if self._are_lists or (are_paths and (from_tops or not re.search("[,;]", cell))) else [cell]

    def _steps(self, path: str) -> list[str]:
        """Beside `>` paths that start with it, TV/Video is one name."""
        steps = self._step.split(path)
        return steps if len(steps) > 1 or path in self._tops or self._step is _OTHER_STEP else path.split("/")
