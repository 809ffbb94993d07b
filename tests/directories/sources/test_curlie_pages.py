"""Model-written pages, in the layout that curlie.org had in August 2026."""

from urllib.parse import quote

import pytest

from taiyaku.errors import TaiyakuError

CREDIT = (
    "With content from Curlie.org - the largest human-edited directory of the web. "
    "Contribute by submitting a website or becoming an editor."
)


def items(links):
    return "".join(f'<div class="cat-item"><a href="{quote(link)}">x</a></div>' for link in links)


def frame(title, code, body, languages):
    return f"""<title>Curlie - {title}</title>
        <form id="search-form"><input type="hidden" name="lang" value="{code}"></form>{body}
        <section class="results alt-language">{items(languages)}</section>"""


def front(code, tops, languages=()):
    cells = "".join(
        f'<aside><h2 class="top-cat"><a href="{quote(top)}/">x</a></h2>'
        f'<h3 class="sub-cat"><a href="{quote(top)}/Popular/">y</a></h3></aside>'
        for top in tops
    )
    return frame("Links for all", code, f'<section id="category-section">{cells}</section>', languages)


def category(code, path, children=(), languages=()):
    body = f"""<div class="current-cat">{path}</div>
        <div id="description-text">About it. <a href="/desc/{path}">Read on</a></div>
        <section id="subcategories-section">{items(children)}</section>
        <div class="site-item"><div class="site-title"><a href="http://{code}.example/{path}">A site</a></div></div>"""
    return frame(path.replace("/", ": ").replace("_", " "), code, body, languages)


def site(at=""):
    others = [f"{at}/ja/科学", f"{at}/zh_CN/科学", f"{at}/ast/Ciencia", f"{at}/de/Wissenschaft"]
    pages = {
        "/en/": front("en", [f"{at}/en/Science"], [f"{at}/ja", f"{at}/fur"]),
        "/en/Science/": category("en", "Science", languages=others),
        "/ja/": front("ja", [f"{at}/ja/科学", f"{at}/ja/Kids_and_Teens"], [f"{at}/en", f"{at}/zh_TW"]),
        "/ja/科学/": category("ja", "科学", [f"{at}/ja/科学/地震"], [f"{at}/zh_CN/科学", f"{at}/fur/Sience"]),
        "/ja/科学/地震": category("ja", "科学/地震"),
        "/ja/Kids_and_Teens/": category("ja", "Kids_and_Teens"),
        "/ja/Adult": category("ja", "Adult"),
        "/zh_CN/科学": category("zh_CN", "科学"),
        "/ast/Ciencia": category("ast", "Ciencia"),
    }
    return {quote(at + path): page for path, page in pages.items()}


@pytest.mark.parametrize("at", ["", "/copy"])
def test_a_walk_from_the_front_pages_gives_the_paths_of_the_download(collection, server, at):
    server.routes = site(at)
    collection.crawl(server.url(f"{at}/en/"), server.url(f"{at}/ja/"))
    assert [row[:2] for row in collection.listings()] == [
        ("en", "Science"),
        ("ja", "Kids_and_Teens/International/Japanese"),
        ("ja", "World/Japanese/科学"),
        ("ja", "World/Japanese/科学/地震"),
    ]
    assert collection.query("SELECT path, target FROM editor_links") == [("World/Japanese/科学", "Science")]
    assert collection.query("SELECT description FROM categories WHERE path = 'Science'") == [("About it.",)]
    assert all(CREDIT in credit for (credit,) in collection.query("SELECT credit FROM sources"))


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("path", "adult", "listed"),
    [
        ("/ja/科学/地震", False, [("ja", "World/Japanese/科学/地震")]),
        ("/ja/Adult", True, [("ja", "Adult/World/Japanese")]),
        ("/ja/Adult", False, []),
        ("/zh_CN/科学", True, []),
        ("/ast/Ciencia", True, []),
    ],
)
def test_a_page_is_of_its_own_language(collection, server, write, saved, path, adult, listed):
    server.routes = site()
    sources = [
        write(f"{number}.html", server.routes[quote(each)]) if saved else server.url(each)
        for number, each in enumerate(["/en/Science/", path])
    ]
    collection.crawl(*sources, adult=adult)
    assert [row[:2] for row in collection.listings()] == [("en", "Science"), *listed]


def test_a_shop_with_a_category_section_is_no_directory(collection, server):
    server.routes["/"] = '<section id="category-section"><a href="/shoes/">Shoes</a></section>'
    with pytest.raises(TaiyakuError, match="not a directory page"):
        collection.crawl(server.url("/"))


@pytest.mark.parametrize("files", ["", "-s.tsv"])
def test_the_download_is_credited_in_the_prescribed_words(collection, write, dump, tar, files):
    collection.crawl(write("all.tar.gz", tar({name: text for name, text in dump.items() if name.endswith(files)})))
    assert CREDIT in collection.query("SELECT credit FROM sources")[0][0]


def test_other_content_in_curlies_layout_has_its_own_credit(collection, write, dump, tar, sample):
    collection.crawl(
        write("own.tar.gz", tar(dump | {"curlie-rdf/credits.txt": "Listings by\r\nAoi Books.\r\n"})), sample
    )
    credits = {credit for (credit,) in collection.query("SELECT credit FROM sources")}
    assert credits == {"Listings by Aoi Books.", "The listings are taiyaku's sample, which is model-written."}
