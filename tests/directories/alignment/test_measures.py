import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

from taiyaku.directories.alignment import space
from taiyaku.directories.alignment.anchors import Anchor, CategoryFinder, same_sites
from taiyaku.directories.alignment.classifier import Classifier, Contingency, LabelledTexts, add_subtrees, subtree_sums
from taiyaku.directories.alignment.documents import CANDIDATES, compete, match_probability
from taiyaku.directories.alignment.links import Link
from taiyaku.directories.alignment.scoring import answers, figures
from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.lexicon.sound.titles import title_sounds
from taiyaku.lexicon.text.analysis import analyse


def random_rows(seed, rows=30, columns=20):
    rng = np.random.default_rng(seed)
    return (rng.integers(1, 5, (rows, columns)) * (rng.random((rows, columns)) < 0.4)).astype(np.float32)


def test_projection_does_not_depend_on_the_blocks(monkeypatch):
    views = [
        space.BothSides(sparse.csr_array(random_rows(n)), sparse.csr_array(random_rows(n + 1, 41))) for n in (0, 2)
    ]

    def project():
        return space.project([view.en for view in views], list(map(space.rarity, views)), 1000)

    whole = project()
    monkeypatch.setattr(space, "ROWS_PER_BLOCK", 7)
    assert project().toarray() == pytest.approx(whole.toarray())
    assert whole.power(2).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_subtree_sums():
    own = random_rows(0, 5)
    own[0], shape = 0, Shape(np.array([-1, 0, 1, 0, 2]))
    expected = np.array([own[0], own[1] + 0.7 * own[2] + 0.49 * own[4], own[2] + 0.7 * own[4], own[3], own[4]])
    assert subtree_sums(shape, sparse.csr_array(own), 100).toarray() == pytest.approx(expected)
    assert add_subtrees(shape, own) == pytest.approx(expected)


def test_training_lowers_the_classifiers_log_loss():
    rng, nodes = np.random.default_rng(0), np.repeat(np.arange(1, 7), 60)
    topics = rng.gamma(0.5, 0.2, (7, 60)) + rng.gamma(0.5, 0.4, 60)
    seen, unseen = (sparse.csr_array(rng.poisson(topics[nodes]).astype(np.float32)) for _ in range(2))
    shared = space.fit_spaces(*[space.Wording(seen, seen)] * 2, [np.zeros((60, 2), np.float32)] * 2, 200)[0]
    seen, unseen = (
        LabelledTexts(shared, rows, shared.words(space.Wording(rows, rows)), nodes) for rows in (seen, unseen)
    )
    flat = Shape(np.array([-1] + [0] * 6))
    classifier = Classifier.fit(seen, flat, 200, np.array([8.0, 8]))

    def loss():
        return -np.log(classifier.classify(unseen, 10**6)[np.arange(len(nodes)), nodes] + 0.001).mean()

    before = loss()
    classifier.train(seen, flat, space.THOROUGH)
    assert loss() < before - 0.02


def test_training_leaves_a_parent_the_words_of_its_children():
    counts, nodes = sparse.csr_array(random_rows(0, 200) + 1), np.repeat([2, 3], 100)
    shared = space.fit_spaces(*[space.Wording(counts, counts)] * 2, [np.zeros((20, 2), np.float32)] * 2, 200)[0]
    texts, shape = (
        LabelledTexts(shared, counts, shared.words(space.Wording(counts, counts)), nodes),
        Shape(np.array([-1, 0, 1, 1])),
    )
    classifier = Classifier.fit(texts, shape, 200, np.ones(2))
    before = classifier.words[[1]].toarray()
    classifier.train(texts, shape, space.THOROUGH)
    assert classifier.words[[1]].toarray() == pytest.approx(before, abs=1e-5)


def test_contingency_is_the_root_of_chi_squared():
    counts = random_rows(0, 6, 5).astype(float) * 1000
    row, column, cell = counts[2].sum(), counts[:, 3].sum(), counts[2, 3]
    table = [[cell, row - cell], [column - cell, counts.sum() - row - column + cell]]
    phi = np.sqrt(chi2_contingency(table, correction=False).statistic / counts.sum())
    found = Contingency(sparse.csr_array(counts)).measure(np.array([2]), np.array([3]))
    assert abs(found[0]) == pytest.approx(phi * np.log1p(min(row, column)), rel=0.01)


def test_weights_recover_a_known_softmax():
    rng = np.random.default_rng(0)
    measures = rng.normal(size=(4000, 5, 3)) * [1, 1, 0]
    logits = measures @ [2, 0.5, 0] + rng.gumbel(size=(4000, 5))
    right = logits == logits.max(axis=1, keepdims=True)
    fitted = fit_weights(
        np.repeat(np.arange(4000), 5), measures.reshape(-1, 3), right.ravel(), np.array([1, 1, 7.0]), 1
    )
    assert fitted == pytest.approx([2, 0.5, 7], abs=0.1)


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
    found = match_probability(ja, np.arange(len(ja)), similarity[kept], nothing * 1.0, nothing * 1.0, nothing)
    assert found.sum() / count == pytest.approx(share, abs=0.06)
    assert (~true[kept] & (found >= 0.9)).sum() <= 0.03 * (found >= 0.9).sum() + 3


def test_a_hub_does_not_win_every_document():
    ja, en = np.repeat(np.arange(40), 2), np.column_stack([np.zeros(40, int), np.arange(1, 41)]).ravel()
    found = match_probability(ja, en, np.tile([0.55, 0.5], 40), np.zeros(80), np.zeros(80), np.zeros(80, bool))
    assert found[en == 0].sum() <= 1
    assert (found[en > 0] > found[en == 0]).all()


def test_titles_sound_alike_across_scripts():
    ja = title_sounds(analyse("ja", [("丹後", ""), ("倶縁果", "倶縁果(ぐえんか)は果実。"), ("", "")]))
    en = title_sounds(analyse("en", [("Tangō", ""), ("Guen-ka", "")]))
    assert (ja @ en.T).toarray().tolist() == [[3, 0], [0, 4], [0, 0]]


def test_one_site_under_two_spellings():
    ja = ["http://WWW.Example.org/a/", "https://example.org/A", "https://portal.example/"]
    en = ["https://other.example/", "https://example.org/a", *["https://portal.example/"] * 30]
    assert [side.tolist() for side in same_sites(ja, en)] == [[0], [1]]


def test_places_are_found_as_users_type_them():
    paths = ["World/Japanese/科学/地震", "Science/Earth_Sciences", "Games/GO", "Games/Go"]
    places = CategoryFinder(paths, [("77", paths[1])])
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
