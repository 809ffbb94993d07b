"""The static site, opened from its folder in Chromium."""

import pytest
from selenium.webdriver.support.ui import WebDriverWait

from taiyaku import Database, Selection, TaiyakuError
from taiyaku.directories.merging import site


def texts(browser, selector):
    return [each.get_attribute("textContent") for each in browser.find_elements("css selector", selector)]


def wait_for(browser, selector, text):
    script = "return [...document.querySelectorAll(arguments[0])].some(each => each.textContent.includes(arguments[1]))"
    WebDriverWait(browser, 60, 0.02).until(lambda browser: browser.execute_script(script, selector, text))


def follow(browser, *names):
    for name in names:
        wait_for(browser, "main a", name)
        browser.find_element("link text", name).click()
        wait_for(browser, "h1", name)


def search(browser, words):
    browser.find_element("css selector", "input").clear()
    browser.find_element("css selector", "input").send_keys(words)
    WebDriverWait(browser, 60, 0.02).until(lambda browser: browser.title == words)


@pytest.fixture
def sample_site(browser, sample_db, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "LISTINGS_PER_FILE", 7)
    monkeypatch.setattr(site, "TITLES_PER_FILE", 50)
    Database(sample_db).export("directory", tmp_path / "サイト 1", format="site")
    browser.get((tmp_path / "サイト 1/index.html").as_uri())
    wait_for(browser, "h1", "Top")


@pytest.mark.usefixtures("sample_site")
def test_browsing_shows_both_languages_and_pairs_side_by_side(browser):
    follow(browser, "Science", "Earth Sciences", "Geology", "Volcanoes")
    assert texts(browser, "h1 .other") == ["火山"]
    pair = browser.find_element("css selector", ".entry:has(article + article)")
    assert [each.get_attribute("lang") for each in pair.find_elements("css selector", "article")] == ["en", "ja"]
    browser.back()
    wait_for(browser, "h1", "Geology")
    assert "model-written" in texts(browser, "footer")[0]


@pytest.mark.usefixtures("sample_site")
@pytest.mark.parametrize("words", ["将棋の定跡", "SHOGI move", "ｼｮｳｷﾞ zzz"])
def test_search_finds_a_listing_in_either_language(browser, words):
    search(browser, words)
    if "zzz" in words:
        wait_for(browser, "main", "Nothing found")
    else:
        wait_for(browser, ".entry", "将棋の定跡")
        assert texts(browser, "h3 .mark")[:2] == ["Japanese", "gloss"]


@pytest.mark.usefixtures("sample_site")
def test_pages_of_a_search_leave_nothing_out(browser, sample_db):
    search(browser, ".example")
    seen = []
    while True:
        wait_for(browser, ".pages", str(len(seen) + 1))
        seen.append([each.get_attribute("href") for each in browser.find_elements("css selector", "h3 a")])
        if not (following := browser.find_elements("partial link text", "Next")):
            break
        following[0].click()
    assert sum(map(len, seen)) == sum(bool(row["url"]) for row in Database(sample_db).rows("directory"))


def test_text_stays_text(browser, shop, tmp_path):
    shop.export("directory", tmp_path / "site", Selection(into="ja"), format="site")
    browser.get((tmp_path / "site/index.html").as_uri())
    wait_for(browser, "h1", "トップ")
    search(browser, "atlas")
    wait_for(browser, ".entry", "<img src=x")
    assert browser.find_elements("css selector", "img, a[href^=javascript]") == []


def test_only_an_earlier_site_is_replaced(shop, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for into in ("ja", "en"):
        shop.export("directory", tmp_path, Selection(into=into), format="site")
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert 'receive("tree",["en"' in (tmp_path / site.DATA_FOLDER / "tree.js").read_text(encoding="utf-8")
    (tmp_path / "own").mkdir()
    (tmp_path / "own/index.html").write_text("mine")
    with pytest.raises(TaiyakuError, match="not from an earlier export"):
        shop.export("directory", tmp_path / "own", format="site")
    assert [path.read_text() for path in (tmp_path / "own").iterdir()] == ["mine"]
