"""In which form a table gives its tree."""

import re
from collections.abc import Collection, Sequence

from taiyaku import limits
from taiyaku.directories.sources.records import Reading, Record
from taiyaku.directories.sources.tables.codes import drop_decimal_points, take_codes_as_ids, take_parents_from_codes
from taiyaku.directories.sources.tables.columns import NAME_ROLES, name_header
from taiyaku.directories.sources.tables.namings import Naming
from taiyaku.directories.sources.tables.parents import has_parent, place_by_parents
from taiyaku.directories.sources.tables.paths import ARROW, place_by_paths
from taiyaku.files.columns import word_key
from taiyaku.files.tables import MissingColumnsError, Table

_IDS = re.compile(r"[\d, /]+")
_FLAT_ADVICE = "/ or > would part steps, and --column code=HEADER or parent=HEADER would make a tree"


def lay_out(namings: Sequence[Naming], table: Table, reading: Reading) -> tuple[str, list[Record]]:
    """Gives one language's namings their homes. Returns the form, and the records that must come before the rows'."""
    _check_for_ids(namings, table)
    drop_decimal_points(namings)
    take_codes_as_ids(namings)
    if any(naming.levels for naming in namings):
        form = "level columns" if len(table.places["levels"]) > 1 else "paths"
        return f"a tree of {form}", place_by_paths(namings, table, reading)
    if _are_paths(namings):
        return "a tree of paths", place_by_paths(namings, table, reading)
    if "parent" in table.places:
        return "a tree of parents", place_by_parents(namings, table, reading)
    if take_parents_from_codes(namings, is_asked="code" in dict(reading.columns)):
        return "a tree of codes", place_by_parents(namings, table, reading)
    if any(naming.depth for naming in namings):
        _follow_outline(namings)
        return "a tree of depths", place_by_paths(namings, table, reading)
    # Beside a code that makes no tree, `name` may as well be a product's.
    if "own_name" in table.places:
        raise MissingColumnsError(
            f"{table.name} has no column of categories, and its codes make no tree by themselves: "
            "give --column category=HEADER, or --column code=HEADER"
        )
    records = place_by_paths(namings, table, reading)
    if any("/" in home.path for naming in namings for home in naming.homes):
        return "a tree of paths", records
    if len(namings) > 1:
        reading.notes.append(f"The categories of {table.name} are read as flat names; {_FLAT_ADVICE}")
    return "a flat list of categories", records


def _check_for_ids(namings: Collection[Naming], table: Table) -> None:
    """A shop's column of categories may hold just their ids."""
    header = name_header(table.header, table.places)
    is_sure = word_key(header) == "category" or dict(table.columns.named).keys() & set(NAME_ROLES)
    if not is_sure and all(_IDS.fullmatch(naming.name) for naming in namings):
        raise MissingColumnsError(
            f"{table.name} has no column of categories ({header} holds ids): give --column category=HEADER"
        )


def _are_paths(namings: Collection[Naming]) -> bool:
    """Whether the names are whole paths already, which a parent, a code or a depth adds nothing to."""
    below = list(filter(has_parent, namings)) or namings
    with_steps = sum("/" in naming.name or "\\" in naming.name for naming in below)
    return 2 * with_steps > len(below) or any(ARROW.search(naming.name) for naming in namings)


def _follow_outline(namings: Sequence[Naming]) -> None:
    """A row lies below the last one of less depth."""
    above: dict[int, str] = {}
    for naming in namings:
        while above and next(reversed(above)) >= (naming.depth or 0):
            above.popitem()
        above[naming.depth or 0] = naming.name
        naming.levels = tuple(above.values())[: limits.MAX_PATH_STEPS + 1]
