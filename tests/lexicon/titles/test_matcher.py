import numpy as np
import pytest

from taiyaku.lexicon.sound.knowledge import load_knowledge
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.word_vectors import word_vectors
from taiyaku.lexicon.titles.coverage import cover
from taiyaku.lexicon.titles.matcher import TitleMatcher
from taiyaku.lexicon.titles.morphemes import learn_morphemes
from taiyaku.lexicon.titles.pieces import cut_titles, weigh_senses
from taiyaku.lexicon.titles.words import english_titles, english_words
from taiyaku.numeric.ragged import offsets
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings

GLOSSES = {
    "腎臓": "kidney",
    "病": "disease",
    "型": "type",
    "甲状腺": "thyroid",
    "高血圧": "high blood pressure",
    "製造": "manufacture",
    "靴": "shoe",
    "革": "leather",
    "傘": "umbrella",
    "鞄": "bag",
}


@pytest.fixture(scope="module")
def dictionary():
    return load_dictionary(Settings())


@pytest.fixture(scope="module")
def compare(dictionary):
    """A matcher of some titles, and how far each Japanese one and each English one account for each other."""
    senses = weigh_senses((word, gloss, "dictionary", 1.0, 1.0) for word, gloss in GLOSSES.items())
    loans = load_knowledge(dictionary).loans

    def call(ja, en):
        rows = np.arange(len(ja)), np.arange(len(en))
        english, spellings = english_titles(analyse("en", [(title, "") for title in en]), rows[1])
        corpus = analyse("ja", [(title, "") for title in ja])
        pieces = cut_titles(corpus, rows[0], senses, {}, list(spellings.values()), loans)
        matcher = TitleMatcher(pieces, english, spellings, rows, word_vectors)

        def both():
            pairs = np.divmod(np.arange(len(ja) * len(en)), len(en))
            return np.multiply(*matcher.coverage(*pairs, matcher.words, 1e-9)).reshape(len(ja), len(en))

        return matcher, both

    return call


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Type IXa", "type 9 a"),
        ("DYT17 dystonias", "dyt 17 dystonia"),
        ("X-linked", "x linked"),
        ("Other Uses of IT", "other use it"),
        ("C++ and C#", "c++ c#"),
    ],
)
def test_english_words(text, keys):
    assert [key for key, _ in english_words(text)] == keys.split()


def test_what_a_title_excludes_is_left_out():
    titles = ["Shoes (except Leather) Repair", "Bags, excluding Leather", "Leather (Tanned)", ""]
    words, spellings = english_titles(analyse("en", [(title, "") for title in titles]), np.arange(4))
    found = [{list(spellings)[word] for word in words[[row]].indices} for row in range(4)]
    assert found == [{"shoe", "repair"}, {"bag"}, {"leather", "tanned"}, set()]


@pytest.mark.parametrize(
    ("ja", "right", "wrong"),
    [
        ("腎臓病II型", "kidney disease type 2", "kidney disease type 3"),
        ("腎臓病", "renal disease", "liver disease"),
        ("甲状腺", "hypothyroidism", "hypothermia"),
        ("高血圧", "high blood pressure", "blood"),
        ("靴製造", "Shoe Manufacturing", "Shoe Stores"),
        ("靴（革を除く）", "Shoes", "Leather Shoes"),
        ("ファンコニ病", "Fanconi disease", "Wilson disease"),
        ("C++", "C++", "C"),
        ("C#", "C#", "C++"),
        ("ＣＤ４６病", "CD46 disease", "CD3 disease"),
    ],
)
def test_the_right_title_is_covered_better(compare, ja, right, wrong):
    found = compare([ja, "傘"], [right, wrong, "Umbrellas"])[1]()
    assert found[0, 0] > found[0, 1] + 0.1
    assert found[0, 2] == 0
    assert found[1, 2] == pytest.approx(1)


def test_words_are_learnt_from_two_links_or_one_known_one(compare):
    matcher, both = compare(["靴小物", "傘小物", "鞄小物"], ["Shoe Sundries", "Umbrella Sundries", "Bag Sundries"])
    before, first = both()[2, 2], np.arange(2)
    matcher.learn(first[:1], first[:1], np.ones(1))
    assert both()[2, 2] < 0.9
    for links, counts in ((first, np.ones(2)), (first[:1], np.array([2]))):
        matcher.learn(links, links, counts)
        assert both()[2, 2] == pytest.approx(1)
    matcher.forget()
    assert both()[2, 2] == before


def test_kanji_get_the_affixes_of_their_compounds(dictionary):
    words = ["gastritis", "hepatitis", "nephritis", "dermatitis", "gastric", "tree", "river", "window"]
    found = learn_morphemes(dictionary, words)
    assert all(affix.endswith("itis") for affix, _ in found["炎"])
    assert "窓" not in found


@pytest.mark.parametrize("seed", range(5))
def test_cover_agrees_with_its_definition(seed):
    rng = np.random.default_rng(seed)
    strengths = (rng.random((6, 8)) * (rng.random((6, 8)) < 0.4)).astype(np.float32)
    shares = strengths * rng.uniform(0.3, 1, (6, 8)).astype(np.float32)
    table = offsets((strengths > 0).sum(axis=1)), np.nonzero(strengths)[1].astype(np.int32)
    words = [(0, 2, 0), (2, 3, 1), (4, 7, 2)]
    extra = [[(a, rng.integers(a + 1, 8), rng.integers(6)) for a in rng.integers(0, 7, n)] for n in (0, 2, 4)]
    pieces, english = [words + each for each in extra], [np.flatnonzero(rng.random(8) < 0.4) for _ in range(4)]

    def ragged(rows):
        return offsets(list(map(len, rows))), np.concatenate(rows).astype(np.int32)

    ja, en = rng.integers(0, 3, 20), rng.integers(0, 4, 20)
    meanings = *table, strengths[strengths > 0], shares[strengths > 0]
    found = cover(ja, en, ragged([words] * 3), ragged(pieces), ragged(english), meanings, 8)
    expected = [], []
    for spans, title in ((pieces[a], english[b]) for a, b in zip(ja, en, strict=True)):
        best = [min(shares[n, title].sum(), strengths[n, title].max(initial=0)) for _, _, n in spans]
        letters = [max([0] + [v for v, (a, b, _) in zip(best, spans, strict=True) if a <= at < b]) for at in range(7)]
        expected[0].extend(np.mean(letters[a:b]) for a, b, _ in words)
        expected[1].extend(max(strengths[n, word] for _, _, n in spans) for word in title)
    assert found[0] == pytest.approx(expected[0], abs=1e-5)
    assert found[1] == pytest.approx(expected[1], abs=1e-5)
