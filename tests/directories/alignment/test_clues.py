import numpy as np
import pytest

from taiyaku.directories.alignment.clues import Clues, DocumentFacts, namesakes, weigh


@pytest.mark.parametrize(
    ("ja", "en", "paired"),
    [
        ("help/ja/請求/refund.md", "help/en-US/billing/refund.html", True),
        ("docs/intro.ja.md", "docs/intro.md", True),
        ("https://tea.example/ja/pots/", "https://www.tea.example/pots", True),
        ("https://ja.tea.example/pots", "https://en.tea.example/pots", True),
        ("https://tea.example/about", "https://coffee.example/about", False),
        ("ja/jam.md", "en/m.md", False),
    ],
)
def test_addresses_that_differ_only_in_language(ja, en, paired):
    assert namesakes([ja], [en]) == [(0, 0)] * paired


def test_a_name_that_recurs_needs_its_folder():
    assert namesakes(["ja/a/index.md", "ja/b/index.md"], ["en/b/index.md", "en/c/index.md"]) == [(1, 0)]


def test_pictures_and_outlines_part_pages_whose_words_are_alike():
    pages = {0: "h #green\np >sencha\np", 1: "h #black\ni >assam\ni\ni", 2: "h #other\nc"}
    clues = Clues(*[DocumentFacts([], pages, np.ones(3))] * 2)
    assert {0, 4, 8} <= set(clues.candidates().tolist())
    levels = clues.levels(np.array([0, 0]), np.array([0, 1]), np.zeros(2, bool))
    assert set(levels) == {"marks", "outline"}
    assert all(right > wrong for right, wrong in levels.values())


def test_names_count_only_where_they_go_with_likely_pairs():
    named = {"name": np.tile([1, 0, 0], 500)}
    assert weigh(named, np.tile([1.0, 0, 0], 500))[0] > 4
    assert weigh(named, np.tile([0, 1.0, 0], 500))[0] == weigh(named, np.tile([0, 1.0, 0], 500))[1]
