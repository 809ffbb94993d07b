import random

import numpy as np
import pytest

from taiyaku.directories.merging.merged import TOP, MergedTree, Target
from taiyaku.directories.tree import build_tree

NATIVE = ["Games", "Games/Board_Games", "Games/Board_Games/Chess", "Games/Board_Games/Go", "Games/Cards"]
GAMES, BOARD, CHESS, GO, CARDS = range(5)


def tree(paths):
    rows = [
        (n, path, path.rpartition("/")[2], paths.index(path.rpartition("/")[0]) + 1 if "/" in path else 0)
        for n, path in enumerate(paths, 1)
    ]
    return build_tree(rows, np.zeros((0, 2), np.int64))


def merge(links, rejected=(), native=NATIVE):
    """`links` by foreign path. A foreign name is translated into itself."""
    foreign = tree(list(links))
    merged = MergedTree(tree(native), foreign, dict(enumerate(links.values())), rejected, foreign.names.__getitem__)
    return merged, [merged.paths[home.node] for home in merged.homes]


def test_a_branch_stays_together_under_its_cover():
    links = {
        "a": [Target(GAMES, True, 0.9)],
        "a/big shogi": [Target(BOARD, False, 0.8)],
        "a/big shogi/x": [],
        "a/big shogi/y": [Target(GO, True, 0.6)],
    }
    graft = "Games/Board_Games/big_shogi"
    assert merge(links)[1] == ["Games", graft, f"{graft}/x", NATIVE[GO]]


def test_doubt_between_siblings_is_covered_by_their_parent():
    merged, paths = merge({"a": [Target(CHESS, True, 0.4), Target(GO, True, 0.3)]})
    assert paths == ["Games/Board_Games/a"]
    assert merged.homes[0].confidence == pytest.approx(0.7)


def test_a_parent_with_no_link_goes_above_its_childrens_counterparts():
    links = {"a": [], "a/b": [Target(CHESS, True, 0.9)], "a/c": [Target(GO, True, 0.9)]}
    assert merge(links)[1][0] == "Games/Board_Games/a"


def test_a_rejected_cover_is_not_used():
    assert merge({"a": [Target(BOARD, True, 1)], "a/b": []}, {(1, BOARD)})[1][1] == "Games/b"


def test_a_graft_never_takes_a_path_that_is_there():
    assert merge({"games": []})[1] == ["games_(games)"]


def test_a_listing_leaves_its_category_only_for_a_likely_place_that_says_more():
    merged, _ = merge({"a": [Target(BOARD, False, 0.9)]})
    graft = merged.homes[0].node
    wishes = [{CHESS: 0.6}, {CHESS: 0.4, GO: 0.3}, {BOARD: 0.9}, {}]
    assert [merged.home_of_listing(0, places, ()).node for places in wishes] == [CHESS, graft, graft, graft]


def test_a_listing_is_kept_out_of_a_rejected_place():
    merged, _ = merge({"a": [Target(CHESS, True, 0.9)]})
    assert merged.home_of_listing(0, {GO: 0.02}, {CHESS}).node == GO
    assert merged.paths[merged.home_of_listing(0, {}, {CHESS}).node] == "Games/Board_Games/a"


@pytest.mark.parametrize("seed", range(20))
def test_any_links_give_a_tree_with_a_home_for_every_category(seed):
    rng, paths = random.Random(seed), {"a"}
    for _ in range(30):
        paths.add(f"{rng.choice(['', *sorted(paths)])}/{rng.choice(['Go', 'go', 'Games', 'x'])}".strip("/"))
    links = {
        path: [Target(rng.randrange(5), rng.random() < 0.5, rng.random() / count) for _ in range(count)]
        for path in sorted(paths)
        for count in [rng.randrange(3)]
    }
    merged, homes = merge(links, {(rng.randrange(len(paths)), rng.randrange(5)) for _ in range(9)})
    assert len(homes) == len(paths) and merged.paths[:5] == NATIVE
    assert len(set(merged.paths)) == len(merged.paths)
    for path, parent in zip(merged.paths, merged.parent, strict=True):
        assert path.rpartition("/")[0] == ("" if parent == TOP else merged.paths[parent])
    assert all(home.node != TOP and 0 <= home.confidence <= 1 for home in merged.homes)
