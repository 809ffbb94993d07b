import numpy as np
import pytest

from taiyaku.directories.alignment import proposals
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.shape import DOWNS, FAR, UPS, Outline, Shape
from taiyaku.directories.tree import build_tree


def ancestry(shape, node):
    return [node, *ancestry(shape, shape.parent[node])] if node >= 0 else []


def slow_route(shape, origin, target):
    above_origin, above_target = ancestry(shape, origin), ancestry(shape, target)
    meeting = next(node for node in above_origin if node in above_target)
    up, down = above_origin.index(meeting), above_target.index(meeting)
    return up * DOWNS + down if up < UPS and down < DOWNS else FAR


@pytest.mark.parametrize("seed", range(4))
def test_routes_agree_with_walking_the_tree(seed, random_shape):
    shape = random_shape(np.random.default_rng(seed), 25)
    targets = np.arange(1, len(shape))
    for origin in range(len(shape)):
        routes = [slow_route(shape, origin, target) for target in targets]
        assert shape.routes(np.full(len(targets), origin), targets).tolist() == routes
        assert shape.route_counts[origin].tolist() == np.bincount(routes, minlength=FAR + 1)[:FAR].tolist()


def test_only_an_only_child_with_its_parents_name_shares_its_node():
    paths = ["A", "A/A", "A/A/A", "A/A/A/x", "B", "B/B", "B/y"]
    rows = [(paths.index(path) + 1, path, path[-1], paths.index(path[:-2]) + 1 if "/" in path else 0) for path in paths]
    outline = Outline.of(build_tree(rows, np.zeros((0, 2), int)))
    assert outline.node_of_row.tolist() == [1, 1, 1, 2, 3, 4, 5]
    assert outline.row_of_node.tolist() == [-1, 2, 3, 4, 5, 6]
    assert outline.shape.parent.tolist() == [-1, 0, 1, 0, 3, 3]


def test_a_state_is_handed_down_to_all_below_it():
    grid = Grid(Shape(np.array([-1, 0, 1, 2])), Shape(np.array([-1, 0, 0])))
    nodes, states = grid.pairs(grid.handed_down(grid.keys(np.array([1, 2]), np.array([1, 2]))))
    assert states[nodes == 3].tolist() == [0, 1, 2]
    assert states[nodes == 1].tolist() == [0, 1]


def test_proposals_are_the_children_grandchildren_and_siblings(random_shape):
    rng = np.random.default_rng(0)
    grid = Grid(random_shape(rng, 12), random_shape(rng, 20))
    for node, state in rng.integers(0, 12, (30, 2)):
        found = set(zip(*grid.pairs(grid.below(grid.keys(np.array([node]), np.array([state])))), strict=True))
        near = [each for each in range(1, 20) if slow_route(grid.en, state, each) in proposals.PROPOSED_ROUTES]
        wanted = {(child, each) for child in np.flatnonzero(grid.ja.parent == node) for each in near}
        assert {pair for pair in found if pair[1] != state} == wanted


def test_two_huge_families_are_left_to_the_search():
    huge, wide = Shape(np.array([-1] + [0] * 20_000)), Shape(np.array([-1] + [0] * 300))
    assert len(Grid(huge, wide).below(np.array([0]))) == 0
    assert len(Grid(wide, wide).below(np.array([0]))) == 300 * 300
