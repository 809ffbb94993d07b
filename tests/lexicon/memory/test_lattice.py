from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from taiyaku.lexicon.memory import bands
from taiyaku.lexicon.memory.in_order import USUAL_SHAPES, USUAL_STEPS
from taiyaku.lexicon.memory.lattice import EN_GAP, IMPOSSIBLE, JA_GAP, MATCH, SHAPES, likely_beads


def paths(ratios, i=0, j=0, last=MATCH):
    """The weight and the beads of every way to the end."""
    rows, columns = ratios.shape[0] - 1, ratios.shape[1] - 1
    if (i, j) == (rows, columns):
        yield 1.0, []
    moves = [(1, 0, JA_GAP, 1, []), (0, 1, EN_GAP, 1, [])]
    moves += [(a, b, MATCH, USUAL_SHAPES[s] * ratios[i, j, s], [(i, j, s)]) for s, (a, b) in enumerate(SHAPES)]
    for a, b, state, weight, bead in moves:
        if i + a <= rows and j + b <= columns:
            for rest, beads in paths(ratios, i + a, j + b, state):
                yield USUAL_STEPS[last, state] * weight * rest, bead + beads


@pytest.mark.parametrize("seed", range(8))
def test_probabilities_agree_with_listing_every_path(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, 5, 2)
    scores = random.normal(0, 3, (rows + 1, columns + 1, len(SHAPES))).astype(np.float32)
    for shape, (a, b) in enumerate(SHAPES):
        scores[max(rows + 1 - a, 0) :, :, shape] = scores[:, max(columns + 1 - b, 0) :, shape] = IMPOSSIBLE
    expected, total = Counter(), 0
    for weight, beads in paths(np.exp(scores.astype(float))):
        total += weight
        expected.update(dict.fromkeys(beads, weight))
    steps = np.log(USUAL_STEPS, out=np.full((3, 3), IMPOSSIBLE), where=USUAL_STEPS > 0)
    found = likely_beads(scores, *bands.whole_band(rows, columns)[:2], steps, np.log(USUAL_SHAPES), 0.01)
    likely = {bead: weight / total for bead, weight in expected.items() if weight / total > 0.01}
    assert {tuple(map(int, row[:3])): row[3] for row in found} == pytest.approx(likely)


def test_the_band_follows_a_text_past_a_long_omission():
    kept = np.r_[0:400, 1400:2000]
    english = sparse.eye_array(2000, format="csr", dtype=np.float32)
    low, high, _, _ = bands.landmark_band(english[kept], english)
    assert (low[:-1] <= kept).all()
    assert (kept < high[:-1]).all()
    assert (high - low).mean() < 40


@pytest.mark.parametrize("seed", range(8))
def test_a_band_is_connected_and_the_same_from_either_side(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(1, 900, 2)
    sides = (sparse.random_array((n, 3000), density=0.001, format="csr", rng=random) for n in (rows, columns))
    low, high, top, bottom = bands.landmark_band(*sides)
    assert (low[0], high[-1]) == (0, columns)
    assert (low[1:] <= high[:-1]).all()
    i, j = np.ogrid[: rows + 1, : columns + 1]
    assert np.array_equal((low[i] <= j) & (j <= high[i]), (top[j] <= i) & (i <= bottom[j]))
