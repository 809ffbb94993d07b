"""Giving each category one path, where a source has several parents, cycles, or siblings of one name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from graphlib import TopologicalSorter
from itertools import chain
from typing import NamedTuple

from taiyaku import limits
from taiyaku.directories.sources.records import Category, EditorLink, Reading, Record, as_step

# A path follows the deepest parents only this far, which leaves room below for their descendants.
ROOMY_DEPTH = limits.MAX_PATH_STEPS // 2


class Node(NamedTuple):
    name: str
    external_id: str
    parents: Collection[str]  # keys of other nodes


class Layout:
    """A category's path runs through its deepest parent, so that it skips no level. The order of `nodes` has no say."""

    def __init__(self, nodes: Mapping[str, Node], lang: str, place: str, reading: Reading) -> None:
        self._nodes, self._lang, self._reading = nodes, lang, reading
        self._parents = _without_cycles(nodes)
        if cut := sum(len(node.parents) - len(self._parents[key]) for key, node in nodes.items()):
            reading.left_out["parents that would close a cycle"] += cut
        self.paths: dict[str, str] = {}  # by key, parents first
        self._taken: set[str] = set()
        renamed = []
        # Namesakes with one parent may be ready in different rounds, but the rounds depend on the graph alone.
        sorter = TopologicalSorter(self._parents)
        sorter.prepare()
        while ready := sorter.get_ready():
            for key in sorted(ready, key=lambda key: (id_order(nodes[key].external_id), key)):
                plain = self._plain_path(key)
                path = self._apart(plain, nodes[key].external_id)
                if path.count("/") >= limits.MAX_PATH_STEPS or len(path) > limits.MAX_PATH_CHARS:
                    cause = f"its path has over {limits.MAX_PATH_STEPS} steps or {limits.MAX_PATH_CHARS:,} characters"
                    reading.damage(f"{place}, {(nodes[key].external_id or nodes[key].name)[:200]}", cause)
                elif path:
                    self.paths[key] = path
                    self._taken.add(path)
                    renamed += [path] * (path != plain)
                else:
                    reading.left_out["categories below one that was skipped"] += 1
            sorter.done(*ready)
        if renamed:
            reading.notes.append(
                f"Categories that have a sibling's name, and so an id in their path: {len(renamed):,}, "
                f"such as {renamed[0]}"
            )

    def _plain_path(self, key: str) -> str:
        """Empty if all its parents were skipped."""
        step = as_step(self._nodes[key].name)
        if not self._parents[key]:
            return step
        paths = [f"{self.paths[parent]}/{step}" for parent in self._parents[key] if parent in self.paths]
        return paths[0] if len(paths) == 1 else min(paths, key=self._preference, default="")

    def _preference(self, path: str) -> tuple[bool, bool, int, str]:
        unwanted = not self._reading.wanted(self._lang, path)
        return len(path) > limits.MAX_PATH_CHARS, unwanted, abs(path.count("/") - ROOMY_DEPTH), path

    def _apart(self, path: str, external_id: str) -> str:
        if path not in self._taken:
            return path
        ending = re.split("[/#]", external_id.rstrip("/#"))[-1]
        for mark in filter(None, (ending, as_step(external_id))):
            if f"{path} ({mark})" not in self._taken:
                return f"{path} ({mark})"
        return self._apart(f"{path} ({len(self._taken)})", "")

    def category(self, key: str) -> list[Category]:
        """Empty if it was skipped."""
        node = self._nodes[key]
        return [Category(self._lang, self.paths[key], node.external_id, name=node.name)] if key in self.paths else []

    def records(self) -> list[Record]:
        return [*chain(*map(self.category, self.paths)), *self.links()]

    def links(self) -> Iterator[EditorLink]:
        """From each category's other parents to it."""
        for key, path in self.paths.items():
            others = {self.paths[parent] for parent in self._parents[key] if parent in self.paths}
            for other in sorted(others - {path.rpartition("/")[0]}):
                yield EditorLink(self._lang, other, "symbolic", path)


def id_order(external_id: str) -> tuple[bool, int, str]:
    """9 before 10, and no id last."""
    return not external_id, len(external_id), external_id


def _without_cycles(nodes: Mapping[str, Node]) -> dict[str, list[str]]:
    """Each node's parents, less the links that lead back up in a depth-first walk from the tops."""
    children = defaultdict(list)
    keys = sorted(nodes)
    for key in keys:
        for parent in nodes[key].parents:
            children[parent].append(key)
    # What a walk finishes last has nothing above it but its own cycle, so the second walk starts only at such nodes.
    finished = _finishing_order(_finishing_order(keys, children)[::-1], children)
    rank = {key: place for place, key in enumerate(finished)}
    return {key: [parent for parent in nodes[key].parents if rank[parent] > rank[key]] for key in keys}


def _finishing_order(starts: list[str], children: Mapping[str, list[str]]) -> list[str]:
    finished, seen = [], set()
    stack = [("", iter(starts))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(children.get(child, ()))))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[:-1]
