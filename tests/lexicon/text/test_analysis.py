import os
import subprocess
import sys

import pytest
import unidic_lite
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku.lexicon.sound.romaji import romaji_key, romanise
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.corpus import Pos
from taiyaku.lexicon.text.sentences import LONGEST_SENTENCE
from taiyaku.spelling import normalise


def column(lang, text, name="lemma"):
    corpus = analyse(lang, [("", text)])
    return [getattr(corpus, name)[token] for token in corpus.tokens]


def test_a_huge_text_is_analysed_in_pieces():
    corpus = analyse("ja", [("", "あ\t" * 1_000_000)])
    assert sum(len(corpus.surface[token]) for token in corpus.tokens) == 1_000_000
    assert max(len(corpus.sentence(i)) for i in range(5)) <= LONGEST_SENTENCE


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        ("東京\0大阪", "東京 大阪"),
        ("ｺﾝﾋﾟｭｰﾀｰｹﾞｰﾑ", "コンピューターゲーム"),
        ("ＤＶＤ", "DVD"),
        ("東京\u3000大阪", "東京 大阪"),
        ("東京\ud800大阪", "東京 大阪"),
    ],
)
def test_odd_characters_read_as_the_ordinary_spelling(odd, plain):
    assert column("ja", odd) == column("ja", plain)
    assert "".join(column("ja", odd)) == plain.replace(" ", "")


def test_lemmas_are_spelled_as_in_the_text():
    assert column("ja", "私は東京でコンピュータがわかった")[::2] == ["私", "東京", "コンピュータ", "わかる"]


def test_kana_in_brackets_are_a_reading():
    assert column("ja", "宇宙(うちゅう)の話", "pos")[2] == Pos.READING


@pytest.mark.parametrize(
    ("lang", "text", "sentences"),
    [
        ("ja", "「行く。」と言った。雨だ！傘は？", ["「行く。」と言った。", "雨だ!", "傘は?"]),
        (
            "en",
            "Mt. Fuji is high. J. Doe wrote C++ code!\nDone",
            ["Mt. Fuji is high.", "J. Doe wrote C++ code!", "Done"],
        ),
    ],
)
def test_sentences_follow_the_title(lang, text, sentences):
    corpus = analyse(lang, [("Title. Still", text)])
    assert [corpus.sentence(i) for i in range(corpus.text_starts[-1])] == ["Title. Still", *sentences]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["ja", "en"]), st.text(st.characters() | st.sampled_from("東京の(ほん)。 \t\n\0%\\アー")))
def test_no_character_is_lost(lang, text):
    assert "".join("".join(column(lang, text, "surface")).split()) == "".join(normalise(text).split())


def test_mecab_opens_from_a_path_with_spaces_and_japanese(tmp_path):
    folder = tmp_path / "辞書 の場所"
    folder.mkdir()
    (folder / "unidic_lite").symlink_to(unidic_lite.__path__[0])
    code = "import unidic_lite as u, taiyaku.lexicon.text.japanese as j; print(u.DICDIR, len(j.tokenise('東京の本')))"
    printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(folder)})
    assert printed.decode().startswith(str(folder))
    assert printed.split()[-1] == b"3"


@pytest.mark.parametrize(
    ("kana", "latin"),
    [("とうきょう", "tokyo"), ("しんばし", "shimbashi"), ("まっちゃ", "matcha"), ("ファイル", "fairu")],
)
def test_romanised_kana_meet_their_usual_spelling(kana, latin):
    assert romaji_key(romanise(kana)) == romaji_key(latin)
