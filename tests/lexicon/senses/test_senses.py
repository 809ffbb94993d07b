import numpy as np
import pytest

from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Sense
from taiyaku.lexicon.senses.translation import CategorisedTexts, translate
from taiyaku.lexicon.senses.words import INNER_WEIGHT, find_words
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings


def weights(lang, text, dictionary):
    found = find_words(analyse(lang, [("", text)]), dictionary)
    return {found.vocabulary.words[word].text: count for word, count in enumerate(found.counts.toarray()[0])}


def test_the_longest_match_outweighs_its_parts(dictionary):
    assert (
        weights("ja", "地球温暖化の本", dictionary).items() >= {"地球温暖化": 1, "地球": INNER_WEIGHT, "本": 1}.items()
    )
    assert weights("en", "global warming", dictionary).items() >= {"global warming": 1, "global": INNER_WEIGHT}.items()


def test_spelling_variants_are_one_word(dictionary):
    assert weights("ja", "サーバーとサーバとサーバー", dictionary) == {"サーバー": 3}


def test_both_directions_translate_terms_and_inflected_words(translated):
    found = translated(["地球温暖化について書いた"], ["She wrote about global warming"])
    assert found["ja"][0].items() >= {"地球温暖化": "global warming", "書く": "write"}.items()
    assert found["en"][0].items() >= {"global warming": "地球温暖化", "write": "書く"}.items()


def test_a_reading_in_brackets_is_not_a_word(translated):
    assert list(translated(["宇宙(うちゅう)"])["ja"][0]) == ["宇宙"]


def test_a_long_loanword_is_translated_by_parts(translated):
    found = translated(["スムースコットンフレンチスリーブ"])["ja"][0]
    assert {"smooth", "cotton", "french", "sleeve"} <= set(" ".join(found.values()).lower().split())


def test_each_occurrence_takes_the_sense_that_fits(translated):
    japanese = ["行列の固有値と代数の計算", "店の前の行列で客が待つ"]
    english = ["algebra: calculation of the eigenvalue of a matrix", "a customer waits in a queue at the shop"]
    assert [text["行列"] for text in translated(japanese, english)["ja"]] == ["matrix", "queue"]
    assert len({text["行列"] for text in translated(japanese, english, method="first")["ja"]}) == 1


def test_an_unknown_loanword_is_found_by_its_sound(translated):
    found = translated(["ダップルとヒゲダコを使う"], ["use the higero dapple"])["ja"][0]
    assert found["ダップル"] == "dapple"
    assert "higero" not in found.values()


def test_consonants_that_katakana_lacks_do_not_hide_a_loanword(translated):
    assert translated(["ブリジェッタを使う"], ["use the bridgetter"])["ja"][0]["ブリジェッタ"] == "bridgetter"


def test_a_glossary_wins_and_a_rejected_pair_is_never_used(translated, dictionary):
    glossary = dictionary.adding([DictionaryEntry("地震", "", (Sense(("temblor",)),), origin="glossary")])
    assert translated(["地震"], ["earthquake"], glossary)["ja"] == [{"地震": "temblor"}]
    found = translated(["地震"], ["earthquake"], rejected=frozenset({("地震", "earthquake")}))
    assert found["ja"][0]["地震"] != "earthquake"
    assert found["en"][0]["earthquake"] != "地震"


@pytest.mark.parametrize("method", ["clustered", "context", "first", "all"])
def test_empty_texts_and_sides_are_translated(translated, method):
    assert translated(["", "。"], [], method=method) == {"ja": [{}, {}], "en": []}


def test_a_side_without_any_translation_has_an_empty_one(dictionary):
    texts = {"ja": "地震", "en": "qzxv"}
    sources = {
        lang: CategorisedTexts(analyse(lang, [(text, "")]), np.array([0]), np.array([-1]))
        for lang, text in texts.items()
    }
    chosen = translate(sources, dictionary, frozenset(), "clustered")["en"].translation.chosen
    assert (chosen.shape, chosen.nnz) == ((1, 1), 0)


def test_a_dictionary_file_replaces_the_built_in_one_and_is_compiled_once(tmp_path, monkeypatch):
    monkeypatch.setenv("TAIYAKU_CACHE", str(tmp_path / "cache"))
    edict = tmp_path / "edict"
    edict.write_text("開く [ひらく] /(v5k) (1) to open (e.g. a door)/(v5k) (2) to hold/(P)/\n", encoding="utf-8")
    dictionary = load_dictionary(Settings(dictionaries=(edict,)))
    assert [(gloss.text, gloss.sense) for gloss in dictionary.glosses("開く")] == [("open", 1), ("hold", 2)]
    assert [gloss.text for gloss in dictionary.headwords("hold")] == ["開く"]
    assert dictionary.glosses("地震") == []

    compiled = (dictionary.cache_dir / "base-rows.npy").stat().st_mtime_ns
    assert (load_dictionary(Settings(dictionaries=(edict,))).cache_dir / "base-rows.npy").stat().st_mtime_ns == compiled
    edict.write_text("地震 [じしん] /(n) earthquake/\n", encoding="utf-8")
    assert np.array_equal(load_dictionary(Settings(dictionaries=(edict,))).readings("地震"), ["じしん"])
