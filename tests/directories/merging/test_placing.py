import numpy as np
import pytest
from scipy import sparse

from taiyaku.directories.alignment.classifier import Classifier
from taiyaku.directories.alignment.shape import Shape
from taiyaku.directories.alignment.space import THOROUGH, Space
from taiyaku.directories.merging import destination, placing
from taiyaku.directories.merging.bridge import Bridge, NodeLinks
from taiyaku.directories.merging.destination import USUAL_WEIGHTS, Contents, Destination, Vectors
from taiyaku.numeric.vectors import unit

NODES, WORDS, DIMENSIONS, TEXTS = 25, 30, 6, 7


def parents(rng):
    return np.array([-1, *(rng.integers(node) for node in range(1, NODES))])


def words(rng, rows):
    return unit(sparse.random_array((rows, WORDS), density=0.2, format="csr", dtype=np.float32, rng=rng))


def dense(rng, rows):
    return unit(rng.normal(size=(rows, DIMENSIONS)).astype(np.float32))


@pytest.fixture(params=range(5))
def case(request):
    rng = np.random.default_rng(request.param)
    title_nodes = np.sort(np.append(np.arange(1, NODES), rng.integers(1, NODES, 20)))
    contents = Contents(parents(rng), rng.integers(0, 5, NODES), title_nodes, words(rng, len(title_nodes)))
    space = Space(False, WORDS, np.ones(WORDS), np.ones(0), dense(rng, WORDS), 1, np.zeros(DIMENSIONS, np.float32))
    tree = Destination(contents, Classifier(words(rng, NODES), dense(rng, NODES), np.ones(2)), space, THOROUGH)
    links = NodeLinks(rng.integers(1, NODES, 30), rng.integers(1, NODES, 30), rng.random(30), rng.random(30) < 0.2)
    bridge = Bridge.of(links, Shape(parents(rng)), tree).of_listings(rng.integers(1, NODES, TEXTS))
    texts = Vectors(words(rng, TEXTS), dense(rng, TEXTS), dense(rng, TEXTS))
    return tree, bridge, texts, title_nodes, space.meanings(contents.title_words)


def every_pair():
    return np.repeat(np.arange(TEXTS), NODES - 1), np.tile(np.arange(1, NODES), TEXTS)


def test_the_measures_agree_with_their_formulas(case):
    tree, _, texts, title_nodes, titles = case
    profiles, measures = tree.profiles.words.toarray(), tree.measure(texts, *every_pair()).measures
    for text, node, found in zip(*every_pair(), measures, strict=True):
        own, lineage = texts.words.toarray()[text], [node]
        while tree.shape.parent[lineage[-1]] > 0:
            lineage.append(tree.shape.parent[lineage[-1]])
        present = np.log1p(profiles[lineage] / destination.PRESENT) @ np.sqrt(own) / (np.sqrt(own).sum() + 1e-9)
        expected = [
            own @ profiles[node],
            texts.meanings[text] @ tree.profiles.meanings[node],
            max(0, *titles[title_nodes == node] @ texts.titles[text]),
            present.mean() / destination.FULLY_PRESENT,
        ]
        assert found == pytest.approx(expected, abs=1e-5)


def test_what_the_links_expect_sums_to_one(case):
    tree, bridge, *_ = case
    texts, nodes = every_pair()
    assert np.bincount(texts, bridge.chances(tree, texts, nodes).sum(axis=0)) + bridge.anywhere == pytest.approx(
        1, 1e-4
    )


def test_places_are_rivals_in_order(case):
    tree, bridge, texts, *_ = case
    found = placing.CandidatePlaces(texts, tree, bridge)
    places = found.best(found.across(placing.Calibration(USUAL_WEIGHTS, 0.1)))
    assert (np.bincount(places.texts, places.confidence) <= 1 + 1e-6).all()
    assert np.bincount(places.texts).max() <= placing.KEPT
    assert ((np.diff(places.texts) > 0) | (np.diff(places.confidence) <= 0)).all()


def test_a_document_goes_with_its_counterpart():
    placed, partners = sparse.csr_array([[0, 0.9, 0.1], [0, 0.9, 0.1]]), sparse.csr_array([[0, 0, 0.8], [0, 0, 0]])
    assert placing.follow_partners(placed, partners).toarray() == pytest.approx(
        np.array([[0, 0.18, 0.82], [0, 0.9, 0.1]])
    )
