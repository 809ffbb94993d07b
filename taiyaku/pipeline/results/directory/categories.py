"""The merged directory's categories, named in both languages, for the formats that show a tree."""

from collections import defaultdict
from collections.abc import Iterator

from taiyaku.db import directory
from taiyaku.directories.merging.merged import TOP, MergedCategory
from taiyaku.pipeline.results.directory.merge import Merge


def merged_categories(merge: Merge) -> Iterator[MergedCategory]:
    """In the tree's order."""
    tree, see_also = merge.tree, _see_also(merge)
    place = {node: number for number, node in enumerate(merge.order)} | {TOP: TOP}
    # Of the foreign categories that joined a node, the surest names it.
    foreign_rows = {home.node: row for row, home in sorted(enumerate(tree.homes), key=lambda each: each[1].confidence)}
    foreign_rows |= {node: row for row, node in tree.grafted.items()}
    for node in merge.order:
        if node >= len(merge.native):
            row, glossed = foreign_rows[node], "name"
            other_name = merge.foreign.names[row]
            about = merge.glosser.gloss(row, directory.description(merge.db, int(merge.foreign.ids[row])))[1]
        else:
            glossed = "" if node in foreign_rows else "other_name"
            other_name = merge.native_glosser.gloss(node)[0] if glossed else merge.foreign.names[foreign_rows[node]]
            about = directory.description(merge.db, int(merge.native.ids[node]))
        related = sorted(place[each] for each in see_also.get(node, ()))
        parent = place[tree.parent[node]]
        yield MergedCategory(tree.paths[node], parent, tree.names[node], other_name, glossed, about, related)


def _see_also(merge: Merge) -> dict[int, set[int]]:
    """What a node is a further parent of. A graft also points to where its subcategories went."""
    tree = merge.tree
    nodes = {path: home.node for path, home in zip(merge.foreign.paths, tree.homes, strict=True)}
    nodes |= {path: row for row, path in enumerate(merge.native.paths)}
    pairs = [(nodes.get(path), nodes.get(target)) for path, target in directory.further_parents(merge.db)]
    pairs += zip(map(tree.grafted.get, merge.foreign.parent.tolist()), (home.node for home in tree.homes), strict=True)
    see_also = defaultdict(set)
    for parent, node in pairs:
        if parent is not None and node is not None and parent not in (node, tree.parent[node]):
            see_also[parent].add(node)
    return see_also
