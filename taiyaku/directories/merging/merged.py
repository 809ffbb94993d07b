"""One tree for both sides. The native tree stays as it is, and each foreign category joins it or is grafted on."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # it needs NumPy, and every export imports the writers, which import this
    from taiyaku.directories.tree import Tree

TOP = -1
LIKELY = 0.5  # from here on, a link or a placement is followed


class Target(NamedTuple):
    """To a native row that equals or covers a foreign category."""

    target: int
    is_exact: bool
    confidence: float


class Home(NamedTuple):
    """Where a foreign category or listing is in the merged tree."""

    node: int
    cover: int  # the native row that the node is, or is grafted under; TOP for none
    confidence: float


class MergedCategory(NamedTuple):
    path: str
    parent: int  # its place among the categories, which come parents first; TOP for none
    name: str
    other_name: str  # in the other language
    glossed: str  # which of the two is a gloss: "name", "other_name", or "" where two categories were joined
    description: str
    see_also: list[int]  # categories that it is a further parent of


class MergedTree:
    """Its first nodes are the native tree's rows. `translate` gives a foreign row's name in the native language."""

    def __init__(
        self,
        native: "Tree",
        foreign: "Tree",
        links: Mapping[int, Sequence[Target]],
        rejected: Container[tuple[int, int]],
        translate: Callable[[int], str],
    ) -> None:
        self.paths, self.names, self.parent = list(native.paths), list(native.names), native.parent.tolist()
        self.grafted: dict[int, int] = {}  # a node for each foreign row that has one of its own
        self._foreign, self._translate, self._taken = foreign, translate, {path.casefold() for path in native.paths}
        # A graft is spelled as its neighbours are, and one at the top is under their root, such as World/Japanese.
        self._space = (
            "_" if any("_" in path for path in self.paths) and not any(" " in path for path in self.paths) else " "
        )
        roots = Counter(
            path[: path.rfind("/") + 1] for path, up in zip(self.paths, self.parent, strict=True) if up == TOP
        )
        self._root = roots.most_common(1)[0][0]
        self.homes: list[Home] = []
        links = self._with_childrens(links)
        for row, parent in enumerate(foreign.parent.tolist()):
            above = self.homes[parent] if parent != TOP else Home(TOP, TOP, 1)
            is_repeat = parent != TOP and foreign.names[row] == foreign.names[parent] and above.node != above.cover
            self.homes.append(self._home(row, above, is_repeat, links.get(row, ()), rejected))

    def _with_childrens(self, links: Mapping[int, Sequence[Target]]) -> dict[int, list[Target]]:
        """What a category's own links leave open goes to the categories that hold its children's counterparts."""
        families = Counter(self._foreign.parent.tolist())
        widened = defaultdict(list, {row: list(own) for row, own in links.items()})
        for row, own in links.items():
            if (parent := int(self._foreign.parent[row])) != TOP:
                share = max(1 - sum(link.confidence for link in links.get(parent, ())), 0) / families[parent]
                for target, is_exact, confidence in own:
                    widened[parent].append(
                        Target(self.parent[target] if is_exact else target, False, share * confidence)
                    )
        return widened

    def lineage(self, node: int) -> Iterator[int]:
        """The node, its ancestors, and TOP."""
        while node != TOP:
            yield node
            node = self.parent[node]
        yield TOP

    def _held(self, chances: Iterable[tuple[int, float]]) -> dict[int, float]:
        """The sum of the chances in each node's subtree. Of a lineage, the narrowest comes first."""
        held: dict[int, float] = defaultdict(float)
        for target, chance in chances:
            for node in self.lineage(target):
                held[node] += chance
        return held

    def _home(
        self, row: int, above: Home, is_repeat: bool, links: Sequence[Target], rejected: Container[tuple[int, int]]
    ) -> Home:
        best = max(links, key=lambda link: link.confidence * link.is_exact, default=None)
        if best and best.is_exact and best.confidence >= LIKELY:
            return Home(best.target, best.target, best.confidence)
        held = self._held((link.target, link.confidence) for link in links)
        covers = [node for node, chance in held.items() if chance >= LIKELY and (row, node) not in rejected]
        cover = max(covers, key=lambda node: len(self.paths[node]) if node != TOP else -1, default=TOP)
        if cover not in self.lineage(above.cover):
            return Home(self._graft(row, cover), cover, min(held[cover], 1))
        # Nothing narrower is known than its parent's home, so the branch stays together.
        cover = next(node for node in self.lineage(above.cover) if (row, node) not in rejected)
        under = above.node if cover == above.cover else cover
        inside = held[cover] * (cover != TOP) + max(1 - held[TOP], 0) * above.confidence
        return Home(under if is_repeat and under == above.node else self._graft(row, under), cover, min(inside, 1))

    def _graft(self, row: int, under: int) -> int:
        original = self._foreign.names[row]
        gloss = self._translate(row) or original
        start = self.paths[under] + "/" if under != TOP else self._root
        for name in (gloss, f"{gloss} ({original})", f"{gloss} ({original} {row})"):
            path = start + name.replace("/", "／").replace(">", "＞").replace(" ", self._space)
            if path.casefold() not in self._taken:
                break
        self._taken.add(path.casefold())
        self.paths.append(path)
        self.names.append(name)
        self.parent.append(under)
        self.grafted[row] = len(self.paths) - 1
        return self.grafted[row]

    def home_of_listing(self, row: int, places: Mapping[int, float], rejected: Container[int]) -> Home:
        """A listing stays with its category's `row`, unless one of its `places` is likely and says more."""
        home, held = self.homes[row], self._held(places.items())
        best = max(places, key=places.__getitem__, default=TOP)
        says_more = home.node == home.cover or best not in self.lineage(home.cover)
        if places and ((places[best] >= LIKELY and says_more) or places[best] == 1 or home.node in rejected):
            return Home(best, best, places[best])
        if home.node in rejected:
            cover = self.parent[home.node]
            return Home(self.grafted.get(row) or self._graft(row, cover), cover, home.confidence)
        if not places:
            return home
        return home._replace(confidence=min(held[home.cover], 1) if home.cover != TOP else max(1 - held[TOP], 0))
