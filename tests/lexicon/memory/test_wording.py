import pytest

from taiyaku.lexicon.memory.patterns import search_pattern
from taiyaku.lexicon.memory.untranslated import is_translated


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("Warm the pot.", "Warm the pot.", False),
        ("図3.1 Clay pot", "Figure 3.1. Clay pot", False),
        ("See 「急須」 for the shapes.", "See Section 2, “Pots” for the shapes.", False),
        ("Pour it over all of the leaves. 蓋をします。", "Pour it over all of the leaves. Close the lid.", False),
        ("図3.1 急須", "Figure 3.1. Teapot", True),
        ("USB 端子", "USB port", True),
        ("The Book of Tea を読みます。", "Read The Book of Tea.", True),
    ],
)
def test_english_on_a_japanese_page_is_no_translation(ja, en, expected):
    assert is_translated(ja, en) == expected


@pytest.mark.parametrize(
    ("query", "found", "not_found"),
    [
        ("tea pot", "Two Tea-pots", "tea potter"),
        ("dry", "dried", "laundry"),
        ("ＵＳＢ", "USB端子", "USBC"),
        ("注ぐ", "注いで", "注意"),
        ("保存する", "保存します", "保存先"),
        ("フィルター", "フィルタを", "フィル"),
        ("C++", "in c++.", "in C."),
        ("100%", "100% tea", "1000"),
        ('"', 'say "tea"', "tea"),
        ("a OR", "a or b", "a"),
    ],
)
def test_what_a_query_matches(query, found, not_found):
    pattern = search_pattern(query, exact=False)
    assert pattern.search(found)
    assert not pattern.search(not_found)


def test_an_exact_query_has_no_inflections():
    assert not search_pattern("pot", exact=True).search("pots")
