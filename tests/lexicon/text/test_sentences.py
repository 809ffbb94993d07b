import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taiyaku.lexicon.text.sentences import text_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["茶葉を蒸す．", "温度は９５．５度とする．"],
        ["店主は「新茶が出た。今年は甘い」と言った。", "2杯飲んだ！", "次は？"],
        ["（熱いので注意。）", "開く... を選び、 Yahoo! で探す。"],
        ["[訳注です。]", "茶を注ぐ。 [3]", "冷ます。"],
        ["Pour the water over the leaves.", "蓋をします。"],
        ["See Fig. 2 for the pot. ", "Uji Tea Co. Ltd. made it."],
        ['She said, "It is hot. Wait a little." ', "We waited."],
        ["Figure 4.2. A clay pot"],
        ["3.1. Brewing"],
        ["(Mind the lid.) ", "Pour slowly.[2] ", "Then drink."],
        ["It has: ", "* a lid ", "* a spout of 2 * 3 cm"],
    ],
)
def test_where_sentences_end(sentences):
    assert text_sentences("Title. Still", "".join(sentences)) == ["Title. Still", *map(str.strip, sentences)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(max_size=5), st.text(st.characters() | st.sampled_from('茶の。．！「」（）[1]Tea. \n"')))
def test_sentences_are_the_text_as_written(title, body):
    sentences = text_sentences(title, body)
    assert "".join("".join(sentences).split()) == "".join((title + body).split())
    assert all(sentence and sentence in body for sentence in sentences[1:])
