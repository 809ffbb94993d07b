"""Codes that start with their parents' codes, in one column or in one for each level."""

import re
from collections.abc import Collection, Iterator
from unicodedata import normalize

from taiyaku.directories.sources.tables.namings import Naming

DENSE = 2  # numbers that span less than this many times their count may just be running numbers
_CODE = re.compile(r"[A-Z]?[\d.]*")

Codes = tuple[str, ...]


def drop_decimal_points(namings: Collection[Naming]) -> None:
    """A data frame writes 12 as 12.0 in a column that has gaps. Beside 12.1, that is a code."""
    if not any("." in each.removesuffix(".0") for naming in namings for each in (naming.id, *naming.codes)):
        for naming in namings:
            naming.id, naming.parent = _whole(naming.id), _whole(naming.parent)
            naming.codes = tuple(map(_whole, naming.codes))


def _whole(text: str) -> str:
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def take_codes_as_ids(namings: Collection[Naming]) -> None:
    """For the namings that have no id. Where a table has ids too, it may name its parents by either."""
    # Level columns that hold A, 01 and 011 beside a name are codes.
    if all(each.name and not each.codes and all(map(_CODE.fullmatch, each.levels)) for each in namings):
        for naming in namings:
            naming.levels, naming.codes = (), naming.levels
    coded = [naming for naming in namings if naming.codes]
    for naming in coded:
        naming.codes = _trimmed(naming.codes)
    last_will_do = len({naming.codes[-1] for naming in coded}) == len({naming.codes for naming in coded})
    ids = {}
    for naming in coded:
        code = naming.codes[-1] if last_will_do else "-".join(naming.codes)
        ids[code] = naming.id = naming.id or code
    if {naming.parent for naming in namings}.isdisjoint(ids.values()):
        for naming in namings:
            naming.parent = ids.get(naming.parent, naming.parent)


def take_parents_from_codes(namings: Collection[Naming], is_asked: bool) -> bool:
    """Whether they make a tree. Unless the user asks, a single column does only if it plainly is one."""
    ids = {naming.codes: naming.id for naming in namings if naming.codes}
    by_level = max(map(len, ids), default=0) > 1
    parents = {}
    for codes in ids:
        above = [codes[:depth] for depth in range(len(codes) - 1, 0, -1)] if by_level else zip(_wider(codes[0]))
        if parent := next((ids[each] for each in above if each in ids and each != codes), ""):
            parents[codes] = parent
    for naming in namings:
        naming.parent = parents.get(naming.codes, "")
    return bool(parents) and (is_asked or by_level or (2 * len(parents) >= len(ids) and not _are_running(ids)))


def _trimmed(codes: Codes) -> Codes:
    """Without the levels that a row fills with zeros because it stands above them."""
    codes = tuple(normalize("NFKC", code) for code in codes)
    while len(codes) > 1 and not codes[-1].strip("0-"):
        codes = codes[:-1]
    return codes


def _are_running(codes: Collection[Codes]) -> bool:
    numbers = [int(code) for (code,) in codes if code.isdecimal() and len(code) < 19]
    return len(numbers) == len(codes) and max(numbers) - min(numbers) < DENSE * len(numbers)


def _wider(code: str) -> Iterator[str]:
    """The codes that could stand above one, the nearest first: 011 or 0110 for 0111, and 1.2 for 1.2.10."""
    code = code[:64]
    marks = [mark.start() for mark in re.finditer(r"[.\-_]", code.rstrip("."))]
    decimal = len(marks) == 1 and marks[0] > 2  # as in 596.21, which lies below 596.2
    for end in reversed(marks if marks and not decimal else range(1, len(code))):
        yield from (code[:end], f"{code[:end]}.")
        if code[end:].strip("0.-_"):
            yield code[:end] + re.sub(r"\d", "0", code[end:])
