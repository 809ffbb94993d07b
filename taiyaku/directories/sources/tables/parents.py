"""Categories that a table gives by their parents, or by codes that start with their parents' codes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from unicodedata import normalize

from taiyaku.directories.sources.hierarchy import Layout, Node
from taiyaku.directories.sources.records import Category, Reading, Record, one_line
from taiyaku.directories.sources.tables.paths import ARROW, Naming
from taiyaku.files.rows import refuse

_NO_PARENT = {"", "0", "-1", "-", "null", "none", "nan", "n/a", "\\n", "root", "なし"}
_CODE = re.compile(r"[A-Z]?[\d.]*")
DENSE = 2  # numbers that span less than this many times their count may just be running numbers


def are_paths(namings: Collection[Naming]) -> bool:
    """Whether the names are whole paths already, which a parent or a code adds nothing to."""
    below = [naming.name for naming in namings if naming.parent.lower() not in _NO_PARENT] or [e.name for e in namings]
    return any(naming.levels or ARROW.search(naming.name) for naming in namings) or (
        2 * sum("/" in name or "\\" in name for name in below) > len(below)
    )


def with_level_codes(namings: Collection[Naming]) -> dict[Naming, Naming]:
    """Level columns that hold A, 01 and 011 beside a name are codes."""
    if all(naming.name and not naming.codes and all(map(_CODE.fullmatch, naming.levels)) for naming in namings):
        return {naming: naming._replace(levels=(), codes=naming.levels) for naming in namings}
    return {naming: naming for naming in namings}


def _trimmed(codes: tuple[str, ...]) -> tuple[str, ...]:
    """Without the levels that a row fills with zeros because it stands above them."""
    codes = tuple(normalize("NFKC", code) for code in codes)
    while len(codes) > 1 and not codes[-1].strip("0-"):
        codes = codes[:-1]
    return codes


def code_links(namings: Collection[Naming], sure: bool) -> dict[tuple[str, ...], tuple[str, str]]:
    """The id that each row's codes make, and its parent's. Unless `sure`, running numbers have no parents."""
    written = {naming.codes: _trimmed(naming.codes) for naming in namings if any(naming.codes)}
    known = set(written.values())
    if any(len(codes) > 1 for codes in written):
        last_will_do = len({codes[-1] for codes in known}) == len(known)
        ids = {codes: codes[-1] if last_will_do else "-".join(codes) for codes in known}
        above = {codes: [codes[:depth] for depth in range(len(codes) - 1, 0, -1)] for codes in known}
    else:
        ids = {codes: codes[0] for codes in known}
        numbers = [int(code) for (code,) in known if code.isdecimal() and len(code) < 19]
        running = len(numbers) == len(known) > 0 and max(numbers) - min(numbers) < DENSE * len(numbers)
        above = {codes: [] if running and not sure else list(zip(_wider(codes[0]))) for codes in known}
    parents = {codes: next((ids[each] for each in above[codes] if each in ids and each != codes), "") for codes in ids}
    return {codes: (ids[own], parents[own]) for codes, own in written.items()}


def _wider(code: str) -> Iterator[str]:
    """The codes that could stand above one, the nearest first: 011 or 0110 for 0111, and 1.2 for 1.2.10."""
    code = code[:64]
    marks = [mark.start() for mark in re.finditer(r"[.\-_]", code.rstrip("."))]
    decimal = len(marks) == 1 and marks[0] > 2  # as in 596.21, which lies below 596.2
    for end in reversed(marks if marks and not decimal else range(1, len(code))):
        yield from (code[:end], f"{code[:end]}.")
        padded = code[:end] + re.sub(r"\d", "0", code[end:])
        if code[end:].strip("0.-_"):
            yield padded


class ParentTree:
    """One language's categories. A parent is named by its id or, failing that, by its name."""

    def __init__(self, lines: Mapping[Naming, str], lang: str, place: str, reading: Reading) -> None:
        self._lang, self._nodes = lang, dict[str, Node]()
        has_ids = any(naming.id for naming in lines)
        by_name, parents = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        # Without ids, namesakes that are nobody's parent are told apart by their own parents.
        inner = {naming.parent for naming in lines}
        self._keys = {
            naming: f"\0{naming.id}" if naming.id else naming.name + f"\0{naming.parent}" * (naming.name not in inner)
            for naming in lines
        }
        for naming, key in self._keys.items():
            if self._nodes.setdefault(key, Node(one_line(naming.name), naming.id, parents[key])).name != one_line(
                naming.name
            ):
                reading.leave_out("second names of an id", lines[naming])
            by_name[naming.name].add(key)
        for naming, key in self._keys.items():
            found = {f"\0{naming.parent}"} & self._nodes.keys() or by_name.get(naming.parent, set())
            if len(found) == 1:
                parents[key] |= found - {key}
            elif naming.parent.lower() in _NO_PARENT:
                continue
            elif has_ids:
                reading.leave_out("parents that are no single row of their table", lines[naming])
            elif naming.parent.isdecimal():
                refuse(lines[naming], "the parent is an id, but no column has ids: give --column category_id=HEADER")
            else:
                self._nodes.setdefault(naming.parent, Node(one_line(naming.parent), "", ()))
                parents[key].add(naming.parent)
        self._layout = Layout(self._nodes, lang, place, reading)

    def path(self, naming: Naming) -> str | None:
        return self._layout.paths.get(self._keys[naming])

    def records(self) -> Iterator[Record]:
        for key, path in self._layout.paths.items():
            yield Category(self._lang, path, self._nodes[key].external_id, name=self._nodes[key].name)
        yield from self._layout.links()
