from types import SimpleNamespace

import numpy as np
import pytest

from taiyaku.lexicon.sound.search import Sounds
from taiyaku.lexicon.sound.transliteration import learn
from taiyaku.lexicon.terms.english import EnglishTerms
from taiyaku.lexicon.terms.japanese import KINDS, JapaneseTerms
from taiyaku.lexicon.terms.kinds.brackets import asides, bracket_glosses, expansions
from taiyaku.lexicon.terms.occurrences import Texts, stretches
from taiyaku.lexicon.terms.termhood import is_fragment, is_free_combination, is_stock_phrase, keyness
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.numeric.ragged import code_points
from taiyaku.spelling import english_key, japanese_key


def texts(lang, *bodies):
    return Texts(analyse(lang, [("", body) for body in bodies]), np.arange(len(bodies)), np.zeros(len(bodies), int))


def japanese(*bodies):
    return JapaneseTerms(texts("ja", *bodies))


def english(*bodies):
    return EnglishTerms(texts("en", *bodies))


def mined(terms):
    return {terms.written[term] for term in np.flatnonzero(terms.mined)}


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("津波避難ビルを探す。", {"津波避難ビル", "探す"}, {"津波避難", "ビルを"}),
        ("研究者たちが集まった。", {"研究者", "集まる"}, {"研究者たち", "集まっ"}),
        ("写真を撮った。写真を撮ります。よく写真を撮る。", {"写真を撮る"}, {"写真を撮っ"}),
        ("Linux 2024 の機能。", {"機能"}, {"Linux", "2024"}),
    ],
)
def test_japanese_boundaries(text, wanted, unwanted):
    found = mined(japanese(text))
    assert wanted <= found
    assert not unwanted & found


def test_spelling_variants_are_one_term_in_its_usual_form():
    terms = japanese("メールサーバーを使う。メールサーバーが動く。メール・サーバを止める。")
    term = terms.numbers[japanese_key("メールサーバ")]
    assert (terms.written[term], terms.frequency[term]) == ("メールサーバー", 3)


def test_a_reading_in_brackets_wins():
    terms = japanese("藤原吉子(ふじわら の よしこ)は夫人。")
    term = terms.numbers["藤原吉子"]
    assert (terms.reading(term), KINDS[terms.kind[term]]) == ("ふじわらのよしこ", "name")


def test_fragments_and_stock_phrases_are_no_terms():
    terms = japanese("緊急地震速報が鳴る。緊急地震速報を聞く。緊急地震速報の話。", *["無断転載を禁じます。"] * 5)
    whole, fragment, stock = (terms.numbers[word] for word in ("緊急地震速報", "緊急地震", "無断転載"))
    assert is_fragment(terms)[[whole, fragment]].tolist() == [False, True]
    assert is_stock_phrase(terms)[[whole, stock]].tolist() == [False, True]


@pytest.mark.parametrize(
    ("phrase", "is_free"),
    [
        ("各レイヤー", True),
        ("画像全体", True),
        ("選択範囲内", True),
        ("画像の色", True),
        ("選択範囲", False),
        ("応仁の乱", False),
    ],
)
def test_free_combinations(phrase, is_free):
    terms = japanese(f"{phrase}を見る。{phrase}がある。{phrase}は大事だ。")
    assert is_free_combination(terms)[terms.numbers[japanese_key(phrase)]] == is_free


def test_a_label_and_its_identifier_are_no_term():
    labelled = ["コマンド grep", "コマンド sed", "コマンド awk", "列 A", "列 B", "列 C"]
    compounds = ["動的 IP", "動的 DNS", "動的 RAM", "組み込み Linux"]
    terms = japanese(*(f"{phrase} を見る。" for phrase in labelled + compounds))
    is_free = is_free_combination(terms)
    for phrase in labelled + compounds:
        assert is_free[terms.numbers[japanese_key(phrase.replace(" ", ""))]] == (phrase in labelled)


def keyness_of(ja_word, en_word, *bodies):
    ja, en = japanese(*bodies), english(en_word)
    collection = SimpleNamespace(ja=ja, en=en, glosses=SimpleNamespace(known=np.ones(len(ja), bool)))
    best = SimpleNamespace(ja=np.array([ja.numbers[ja_word]]), en=[0], column=lambda name: np.ones(1))
    return keyness(collection, best)[0]


def test_a_heading_counts_once_whatever_its_numbers():
    repeated, numbered = ["1.1. 概観"] * 9, [f"{number}.1. 概観" for number in range(1, 10)]
    assert keyness_of("概観", "overview", *numbered) == keyness_of("概観", "overview", *repeated) > 0


def test_a_pair_of_everyday_words_counts_less():
    """The Japanese word is the commoner of each pair, so the two have the same rate in general language."""
    text = "画像を見る。画像がある。"
    assert keyness_of("画像", "picture", text) == pytest.approx(keyness_of("画像", "pixmap", text) / 2)


def test_a_heading_may_have_numbers_and_brackets():
    terms = japanese("3.1. 火山監視 (その2)", "地震計を置く。")
    assert terms.traits["ja_heading"][[terms.numbers["火山監視"], terms.numbers["地震計"]]].tolist() == [1, 0]


def test_nested_phrases():
    terms = english("The color picker tool. A color tool.")
    phrases = terms.find(["picker", "color picker", "color tool", "tool"])
    assert sorted(zip(*terms.nested(np.array([0, 4]), phrases), strict=True)) == [(0, 1), (3, 2)]


def test_english_variants_are_one_term_in_its_usual_form():
    terms = english("A screen saver runs. Screen-Savers are fun. Try the screensaver, or a screen saver at To-ji.")
    saver, temple, scrap = terms.find(["screen saver", "to ji", "saver are"])
    assert (terms.text(saver), terms.frequency[saver]) == ("screen saver", 4)
    assert terms.text(temple) == "To-ji"
    assert scrap == -1


def test_glosses_in_brackets_count_from_both_sides():
    ja = japanese("正規表現(regular expression)を使う。東大寺に行く。")
    en = english("Use a regular expression. Visit Todai-ji (東大寺) soon.")
    glosses = bracket_glosses(ja, en)
    expression, temple = en.find(["regular expression", "todai ji"])
    assert glosses[ja.numbers["正規表現"], expression] == glosses[ja.numbers["東大寺"], temple] == 1
    assert glosses[ja.numbers["正規表現"], temple] == 0


def test_an_acronym_stands_for_the_phrase_that_spells_it():
    en = english("Install a content management system (CMS) first.")
    acronym, whole = en.find([english_key("CMS"), "content management system"])
    assert expansions(en, asides(en))[[acronym]].indices.tolist() == [whole]


@pytest.mark.parametrize("seed", range(5))
def test_stretches_agree_with_the_obvious_loop(seed):
    begins, ends, joined = np.random.default_rng(seed).random((3, 40)) < 0.7
    expected = [
        (a, b) for a in range(40) for b in range(a + 1, min(a + 4, 40) + 1)
        if begins[a] and ends[b - 1] and joined[a + 1 : b].all()
    ]  # fmt: skip
    assert list(zip(*stretches(begins, ends, joined, 4), strict=True)) == expected


def test_transliteration_is_learnt_despite_translations_among_the_examples():
    rng = np.random.default_rng(0)
    truth = {"カ": "ca", "ル": "l", "シ": "shi", "ト": "t", "マ": "ma", "ン": "n"}
    words = [rng.choice(list(truth), rng.integers(2, 5)).tolist() for _ in range(400)]
    pairs = [(word, "".join(map(truth.get, word))) for word in words[:320]]
    pairs += [(word, "".join(rng.choice(list("abcdehilmnst"), 6))) for word in words[320:]]
    rules = learn(pairs, longest=4)
    assert {unit: max(options, key=lambda rule: rule[1])[0] for unit, options in rules.items()} == truth


def test_a_terms_own_dictionary_reading_is_not_used():
    sounds = Sounds([("yamato", 0), ("yamatoji", 1)], {"路": [("ji", 1.0)]}, {"大和": [("yamato", 1.0)]}, romaji=True)
    key, word, *_ = sounds.find(code_points(["大和", "大和路"]))
    assert set(zip(key, word, strict=True)) == {(1, 0), (1, 1)}
