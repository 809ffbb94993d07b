"""A long table of words and counts, as arrays."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taiyaku.files.rows import refuse
from taiyaku.files.tables import job_tables

# A different number in London and in Berlin, which 0,5 is not.
_COMMA_BEFORE_THREE = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_POINT_BEFORE_THREE = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Coded(NamedTuple):
    vocabulary: dict[str, list[str]]  # of each text column, in order of first appearance
    codes: dict[str, np.ndarray]  # int32, into the column's vocabulary
    numbers: dict[str, np.ndarray]  # float64, finite
    lines: np.ndarray  # each row's line number, for messages


def read_coded(
    path: Path | str, text: Sequence[str], numbers: Sequence[str] = (), defaults: Mapping[str, float] | None = None
) -> Coded:
    """No cell may be empty, except in a column of numbers that has one of the `defaults`."""
    defaults, names = defaults or {}, [*text, *numbers]
    required = [name for name in names if name not in defaults]
    seen: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in names}
    codes, lines = {name: array("i") for name in names}, array("q")
    for table in job_tables(path, {name: [name] for name in names}, required):
        columns = [(codes[name], seen[name], table.places.get(name)) for name in names]
        for line, cells in table.rows():
            lines.append(line)
            for own, known, at in columns:
                own.append(known[cells[at[0]] if at else ""])

    def check(name: str, faults: Mapping[str, str]) -> None:
        for value in filter(faults.get, seen[name]):
            refuse(f"{path}, line {lines[codes[name].index(seen[name][value])]}", f"{name} is {faults[value]}")

    for name in required:
        check(name, {"": "empty"})
    amounts = {}
    for name in numbers:
        check(name, _doubts(list(filter(None, seen[name]))))
        amounts[name] = np.array([_number(value) if value else defaults[name] for value in seen[name]], np.float64)
    return Coded(
        {name: list(seen[name]) for name in text},
        {name: np.array(codes[name]) for name in text},
        {name: amounts[name][np.array(codes[name])] for name in numbers},
        np.array(lines),
    )


def _doubts(values: list[str]) -> dict[str, str]:
    """What is wrong with each of a column's distinct values that is no sure number."""
    dotted = [value for value in values if "." in value]
    # Among whole numbers, 1.200 is more likely a count from Berlin.
    if 0 < len(dotted) < len(values) and all(map(_POINT_BEFORE_THREE.fullmatch, dotted)):
        return {dotted[0]: f"{dotted[0]!r}: write {dotted[0].replace('.', '')} or {dotted[0]}0"}
    wrong = [value for value in values if not np.isfinite(_number(value))]
    return {value: f"{value[:40]!r}, not a plain number such as 1234.5" for value in wrong}


def _number(text: str) -> float:
    """NaN for anything doubtful."""
    if not _COMMA_BEFORE_THREE.fullmatch(text):
        with suppress(ValueError):
            return float(unicodedata.normalize("NFKC", text).replace(",", "."))
    return float("nan")
