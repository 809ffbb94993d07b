"""Which of a table's paths are one category, and which path stands for several, as its ids show."""

from collections import defaultdict
from collections.abc import Collection

from taiyaku.directories.sources.hierarchy import Node, id_order
from taiyaku.spelling import normalise

# Of the ids that stand at several paths, this share must keep one name. Otherwise the table reuses its ids, and two
# categories named Other with the id 9 are a coincidence.
STEADY_SHARE = 0.8

Written = tuple[str, str]  # a path, and its category id or ""


def identify(written: Collection[Written]) -> tuple[dict[str, Node], dict[Written, str]]:
    """The nodes, and the key of each path and id. There are none if every path is a category of its own.

    One id at several paths is one node, and two ids at one path are two. A step with no id is its parent's child of
    that name, which another of the parent's paths may give an id.
    """
    shared, with_ids = _shared_ids(written), [path for path, own_id in written if own_id]
    if not shared and len(set(with_ids)) == len(with_ids):
        return {}, {}
    ordered = sorted(written, key=lambda each: (id_order(each[1]), each[0]))
    nodes, keys, parents = dict[str, Node](), dict[Written, str](), defaultdict[str, set[str]](set)
    for path, own_id in ordered[: len(with_ids)]:
        key = keys[path, own_id] = f"\0{own_id}" if own_id in shared else f"{path}\0{own_id}"
        keys.setdefault((path, ""), key)
        nodes.setdefault(key, Node(path.rpartition("/")[2], own_id, parents[key]))
    children = {}
    for (path, _), key in reversed(keys.items()):
        above, _, name = path.rpartition("/")
        children[keys.get((above, ""), above), name] = key

    def attach(path: str, own_id: str) -> str:
        above, _, name = path.rpartition("/")
        parent = above and (keys.get((above, "")) or attach(above, ""))
        key = keys.setdefault((path, own_id), children.get((parent, name), f"{parent}/{name}".lstrip("/")))
        nodes.setdefault(key, Node(name, "", parents[key]))
        parents[key].update(filter(None, [parent]))
        return key

    for path, own_id in ordered:
        attach(path, own_id)
    return nodes, keys


def _shared_ids(written: Collection[Written]) -> set[str]:
    """The ids that stand for one category at several paths."""
    names = defaultdict(list)
    for path, own_id in written:
        names[own_id].append(path.rpartition("/")[2])
    repeated = [own_id for own_id, found in names.items() if own_id and len(found) > 1]
    steady = {each for each in repeated if len({normalise(name).casefold() for name in names[each]}) == 1}
    return steady if len(steady) >= STEADY_SHARE * len(repeated) else set()
