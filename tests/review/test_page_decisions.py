"""In a browser: each action makes the one decision that was meant."""

from selenium.webdriver import Keys

from taiyaku import Selection

MOTION, BOOK = "長周期地震動", "定跡書"


def test_one_key_picks_from_the_shortlist_and_another_pick_replaces_it(page, made, decided):
    page.open("category")
    page.press("2")
    assert [(row["en"], row["relation"]) for row in made.rows("decisions")] == [("Science", "broader")]
    assert page.texts("#show option")[:1] == ["Doubtful (0)"]
    page.press("h", "e")
    assert decided() == [("科学/火山", "Science/Earthquakes", "accepted")]
    assert page.message == "Accepted: 火山 → Earthquakes (exact). It replaced accepted: 火山 → Science (broader)"
    page.reload()
    page.press("u")
    assert decided() == [("科学/火山", "Science", "accepted")]
    page.open("overview")
    figures = dict(zip(page.texts("#overview-category dt"), page.texts("#overview-category dd"), strict=True))
    assert (figures["doubtful"], figures["decided"]) == ("0", "1")


def test_a_double_click_and_a_space_after_it_decide_once(page, decided):
    page.open("term")
    page.pointer().double_click(page.find("[data-key=a]")).perform()
    page.settle()
    page.press(Keys.SPACE, Keys.ENTER)
    assert (decided(), page.item) == ([(MOTION, "ground", "accepted")], BOOK)


def test_typing_in_a_filter_chooses_a_list(page, decided):
    page.open("category")
    page.press("/", Keys.TAB, "u", "n")
    assert page.browser.switch_to.active_element.get_attribute("id") == "show"
    assert (set(page.texts("#items b")), decided()) == ({"火山", "地震学会", "落語"}, [])


def test_rejections_stay_on_their_item_however_slow_the_replies(page, slow, decided):
    page.open("term")
    with slow("decisions"):
        page.type("rrr")
    page.settle()
    assert decided() == [(MOTION, "ground", "rejected"), (MOTION, "ground motion", "rejected")]
    assert (page.item, page.texts("#detail h2 .status")) == (MOTION, ["no candidate"])


def test_an_item_that_is_not_on_screen_yet_is_not_decided(page, slow, decided):
    page.open("term")
    with slow("decisions"):
        page.type("11")
    page.settle()
    with slow("item"):
        page.type("ja")
        assert page.message.startswith("Nothing was decided")
    page.settle()
    assert decided() == [(MOTION, "ground", "accepted")]


def test_an_item_with_one_rejection_is_still_open(page):
    page.open("term")
    page.press("r")
    page.reload()
    assert (page.texts("#items [aria-current] .answer"), page.item) == (["ground motion"], MOTION)
    assert "Decided (0)" in page.texts("#show option")


def test_a_synonym_keeps_what_was_accepted_and_a_correction_rejects_it(page, decided):
    page.open("term")
    page.press("2", "k", "c", "shaking", Keys.ENTER)
    assert decided() == [(MOTION, "ground motion", "accepted"), (MOTION, "shaking", "accepted")]
    page.press("c", "book of openings", Keys.ENTER)
    assert decided()[:2] == [(BOOK, "book of openings", "accepted"), (BOOK, "opening book", "rejected")]
    page.press("u", "u", "h", "s")
    assert {row[1] for row in decided()} == {"ground", "ground motion"}


def test_a_correction_of_the_spelling_alone_rejects_nothing(page, decided):
    page.open("term")
    page.press("c", "Ground", Keys.ENTER)
    assert (decided(), page.message) == ([(MOTION, "Ground", "accepted")], f"Accepted: {MOTION} → Ground")


def test_no_counterpart_and_not_a_term(page, made, decided):
    page.open("term")
    page.press("t", "0")
    page.open("category?show=no+candidate")
    page.press("0")
    assert decided() == [
        ("科学/地震学会", "", "no counterpart"),
        (BOOK, "", "no counterpart"),
        (MOTION, "", "not a term"),
    ]
    assert not {MOTION, BOOK} & {row["ja"] for row in made.rows("terms", Selection(all=True))}
    page.press("k", "x")
    assert len(decided()) == 2


def test_many_rows_are_one_step(page, decided):
    page.open("term")
    page.press("v", "j", "v", "R")
    assert decided() == [(BOOK, "opening book", "rejected"), (MOTION, "ground", "rejected")]
    page.press("u")
    page.click("#many button")
    page.click("#many [data-key=A]")
    assert ([row[2] for row in decided()], page.message) == (["accepted"] * 3, "Accepted: 3 rows")


def test_a_refused_correction_keeps_its_text_and_its_error_goes(page, decided):
    page.open("term")
    page.press("c", "gろうnd", Keys.ENTER)
    assert "input method" in page.texts("dialog .error")[0]
    assert (page.find("#corrected").get_property("value"), decided()) == ("gろうnd", [])
    page.press(Keys.BACKSPACE)
    assert page.texts("dialog .error") == [""]
    page.click("#cancel")
    page.open("document")
    page.press("c", "https://quake.example/ja", Keys.ENTER)
    assert (page.texts("#matches"), decided()) == (["0 found"], [])


def test_composing_neither_searches_nor_saves(page, decided):
    def compose(text):
        page.browser.execute_cdp_cmd("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        # While an input method composes, every key reaches the page with this code.
        keydown = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        page.browser.execute_cdp_cmd("Input.dispatchKeyEvent", keydown)
        page.settle()

    page.open("term")
    page.press("/")
    compose("こうh")
    assert (len(page.texts("#items b")), page.browser.switch_to.active_element.get_attribute("id")) == (3, "search")
    page.browser.execute_cdp_cmd("Input.insertText", {"text": "降灰"})
    page.settle()
    assert page.texts("#items b") == ["降灰予報"]
    page.press(Keys.ENTER, "+")
    page.find("#new-en").send_keys("ashfall")
    page.find("#new-ja").clear()
    page.find("#new-ja").click()
    compose("かざんばい")
    assert decided() == []
    page.browser.execute_cdp_cmd("Input.insertText", {"text": "火山灰"})
    page.press(Keys.ENTER)
    assert (decided(), page.texts("#items b")) == ([("火山灰", "ashfall", "accepted")], ["火山灰"])


def test_the_choice_that_was_clicked_is_saved_though_a_search_answers_late(page, slow, decided):
    page.open("category")
    page.press("c", "s")
    with slow("items"):
        page.type("ci")
        page.pointer().click(page.browser.find_element("xpath", "//ol[@id='choices']/li[b='Volcanoes']")).perform()
    page.settle()
    page.click("#save")
    assert decided() == [
        ("科学/火山", "Science/Earthquakes", "rejected"),
        ("科学/火山", "Science/Volcanoes", "accepted"),
    ]


def test_a_category_is_linked_with_the_mouse_in_the_trees(page, made):
    page.open("category?trees=1")
    assert (page.texts("#trees [aria-current] .name"), len(page.texts("#lines .chosen"))) == (
        ["火山", "Earthquakes"],
        1,
    )
    page.click("#trees [data-path='落語'] .name")
    page.click("#trees [data-path='Games'] .name")
    page.find("#relation").send_keys("b")
    page.click("#save")
    assert [(row["ja"], row["en"], row["relation"]) for row in made.rows("decisions")] == [("落語", "Games", "broader")]


def test_sentence_pairs_and_concepts_are_decided(with_concept, page, made):
    page.open("sentence")
    page.press("c", Keys.END, " Forecast.", Keys.ENTER)
    assert [row["en"] for row in made.rows("sentences", Selection(accepted=True))] == ["Ashfall. Forecast."]
    page.open("concept?show=all")
    assert page.texts("#candidates .name") == ["地震 = earthquake", "震動 = quake"]
    page.press("A")
    assert {row["en"] for row in made.rows("terms", Selection(accepted=True))} == {"earthquake", "quake"}
