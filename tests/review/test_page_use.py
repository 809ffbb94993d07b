"""In a browser: finding, judging and leaving, for any eyes and in any window."""

import csv

import pytest
from selenium.webdriver import Keys

TABS = ["overview", "category?trees=1", "category?show=all", "term", "document", "sentence", "words?q=地震"]
# The text whose contrast with what is behind it is under WCAG's 4.5.
FAINT_TEXT = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const light = (colour) => channels(colour).slice(0, 3).map((each) => each / 255)
  .map((each) => (each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4))
  .reduce((sum, each, i) => sum + each * [0.2126, 0.7152, 0.0722][i], 0.05);
const behind = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
};
const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
const texts = [...document.querySelectorAll("body *")].filter((each) => hasText(each) && each.checkVisibility());
return [texts.length, texts.filter((each) => !each.closest(":disabled")).filter((each) => {
  const ratio = light(getComputedStyle(each).color) / light(behind(each));
  return Math.max(ratio, 1 / ratio) < 4.5 || getComputedStyle(each).opacity < 1;
}).map((each) => each.outerHTML)];
"""


def test_search_as_one_types_and_the_address_keeps_the_place(page):
    page.open("term")
    page.press("/", "地震")
    assert page.texts("#items b") == ["地震", "長周期地震動"]
    page.press(Keys.ENTER, "j", "f")
    page.click("dialog [data-path='科学'] .name")
    page.press("j", "]", "[")
    page.reload()
    assert (page.item, page.texts("#field button")[0]) == ("長周期地震動", "fField: 科学")
    assert page.find("#search").get_property("value") == "地震"
    page.press("/", Keys.BACKSPACE)
    assert page.texts("#items b") == ["長周期地震動"]


def test_a_field_is_found_in_either_tree(page):
    page.open("term?show=all")
    page.press("f", "game", Keys.ENTER)
    assert (page.texts("#field button")[0], page.texts("#items b")) == ("fField: Games", ["定跡書"])


def test_an_error_goes_when_it_is_no_longer_true(page):
    page.open(f"term?field={'x' * 3000}")
    assert page.message.startswith("there is no category") and len(page.message) < 500
    page.click("#field button + button")
    assert (page.message, len(page.texts("#items b"))) == ("", 3)


def test_a_link_is_shown_with_its_evidence_and_both_categories(page):
    page.open("category")
    assert page.texts("#reasons li") == ["For, fair The names mean much the same"]
    assert page.texts(".side .listings li") == [
        "火山の話 降灰予報の解説 open",
        "Shaking Long-period ground motion open",
    ]
    assert page.find(".side .listings a").get_attribute("href") == "https://ash.example/ja"
    assert page.texts("#items .answer") == ["= exact Earthquakes"]


def test_markup_stays_text_and_unrelated_uses_are_not_shown_as_a_pair(page, awkward):
    page.open("term?q=okusaga")
    assert page.texts("#detail blockquote.pair p") == [awkward["formula"], " ".join(awkward["markup"].split())]
    assert page.texts("#detail script") == []
    page.open("term")
    assert page.texts("#detail blockquote.apart mark") == ["長周期地震動", "grounds"]


def test_senses_are_counted_where_they_were_chosen(with_concept, page):
    page.open("words")
    page.press("/", "地震")
    assert page.texts(".card:first-child .sense") == ["earthquake in 1 document 科学 › 地震 1"]
    assert page.texts(".card:first-child .concept .chip") == ["地震preferred", "震動", "earthquakepreferred", "quake"]
    assert page.texts("blockquote") == []


def test_what_was_accepted_is_downloaded(page, tmp_path):
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.open("term")
    page.press("2", "d")
    page.find("#rows").send_keys("Only")
    page.find("#format").send_keys("tsv")
    page.click("#save")
    page.wait((tmp_path / "terms.tsv").exists)
    with (tmp_path / "terms.tsv").open(encoding="utf-8") as stream:
        assert [row[:2] for row in csv.reader(stream, delimiter="\t")][1:] == [["長周期地震動", "ground motion"]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(page, made, scheme):
    made.reject("term", "長周期地震動", "ground")
    made.accept("category", "科学/地震", "Science")
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    for tab in TABS:
        page.open(tab)
        count, faint = page.browser.execute_script(FAINT_TEXT)
        assert (count > 20, faint) == (True, [])


def test_a_narrow_window_keeps_the_item_readable(page):
    metrics = {"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        for tab in TABS:
            page.open(tab)
            assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 380
        page.open("category")
        assert min(each.size["width"] for each in page.browser.find_elements("css selector", ".side, .what")) > 250
    finally:
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_focus_is_seen_reaches_every_action_and_comes_back_from_a_dialog(page, decided):
    page.open("term")
    reached = set()
    describe = "const e = document.activeElement; return [e.dataset.key ?? e.id, getComputedStyle(e).outlineStyle]"
    while "c" not in reached:
        page.type(Keys.TAB)
        name, outline = page.browser.execute_script(describe)
        assert outline == "solid"
        reached.add(name)
    assert {"search", "show", "f", "items", "a", "s", "r", "d", "rerun"} <= reached
    page.press(Keys.ENTER)
    assert page.browser.switch_to.active_element.get_attribute("id") == "corrected"
    page.press(Keys.ESCAPE)
    assert (page.browser.execute_script(describe)[0], decided()) == ("c", [])


class TestOnARealRun:
    @pytest.fixture
    def database(self, shop):
        return shop

    def test_a_rerun_is_started_and_followed(self, page, shop):
        page.open("category?show=all&q=ピアノ")
        page.press("0")
        assert page.texts("#rerun") == ["Rerun (out of date)"]
        page.click("#rerun")
        page.click("#start")
        assert "working…" in page.texts("#stages td")
        page.wait(lambda: page.message)
        page.wait(lambda: not page.texts("progress"))
        assert page.message == "The run has finished."
        assert "confident links" in page.texts("dialog pre")[0]
        assert set(shop.status().values()) == {"current"}

    def test_an_english_listing_is_placed(self, page, shop):
        page.open("placement?lang=en&q=Piano+bench")
        assert page.texts(".side h3") == ["ピアノ", "Piano bench"]
        page.press("c", "ギター", Keys.ENTER)
        (row,) = [row for row in shop.rows("placements") if row["title"] == "Piano bench"]
        assert (row["category"], row["status"]) == ("楽器/ギター", "accepted")
