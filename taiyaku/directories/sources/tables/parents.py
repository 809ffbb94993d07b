"""Categories that a table gives by their parents."""

from collections import defaultdict
from collections.abc import Sequence

from taiyaku.directories.sources.hierarchy import Layout, Node
from taiyaku.directories.sources.records import Reading, Record, one_line
from taiyaku.directories.sources.tables.namings import Naming
from taiyaku.files.rows import refuse
from taiyaku.files.tables import Table

_NO_PARENT = {"", "0", "-1", "-", "null", "none", "nan", "n/a", "\\n", "root", "なし"}


def has_parent(naming: Naming) -> bool:
    return naming.parent.lower() not in _NO_PARENT


def place_by_parents(namings: Sequence[Naming], table: Table, reading: Reading) -> list[Record]:
    """A parent is named by its id or, failing that, by its name. In a table with no ids it needs no row."""
    has_ids, inner = any(naming.id for naming in namings), {naming.parent for naming in namings}
    keys = {naming: _key(naming, naming.name in inner) for naming in namings}
    nodes, parents, by_name = dict[str, Node](), defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for naming, key in keys.items():
        name = one_line(naming.name)
        if nodes.setdefault(key, Node(name, naming.id, parents[key])).name != name:
            reading.leave_out("second names of an id", table.place(naming.line))
        by_name[naming.name].add(key)
    for naming, key in keys.items():
        found = {f"\0{naming.parent}"} & nodes.keys() or by_name[naming.parent]
        if len(found) == 1:
            parents[key] |= found - {key}
        elif not has_parent(naming):
            continue
        elif has_ids:
            reading.leave_out("parents that are no single row of their table", table.place(naming.line))
        elif naming.parent.isdecimal():
            cause = "the parent is an id, but no column has ids: give --column category_id=HEADER"
            refuse(table.place(naming.line), cause)
        else:
            nodes[naming.parent] = Node(one_line(naming.parent), "", ())
            parents[key].add(naming.parent)
    layout = Layout(nodes, namings[0].lang, table.name, reading)
    for naming, key in keys.items():
        naming.homes = layout.category(key)
    return layout.records()


def _key(naming: Naming, is_parent: bool) -> str:
    """Without ids, namesakes that are nobody's parent are told apart by their own parents."""
    if naming.id:
        return f"\0{naming.id}"
    return naming.name if is_parent else f"{naming.name}\0{naming.parent}"
