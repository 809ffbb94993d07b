import pytest

from taiyaku.spelling import normalise


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("辻\U000e0100堂の海\ufe00岸", "辻堂の海岸"),
        ("プリン\u200bターとスキャ\u200cナー", "プリンターとスキャナー"),
        ("⻘森の⻨と神⼾の⿊豆", "青森の麦と神戸の黒豆"),
        ("key\xadboard \u200eand\u2060 mouse\ufeff", "keyboard and mouse"),
    ],
)
def test_what_looks_the_same_is_the_same_text(written, plain):
    assert normalise(written) == plain
