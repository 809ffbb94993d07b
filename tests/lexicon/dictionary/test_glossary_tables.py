"""Glossaries as other tools write them."""

import io

import openpyxl
import pytest

from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.lexicon.dictionary.formats import read_glossary

PAIRS = {("竪琴", "harp"), ("弦", "string")}


def pairs(path, named=(), account=None, origin="glossary"):
    entries = [entry for entry in read_glossary(path, named, account) if entry.origin == origin]
    return {(entry.word, gloss) for entry in entries for gloss in entry.senses[0].glosses}


def two_sheets():
    book = openpyxl.Workbook()
    book.active.append(["竪琴", "harp"])
    book.create_sheet().append(["string", "弦"])
    book.save(packed := io.BytesIO())
    return packed.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "竪琴,harp,JA,EN\nstring,弦,EN,JA\n弓,Bogen,JA,DE\n",
        "竪琴,noun,harp\n弦,noun,string\n",
        "1\t竪琴\tたてごと\tharp\n2\t弦\tげん\tstring\n",
        "Term [ja],Part of speech [ja],Description [en],Term [fr],Term [en]\n"
        "竪琴,noun,It is plucked,harpe,harp\n弦,noun,A wire,corde,string\n",
        '"location","source","target","id","fuzzy"\n"a.py","harp","竪琴","","False"\n"b.py","string","弦","",""\n"","bow","弓","","True"\n',
        "No.,分野,用語,訳語,備考\n1,音楽,竪琴,harp,see also lyre\n2,音楽,弦,string,\n",
        "楽器の用語\n\n見出し,言い方\n竪琴,harp\n弦,string\n",
        "# 用語\n\n| English | 日本語 |\n|:--|--:|\n| [harp](#h) | **竪琴** |\n\n"
        "本文。\n\n日本語 | 英語\n--- | ---\n弦 | `string`\n",
        "ja,en\n竪琴,<b>harp</b>\nen,ja\nstr\xading,弦\n弓,-\n",
        '[{"term": {"ja": "竪琴", "en": "harp"}}, {"term": {"ja": "弦", "en": "string"}}]',
        "竪琴,harp,approved\n弦,string,approved\n弓,arrow,rejected\n",
        "Japanese,English,forbidden\n竪琴,harp,FALSE\n弦,string,\n弓,arrow,TRUE\n",
        "English,Status,Japanese,Status,English,Status\nharp,preferred,竪琴,,zither,forbidden\nstring,,弦,,,\n",
        "Japanese,Info,English_United_States,Info\n竪琴,a;b,harp,a;b\n弦,a,string,a\n弓,a,arrow,a;NonTerm\n",
        "ja,en\n竪琴（たてごと）,harp\n「弦」,string\n",
        "ja,en\n<b>竪琴</b>,harp\n弦,string\n",
        "#UTX 1.11; ja/en\n#src\ttgt\tsrc:pos\n竪琴\tharp\tnoun\n#弓\tarrow\tnoun\n弦\tstring\tnoun\n",
        two_sheets(),
    ],
    ids=range(18),
)
def test_every_form_gives_the_same_pairs(write, content):
    assert pairs(write("glossary", content)) == PAIRS


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("harp / lyre", ["harp", "lyre"]),
        ("harp, lyre", ["harp", "lyre"]),
        ("harp | lyre", ["harp", "lyre"]),
        ("harp, small; lyre", ["harp, small", "lyre"]),
        ("harp (lap, pedal)", ["harp (lap, pedal)"]),
        ("AC/DC", ["AC/DC"]),
        ("Aria Co., Ltd.", ["Aria Co., Ltd."]),
        ("1,000 strings", ["1,000 strings"]),
        ("Music, Dance and Drama", ["Music, Dance and Drama"]),
    ],
)
def test_what_parts_synonyms(write, cell, expected):
    entries = list(read_glossary(write("glossary", f'ja,en\n竪琴、ハープ,"{cell}"\n')))
    assert [(entry.word, list(entry.senses[0].glosses)) for entry in entries] == [
        ("竪琴", expected),
        ("ハープ", expected),
    ]


def test_columns_that_could_each_be_the_translation_must_be_named(write):
    path = write("glossary", "見出し,甲,乙\n竪琴,music,harp\n弦,part,string\n")
    with pytest.raises(TaiyakuError, match="--column ja=HEADER --column en=HEADER"):
        pairs(path)
    assert pairs(path, [("en", "乙")], account := Account()) == PAIRS
    assert account.lines()[1].endswith(": 1 (甲)")


def test_terms_that_are_also_headers_or_have_no_japanese_are_terms(write):
    rows = [("説明", "description"), ("CD", "CD"), ("LP", "LP"), ("EP", "EP"), ("状態", "state")]
    assert pairs(write("glossary", "\n".join(map(",".join, rows)))) == set(rows)


def test_utx_of_other_languages_is_refused(write):
    with pytest.raises(TaiyakuError, match="a glossary of ja and de"):
        pairs(write("glossary", "#UTX 1.11; ja-JP/de-DE\n#src\ttgt\n竪琴\tHarfe\n"))


def test_a_subject_field_with_no_header_is_not_taken_for_the_translation(write):
    path = write("glossary", "竪琴,music,harp\n弦,music,string\n")
    with pytest.raises(TaiyakuError, match="--column"):
        pairs(path)
    assert pairs(path, [("ja", "1"), ("en", "3")]) == PAIRS


def test_a_row_that_is_not_settled_is_neither_used_nor_forbidden(write):
    path = write("glossary", "ja,en,status\n竪琴,harp,承認済み\n弦,string,\n弓,arrow,doubtful\n駒,horse,第二案\n")
    assert pairs(path, account=(account := Account())) == PAIRS
    assert not pairs(path, origin="forbidden")
    assert account.left_out.total() == 2
    assert len(pairs(path, [("status", "")])) == 4


def test_a_decision_that_is_not_understood_is_refused(write):
    with pytest.raises(TaiyakuError, match="line 2: the decision is 'x'"):
        pairs(write("glossary", "ja,en,decision\n竪琴,harp,x\n"))


def test_romaji_may_be_a_reading_or_the_english(write):
    glossary = write("g.csv", "竪琴,tategoto,harp\n弦,gen,string\n")
    with pytest.raises(TaiyakuError, match="--column"):
        pairs(glossary)
    assert pairs(glossary, [("ja", "1"), ("en", "3")]) == PAIRS
