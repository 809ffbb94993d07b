"""Word order and inflection, with the real analysers and a small table of translations."""

import random

import pytest

from taiyaku.lexicon.glossing.texts import gloss_text
from taiyaku.lexicon.glossing.words import Segmenter, StoredSense
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.spelling import key

PAIRS = {
    "地震": "earthquake", "津波": "tsunami", "観測": "observation", "地図": "map", "寺": "temple", "僧": "monk",
    "建てる": "build", "古い": "old", "茶": "tea", "入れる": "brew", "道具": "tool", "画像": "image", "編集": "edit",
    "町": "town", "避難所": "shelter", "含む": "contain",
}  # fmt: skip


def gloss(lang, title, body="", accepted=(), mined=(), rejected=()):
    pairs = [pair if lang == "ja" else pair[::-1] for pair in PAIRS.items()]
    senses = [StoredSense(0, word, key(lang, word), translation, "dictionary", 1) for word, translation in pairs]
    for word, (translation, confidence) in dict(mined).items():
        senses.append(StoredSense(0, word, key(lang, word), translation, "mined", 1, mined=confidence, is_mined=True))
    segmenter = Segmenter(analyse(lang, [(title, body)]), senses, dict(accepted), frozenset(rejected))
    return gloss_text(segmenter, 0, body, chosen=())


@pytest.mark.parametrize(
    ("japanese", "english"),
    [
        ("地震の地図", "Earthquake map"),
        ("地震と津波の地図", "Map of earthquake and tsunami"),
        ("津波を観測する。", "Observes tsunami."),
        ("僧は1996年5月3日に寺を建てた。", "Monk built temple in 3 May 1996."),
        ("僧が建てた古い寺", "Old temple that monk built"),
        ("町にある避難所(ひなんじょ)", "Shelter that is in town"),
        ("画像を編集するための道具です。", "Is tool for editing image."),
        ("「古い寺」(ふるい てら、1999年)", "“old temple” (1999)"),
        ("茶の入れ方", "How to brew tea"),
        ("寺は建てられない。", "Temple is not built."),
        ("鎌倉の寺(GIMP 2.10 用)", "Kamakura temple (for GIMP 2.10)"),
    ],
)
def test_into_english(japanese, english):
    assert gloss("ja", japanese)[0] == english


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        ("Maps of earthquakes and tsunami", "地震と津波の地図"),
        ("GIMP is a tool for editing images.", "GIMPは画像を編集するための道具。"),
        ("This town contains a shelter (old).", "この町は避難所（古い）を含む。"),
    ],
)
def test_into_japanese(english, japanese):
    assert gloss("en", english)[0] == japanese


def test_house_terms_win_and_mined_ones_need_confidence():
    assert gloss("ja", "津波地図", accepted={"地図": "chart"})[0] == "Tsunami chart"
    assert gloss("ja", "津波地図", mined={"津波地図": ("hazard map", 0.95)})[0] == "Hazard map"
    assert gloss("ja", "津波地図", mined={"津波地図": ("hazard map", 0.7)})[0] == "Tsunami map"
    assert gloss("ja", "地図", rejected={("地図", "map")})[0] == "Chizu"


def test_a_long_text_is_cut_and_says_so():
    assert gloss("ja", "", "津波を観測する。" * 1000)[1].endswith("tsunami. …")


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_any_jumble_is_glossed_with_its_words(lang):
    words = list(PAIRS if lang == "ja" else PAIRS.values())[:2]
    grammar = (
        "の を は と 、 。 ( ) 「 」 する ため 方 本 3月 である など"
        if lang == "ja"
        else "of is the , . ( ) \" and to that - 's"
    )
    rng = random.Random(0)
    for _ in range(200):
        pieces = [*words, *rng.choices(grammar.split(), k=rng.randrange(8))]
        rng.shuffle(pieces)
        found = gloss(lang, " ".join(pieces))[0].lower()
        assert all(each in found for each in (["earthquake", "tsunami"] if lang == "ja" else ["地震", "津波"])), pieces
