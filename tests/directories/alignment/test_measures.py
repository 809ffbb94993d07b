import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

from taiyaku.directories.alignment import space
from taiyaku.directories.alignment.anchors import Anchor, Places, same_sites
from taiyaku.directories.alignment.beliefs import Shape
from taiyaku.directories.alignment.documents import CANDIDATES, compete, match_probability
from taiyaku.directories.alignment.links import Link
from taiyaku.directories.alignment.meanings import EncodedNearness
from taiyaku.directories.alignment.profiles import Contingency, Nearness, subtree_sums
from taiyaku.directories.alignment.scoring import answers, figures
from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.lexicon.sound.titles import loanword_sounds, title_sounds
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.numeric.vectors import cells, distinct, look_up, paired_dots, ranks, row_range, strongest


def random_rows(seed, rows=30, columns=20):
    rng = np.random.default_rng(seed)
    return (rng.integers(1, 5, (rows, columns)) * (rng.random((rows, columns)) < 0.4)).astype(np.float32)


@pytest.mark.parametrize("seed", range(3))
def test_sparse_helpers_agree_with_dense_arithmetic(seed):
    dense, other = random_rows(seed), random_rows(seed + 10)
    matrix = sparse.csr_array(dense)
    rows, columns = np.random.default_rng(seed).integers(0, 20, (2, 100))
    assert paired_dots(matrix, sparse.csr_array(other), rows, columns) == pytest.approx(
        (dense @ other.T)[rows, columns]
    )
    assert (np.sort(strongest(matrix, 3).toarray())[:, -4:] == np.sort(dense)[:, -4:] * [0, 1, 1, 1]).all()
    assert (row_range(matrix, 5, 12).toarray() == dense[5:12]).all()
    assert (cells(matrix, rows, columns) == dense[rows, columns]).all()
    assert distinct(rows, columns).tolist() == sorted({*rows, *columns})
    assert look_up(np.array([2, 5]), np.array([0.5, 7]), np.array([5, 3, 9, 2])).tolist() == [7, 0, 0, 0.5]
    assert ranks(np.array([1, 0, 1, 1]), np.array([0.2, 0.1, 0.9, 0.2])).tolist() == [1, 0, 0, 2]


def test_embedding_does_not_depend_on_the_blocks(monkeypatch):
    views = [space.View(sparse.csr_array(random_rows(n)), sparse.csr_array(random_rows(n + 1, 41))) for n in (0, 2)]
    whole = space.embed(*views)
    monkeypatch.setattr(space, "ROWS_PER_BLOCK", 7)
    assert space.embed(*views).en.toarray() == pytest.approx(whole.en.toarray())
    assert whole.en.power(2).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_subtree_sums():
    own = random_rows(0, 5)
    sums = subtree_sums(Shape(np.array([-1, 0, 1, 0, 2])), sparse.csr_array(own), 100).toarray()
    assert (sums == [own[0] * 0, own[1] + own[2] + own[4], own[2] + own[4], own[3], own[4]]).all()


def test_contingency_is_the_root_of_chi_squared():
    counts = random_rows(0, 6, 5).astype(float) * 1000
    row, column, cell = counts[2].sum(), counts[:, 3].sum(), counts[2, 3]
    table = [[cell, row - cell], [column - cell, counts.sum() - row - column + cell]]
    phi = np.sqrt(chi2_contingency(table, correction=False).statistic / counts.sum())
    found = Contingency(sparse.csr_array(counts)).measure(np.array([2]), np.array([3]))
    assert abs(found[0]) == pytest.approx(phi * np.log1p(min(row, column)), rel=0.01)


def test_dense_and_sparse_nearness_agree():
    rng = np.random.default_rng(0)
    half = rng.normal(size=(2, 20, 6)).astype(np.float32)
    vectors = np.concatenate([half, -half], axis=1)  # centred already
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    nodes = np.arange(40)
    ja, en = np.divmod(np.arange(1600), 40)
    expected = Nearness(space.View(*map(sparse.csr_array, vectors)), 10**6).measure(ja, en)[0]
    assert EncodedNearness([40, 40], [nodes, nodes], vectors).measure(ja, en)[0] == pytest.approx(expected, abs=1e-3)


def test_weights_recover_a_known_likelihood_ratio():
    rng = np.random.default_rng(0)
    links, others = (
        np.column_stack([rng.normal(mean, 1, n), np.ones(n), np.zeros(n)]) for mean, n in [(2, 3000), (0, 70_000)]
    )
    fitted = fit_weights(
        links, np.ones(len(links)), np.zeros(len(links)), others, np.ones(len(others)), np.array([1.0, -1, 5])
    )
    assert fitted == pytest.approx([2, -2, 5], abs=0.15)


def test_competition_is_exact_without_cycles():
    # The matchings weigh: none 1, a 4, b 2, c 3, a and c 12.
    found = compete(np.array([0, 1, 1]), np.array([0, 0, 1]), np.array([4.0, 2, 3]))
    assert found == pytest.approx(np.array([16, 2, 15]) / 22)


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_document_confidence_is_calibrated(share):
    rng, count = np.random.default_rng(0), 3000
    neighbours = rng.uniform(0.1, 0.2, (count, 1)) + rng.exponential(0.04, (count, 2 * CANDIDATES))
    true = np.zeros(neighbours.shape, bool)
    true[:, 0] = rng.random(count) < share
    similarity = np.where(true, rng.normal(0.55, 0.1, true.shape), neighbours)
    kept = np.argsort(np.argsort(-similarity)) < CANDIDATES
    ja, nothing = np.nonzero(kept)[0], np.zeros(kept.sum(), bool)
    found = match_probability(ja, np.arange(len(ja)), similarity[kept], nothing * 1.0, nothing)
    assert found.sum() / count == pytest.approx(share, abs=0.06)
    assert (~true[kept] & (found >= 0.9)).sum() <= 0.03 * (found >= 0.9).sum() + 3


def test_a_hub_does_not_win_every_document():
    ja, en = np.repeat(np.arange(40), 2), np.column_stack([np.zeros(40, int), np.arange(1, 41)]).ravel()
    found = match_probability(ja, en, np.tile([0.55, 0.5], 40), np.zeros(80), np.zeros(80, bool))
    assert found[en == 0].sum() <= 1
    assert (found[en > 0] > found[en == 0]).all()


def test_titles_sound_alike_across_scripts():
    ja = title_sounds(analyse("ja", [("丹後", ""), ("倶縁果", "倶縁果(ぐえんか)は果実。"), ("", "")]))
    en = title_sounds(analyse("en", [("Tangō", ""), ("Guen-ka", "")]))
    assert (ja @ en.T).toarray().tolist() == [[3, 0], [0, 4], [0, 0]]
    ja = loanword_sounds(analyse("ja", [("ランプシェード", ""), ("電灯", "")]), 2)
    en = loanword_sounds(analyse("en", [("Lamp Shades", ""), ("Bulbs", "")]), 2)
    assert ((ja @ en.T).toarray() > 3).tolist() == [[True, False], [False, False]]


def test_one_site_under_two_spellings():
    ja = ["http://WWW.Example.org/a/", "https://example.org/A", "https://portal.example/"]
    en = ["https://other.example/", "https://example.org/a", *["https://portal.example/"] * 30]
    assert [side.tolist() for side in same_sites(ja, en)] == [[0], [1]]


def test_places_are_found_as_users_type_them():
    paths = ["World/Japanese/科学/地震", "Science/Earth_Sciences", "Games/GO", "Games/Go"]
    places = Places(paths, [("77", paths[1])])
    typed = [
        "科学 ＞ 地震",
        "Top/World/Japanese/科学/地震/",
        "science > earth sciences",
        "77",
        "Games/Go",
        "games/go",
        "地震",
    ]
    assert list(map(places.find, typed)) == [0, 0, 1, 1, 3, None, None]


def test_figures():
    reference = [Anchor(ja, 10 + ja, "exact", "user") for ja in range(4)]
    links = {
        0: [Link(0, 10, "exact", 0.95, {})],
        1: [Link(1, 11, "broader", 0.6, {})],
        2: [Link(2, 99, "exact", 0.91, {}), Link(2, 12, "exact", 0.05, {})],
    }
    found = {figure.figure: figure for figure in figures(answers(reference, links))}
    assert [figure.value for figure in found.values()] == [0.5, 0.25, 0.75, 0.5, 0.25, 0, 1, 0.5]
    assert found["top1"][2:] == pytest.approx((0.15, 0.85, 4, 0.615), abs=0.001)
