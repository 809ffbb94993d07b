"""Which of a table's paths are one category, and which path stands for several, as its ids show."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from taiyaku.directories.sources.hierarchy import Layout, Node, id_order
from taiyaku.directories.sources.records import Category, Reading, Record
from taiyaku.spelling import normalise

Written = tuple[str, str]  # a row's path, and its category id or ""
# Of the ids that stand at several paths, this share must keep one name. Otherwise the table reuses its ids, and two
# categories named Other with the id 9 are a coincidence.
STEADY_SHARE = 0.8


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _shared_ids(written: Collection[Written]) -> set[str]:
    """The ids that stand for one category at several paths."""
    paths = defaultdict(list)
    for path, external_id in written:
        if external_id:
            paths[external_id].append(path)
    repeated = [external_id for external_id, found in paths.items() if len(found) > 1]
    steady = {each for each in repeated if len({normalise(_name(path)).casefold() for path in paths[each]}) == 1}
    return steady if len(steady) >= STEADY_SHARE * len(repeated) else set()


class TableTree:
    """One language's categories. `moved` has the stored path of each row's category, unless all stay as written."""

    def __init__(self, written: Collection[Written], lang: str, place: str, reading: Reading) -> None:
        self._lang, self._shared = lang, _shared_ids(written)
        self._ids: dict[str, list[str]] = defaultdict(list)
        for path, external_id in sorted(written, key=lambda each: id_order(each[1])):
            if external_id:
                self._ids[path].append(external_id)
        self.moved: dict[Written, str | None] = {}
        self._layout: Layout | None = None
        if self._shared or any(len(ids) > 1 for ids in self._ids.values()):
            self._nodes, keys = self._identify({path for path, _ in written})
            self._layout = Layout(self._nodes, lang, place, reading)
            self.moved = {each: self._layout.paths.get(keys[each]) for each in written}

    def _identify(self, paths: set[str]) -> tuple[dict[str, Node], dict[Written, str]]:
        """A step with no id is its parent's child of that name, which another of the parent's paths may give an id."""
        for path in list(paths):
            while (path := path.rpartition("/")[0]) and path not in paths:
                paths.add(path)
        children: dict[tuple[str, str], str] = {}
        ordered = sorted(paths, key=lambda path: (path.count("/"), path))
        while True:
            known = len(children)
            nodes: dict[str, Node] = {}
            parents: dict[str, set[str]] = defaultdict(set)
            keys = {("", ""): ""}
            for path in ordered:
                above, _, name = path.rpartition("/")
                parent = keys[above, ""]
                for external_id in self._ids.get(path, ()):
                    key = f"\0{external_id}" if external_id in self._shared else f"{parent}/{name}\0{external_id}"
                    keys[path, external_id] = key
                    keys.setdefault((path, ""), key)
                    children.setdefault((parent, name), key)
                    nodes.setdefault(key, Node(name, external_id, parents[key]))
                    parents[key].update(filter(None, [parent]))
                if (path, "") not in keys:
                    key = keys[path, ""] = children.get((parent, name), f"{parent}/{name}")
                    if (parent, name) not in children:
                        nodes[key] = Node(name, "", [parent] if parent else [])
            if len(children) == known:
                return nodes, keys

    def records(self) -> Iterator[Record]:
        """The categories that are not as written, to come before the rows."""
        if self._layout:
            for key, path in self._layout.paths.items():
                yield Category(self._lang, path, self._nodes[key].external_id, name=self._nodes[key].name)
            yield from self._layout.links()
