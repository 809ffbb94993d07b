"""Model-written pairs, grouped with the built-in dictionary."""

import numpy as np
import pytest
from scipy import sparse

from taiyaku.lexicon.concepts.contexts import context_vectors
from taiyaku.lexicon.concepts.graph import build_graph, find_concepts, preference
from taiyaku.lexicon.concepts.pairs import TermPair
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Sense
from taiyaku.lexicon.dictionary.formats import read_glossary
from taiyaku.lexicon.terms.japanese import JapaneseTerms
from taiyaku.lexicon.terms.occurrences import Texts
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings
from taiyaku.spelling import key


@pytest.fixture(scope="module")
def dictionary():
    return load_dictionary(Settings())


def pair(text, **fields):
    """From 語=word, 語[ご]=word or 語=word/kind."""
    ja, _, en = text.partition("=")
    (ja, _, reading), (en, _, kind) = ja.rstrip("]").partition("["), en.partition("/")
    return TermPair(ja, key("ja", ja), en, key("en", en), 0.97, reading, kind or "noun")._replace(**fields)


def concepts(dictionary, *texts, rejected=frozenset(), used_alike=False):
    def contexts(lang, keys):
        return sparse.csr_array(np.full((len(keys), 1), used_alike, np.float32))

    return find_concepts(build_graph(list(map(pair, texts)), dictionary, rejected, contexts), seed=0).tolist()


@pytest.mark.parametrize(
    "texts",
    [
        ("避難ルート=evacuation route", "避難経路=evacuation route"),
        ("林檎[りんご]=apple", "りんご[りんご]=apple"),
        ("ヴァイオリン=violin", "バイオリン=violin"),
        ("霞ヶ浦=Kasumigaura/name", "霞ケ浦=Kasumigaura/name"),
        ("港=harbour", "港=harbor"),
        ("緊急地震速報=earthquake early warning", "緊急地震速報=EEW"),
        ("森一郎=Ichiro Mori/name", "森一郎=MORI Ichirō/name"),
    ],
)
def test_synonyms_and_variants_are_one_concept(dictionary, texts):
    assert concepts(dictionary, *texts) == [0, 0]


@pytest.mark.parametrize(
    "texts",
    [
        ("行列=matrix", "行列=queue"),
        ("兄=brother", "弟=brother"),
        ("銀行=bank", "土手=bank"),
        ("開く=open/verb", "開ける=open/verb"),
        ("回答=answer", "答える=answer/verb"),
        ("津波警報=tsunami warning", "津波警報解除=tsunami warning"),
        ("第一避難所=evacuation site", "第二避難所=evacuation site"),
        ("康夫[やすお]=Yasuo/name", "安男[やすお]=Yasuo/name"),
        ("麻疹症状=measles symptom", "麻疹様症状=measles symptom"),
        ("シェード=shade", "シェーダ=shade"),
        ("山田久義=Hisayoshi YAMADA", "山田寿吉=Hisayoshi YAMADA"),
        ("湿り=wetness", "湿り=wetting"),
        ("シミュレート=simulation", "シミュレーション=simulation"),
        ("ずらす[ずらす]=shift/verb", "ずらせる[ずらす]=shift/verb"),
        ("競馬=horse race", "競馬=race horse"),
    ],
)
def test_senses_siblings_and_namesakes_stay_apart(dictionary, texts):
    assert concepts(dictionary, *texts) == [0, 1]


def test_words_with_the_same_glosses_are_synonyms_if_they_are_used_alike(dictionary):
    assert concepts(dictionary, "医者=physician", "医師=physician") == [0, 1]
    assert concepts(dictionary, "医者=physician", "医師=physician", used_alike=True) == [0, 0]


def test_a_synonym_of_both_does_not_join_what_a_label_parts(dictionary):
    """北側避難路 and 避難路 cannot be linked, though each is like 避難ルート."""
    found = concepts(dictionary, "北側避難路=escape route", "避難ルート=escape route", "避難路=escape route")
    assert len(set(found)) == 2
    assert found[0] != found[2]


def test_no_concept_has_both_terms_of_a_rejected_pair(dictionary):
    texts = "避難ルート=harbour route", "避難経路=harbour route", "避難経路=route of harbour"
    found = concepts(dictionary, *texts)
    assert found == [0, 0, 0]
    rejected = frozenset({(key("ja", "避難ルート"), key("en", "route of harbour"))})
    found = concepts(dictionary, *texts, rejected=rejected)
    assert found[0] != found[2]


def test_a_glossary_joins_its_synonyms_and_names_the_preferred_one(dictionary):
    texts = "窓口=counter", "窓口=liaison"
    assert concepts(dictionary, *texts) == [0, 1]
    ruled = dictionary.adding([DictionaryEntry("窓口", "", (Sense(("liaison", "counter")),), origin="glossary")])
    assert concepts(ruled, *texts) == [0, 0]
    pairs = [pair(texts[0], frequency=90), pair(texts[1], frequency=2)]
    assert preference(pairs, np.zeros(2, int), dictionary).tolist() == [0, 1]
    assert preference(pairs, np.zeros(2, int), ruled).tolist() == [1, 0]


def test_japanese_terms_are_synonyms_by_a_glossary_only_in_one_entry(dictionary, write):
    ruled = dictionary.adding(read_glossary(write("g.csv", "ja,en\n受付; 窓口,desk\n兄,brother\n弟,brother\n")))
    assert concepts(ruled, "窓口=desk", "受付=desk", "兄=brother", "弟=brother") == [0, 0, 1, 2]
    pairs = [pair("窓口=desk", frequency=90), pair("受付=desk", frequency=2)]
    assert preference(pairs, np.zeros(2, int), ruled).tolist() == [1, 0]


def test_no_pairs_make_no_concepts(dictionary):
    assert concepts(dictionary) == []


def test_words_that_fill_the_same_slots_have_like_contexts():
    sentences = [f"{word}を毎朝食べる。" for word in ("バナナ", "メロン")] + [
        f"{word}に駅で乗る。" for word in ("電車", "バス")
    ]
    terms = JapaneseTerms(Texts(analyse("ja", [("", text) for text in sentences]), np.arange(4), np.arange(4)))
    vectors = context_vectors(terms.found, np.array([terms.numbers[word] for word in ("バナナ", "メロン", "電車")]))
    cosines = (vectors @ vectors.T).toarray()[0]
    assert cosines[1] > 0.9 > 0.1 > cosines[2]
