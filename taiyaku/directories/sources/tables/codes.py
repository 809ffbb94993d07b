"""Codes that start with their parents' codes, in one column or in one for each level."""

import re
from collections.abc import Collection, Iterator
from unicodedata import normalize

from taiyaku.directories.sources.tables.namings import Naming

DENSE = 2  # numbers that span less than this many times their count may just be running numbers
_CODE = re.compile(r"[A-Z]?[\d.]*")

Codes = tuple[str, ...]


def take_codes_as_ids(namings: Collection[Naming]) -> None:
    """For the namings that have no id. Where a table has ids too, it may name its parents by either."""
    # Level columns that hold A, 01 and 011 beside a name are codes.
    if all(each.name and not each.codes and all(map(_CODE.fullmatch, each.levels)) for each in namings):
        for naming in namings:
            naming.levels, naming.codes = (), naming.levels
    coded = {naming: _trimmed(naming.codes) for naming in namings if naming.codes}
    last_will_do = len({codes[-1] for codes in coded.values()}) == len(set(coded.values()))
    ids = {}
    for naming, codes in coded.items():
        code = codes[-1] if last_will_do else "-".join(codes)
        ids[code] = naming.id = naming.id or code
    if {naming.parent for naming in namings}.isdisjoint(ids.values()):
        for naming in namings:
            naming.parent = ids.get(naming.parent, naming.parent)


def take_parents_from_codes(namings: Collection[Naming], is_asked: bool) -> bool:
    """Whether any has one. Unless the user asks, a single column makes a tree only if it plainly is one."""
    coded = {naming: _trimmed(naming.codes) for naming in namings if naming.codes}
    ids = {codes: naming.id for naming, codes in coded.items()}
    by_level = any(len(naming.codes) > 1 for naming in coded)
    parents = {}
    for naming, codes in coded.items():
        above = [codes[:depth] for depth in range(len(codes) - 1, 0, -1)] if by_level else zip(_wider(codes[0]))
        if parent := next((ids[each] for each in above if each in ids and each != codes), ""):
            parents[naming] = parent
    if not (is_asked or by_level) and (2 * len(parents) < len(coded) or _are_running(ids)):
        return False
    for naming, parent in parents.items():
        naming.parent = parent
    return bool(parents)


def _trimmed(codes: Codes) -> Codes:
    """Without the levels that a row fills with zeros because it stands above them."""
    codes = tuple(normalize("NFKC", code) for code in codes)
    while len(codes) > 1 and not codes[-1].strip("0-"):
        codes = codes[:-1]
    return codes


def _are_running(codes: Collection[Codes]) -> bool:
    numbers = [int(code) for (code,) in codes if code.isdecimal() and len(code) < 19]
    return len(numbers) == len(codes) > 0 and max(numbers) - min(numbers) < DENSE * len(numbers)


def _wider(code: str) -> Iterator[str]:
    """The codes that could stand above one, the nearest first: 011 or 0110 for 0111, and 1.2 for 1.2.10."""
    code = code[:64]
    marks = [mark.start() for mark in re.finditer(r"[.\-_]", code.rstrip("."))]
    decimal = len(marks) == 1 and marks[0] > 2  # as in 596.21, which lies below 596.2
    for end in reversed(marks if marks and not decimal else range(1, len(code))):
        yield from (code[:end], f"{code[:end]}.")
        if code[end:].strip("0.-_"):
            yield code[:end] + re.sub(r"\d", "0", code[end:])
