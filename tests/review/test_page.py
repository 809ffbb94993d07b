"""The page in headless Chromium."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait


class Page:
    def __init__(self, browser):
        self.browser = browser

    def settle(self):
        script = "setTimeout(() => arguments[0](document.body.getAttribute('aria-busy')), 20)"
        WebDriverWait(self.browser, 60, 0.02).until(lambda browser: browser.execute_async_script(script) == "false")

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()
        self.settle()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()
        self.settle()


@pytest.fixture
def page(browser, server):
    browser.get(server.url)
    opened = Page(browser)
    opened.settle()
    yield opened
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert all(url.startswith(server.url) for url in loaded)
    assert [line for line in browser.get_log("browser") if line["source"] != "network"] == []


def decided(made):
    return [(row["ja"], row["en"], row["decision"], row["relation"]) for row in made.rows("decisions")]


def test_overview_plots(page):
    assert len(page.texts("figure svg")) == 6
    assert page.texts(".card:nth-child(2) dd")[:3] == ["6", "3", "3"]


def test_terms_from_the_keyboard(page, made):
    page.press("3")
    assert page.texts("#detail mark") == ["長周期地震動", "grounds"]
    page.press("ra", "c", "book of openings", Keys.ENTER, "r")
    assert decided(made) == [
        ("定跡書", "book of openings", "accepted", None),
        ("定跡書", "opening book", "rejected", None),
        ("寄席文字", "lettering", "rejected", None),
        ("長周期地震動", "ground", "rejected", None),
        ("長周期地震動", "ground motion", "accepted", None),
    ]
    page.press("uu")
    assert page.texts("#items [aria-current] b") == ["定跡書"]
    page.press("kx")
    assert decided(made) == [("長周期地震動", "ground", "rejected", None)]


def test_a_link_is_corrected_by_searching_the_english_tree(page, made):
    page.press("2")
    assert page.texts(".tree [aria-current] b") == ["火山", "Earthquakes"]
    assert len(page.texts("#lines .chosen")) == 1
    assert "落語" in page.texts("#tree-ja .unmatched b")
    page.press("c", "volc", Keys.ENTER)
    assert decided(made) == [
        ("科学/火山", "Science/Earthquakes", "rejected", None),
        ("科学/火山", "Science/Volcanoes", "accepted", "exact"),
    ]
    page.press("u", "l", "e")
    assert decided(made) == [("科学/火山", "Science", "accepted", "exact")]


def test_an_unmatched_category_is_linked_with_the_mouse(page, made):
    page.press("2")
    page.click("#tree-ja [title='落語'] b")
    page.click("#tree-en [title='Games'] button")
    page.click("#tree-en [title='Games/Board_Games'] b")
    page.press(Keys.TAB, "b", Keys.ENTER)
    assert decided(made) == [("落語", "Games/Board_Games", "accepted", "broader")]


def test_a_refused_correction_says_why_and_changes_nothing(page, made):
    page.press("4")
    page.press("c", "https://no.example/", Keys.ENTER)
    assert "there is no document" in page.texts("#message.error")[0]
    assert decided(made) == []


def test_search_shows_markup_as_text(page, awkward):
    page.press("3")
    page.press("/", "okusaga", Keys.ENTER)
    assert page.texts("#detail blockquote p") == [awkward["formula"], awkward["markup"]]
    assert page.texts("#detail script") == []


def test_concepts(with_concept, page):
    page.press("5")
    page.press("/", "地震", Keys.ENTER)
    assert page.texts(".card:first-child .concept .chip") == ["地震preferred", "震動", "earthquakepreferred", "quake"]
