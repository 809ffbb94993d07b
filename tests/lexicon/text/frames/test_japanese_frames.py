import random

import pytest

from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.frames.clause import CASES
from taiyaku.lexicon.text.frames.japanese import case_frames, clauses

TRIPLES = {
    "猫が魚を食べた。": "猫が食べる 魚を食べる",
    "学生が図書館で資料を調査しています。": "学生が調査する 資料を調査する 図書館で調査する",
    "火山の写真を掲載。": "写真を掲載する",
    "通信を暗号化する。": "通信を暗号化する",
    "本を読み始めた。": "本を読み始める",
    "窓を開けておく。": "窓を開ける",
    "パンを焼いて、店で売る。": "パンを焼く 店で売る",
    "犬と猫を飼う。": "猫を飼う",
    "友人と話す。": "友人と話す",
    "歴史について本を書く。": "本を書く",
    "東京への切符を買う。": "切符を買う",
    "背が高い人を探す。": "人を探す",
    "「地図」などを配る。": "地図を配る",
    "宇宙(うちゅう)を旅する。": "宇宙を旅する",
    "魚が猫に食べられた。": "",
    "子供に野菜を食べさせる。": "",
    "窓が開けてある。": "",
    "先生に本を読んでもらう。": "",
    "水が飲みたい。": "",
    "検索ができる。": "",
}


@pytest.mark.parametrize(("text", "triples"), TRIPLES.items())
def test_triples(text, triples):
    found = clauses(analyse("ja", [("", text)]))
    assert " ".join(noun + case + clause.verb for clause in found for case, noun in clause.heads) == triples


def test_positions_give_the_compound_and_its_head():
    corpus = analyse("ja", [("題", "はじめに。地震研究者を紹介する。")])
    ((verb, verb_end, start, head, end, case),) = zip(*case_frames(corpus), strict=True)
    spans = [corpus.span(verb, verb_end), corpus.span(start, end), corpus.span(head, end), CASES[case]]
    assert spans == ["紹介", "地震研究者", "研究者", "を"]


def test_a_noun_comes_before_its_verb_in_the_same_sentence():
    text, draw = "".join(TRIPLES), random.Random(0)
    pieces = [text[start : start + draw.randint(1, 25)] for start in draw.choices(range(len(text)), k=1000)]
    corpus = analyse("ja", [("", piece) for piece in pieces])
    found = case_frames(corpus)
    assert len(found.verb) > 300
    assert ((found.noun_start <= found.noun_head) & (found.noun_head < found.noun_end)).all()
    assert (found.noun_end < found.verb).all()
    sentence = corpus.sentence_starts.searchsorted
    assert (sentence(found.noun_start, "right") == sentence(found.verb_end - 1, "right")).all()


def test_an_empty_corpus_has_no_frames():
    assert len(case_frames(analyse("ja", [])).verb) == 0
