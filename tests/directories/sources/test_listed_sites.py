import gzip
import threading
from itertools import pairwise

import pytest

from taiyaku import limits
from taiyaku.pipeline.stages import fetching

ENGLISH = "This is the story of the volcano, and of the people that live with it."
JAPANESE = "火山の近くで暮らす人々の記録です。"


def page(text):
    return f"<html><head><title>T</title></head><body><nav>Menu</nav><article><p>{text}</p></article></body></html>"


@pytest.fixture
def fetch(collection, write):
    """Lists some URLs, fetches them, and returns the text or the failure of each."""

    def fetch(*urls, lang="en", **options):
        table = write("sites.tsv", "lang\tcategory\turl\n" + "".join(f"{lang}\tSites\t{url}\n" for url in urls))
        collection.crawl(table, **{"fetch": True, "allow_private": True, **options})
        outcomes = dict(collection.query("SELECT url, coalesce(text, failure) FROM pages"))
        return [outcomes[url] for url in urls]

    return fetch


def test_main_text_is_fetched_once_with_an_honest_name(fetch, server):
    server.routes = {"/": (302, {"Location": "/home"}, ""), "/home": page(ENGLISH)}
    assert fetch(server.url()) == fetch(server.url()) == [ENGLISH]
    assert server.paths() == ["/robots.txt", "/", "/home"]
    assert all(request.headers["User-Agent"].startswith("taiyaku/") for request in server.requests)


@pytest.mark.parametrize(
    ("mark", "encoding", "declared"),
    [
        ("①", "cp932", "Shift_JIS"),
        ("㎝", "euc_jis_2004", "EUC-JP"),
        ("①", "cp932", ""),
        ("", "iso2022_jp", ""),
        ("①", "utf-8", "ISO-8859-1"),
    ],
)
def test_japanese_pages_in_any_charset(fetch, server, mark, encoding, declared):
    content_type = f"text/html; charset={declared}" if declared else "text/html"
    server.routes["/"] = 200, {"Content-Type": content_type}, page(mark + JAPANESE).encode(encoding)
    assert fetch(server.url(), lang="ja") == [mark + JAPANESE]


def test_a_page_in_the_euc_jp_of_windows(fetch, server):
    server.routes["/"] = page("@" + JAPANESE).encode("euc_jp").replace(b"@", b"\xfc\xe2")
    assert fetch(server.url(), lang="ja") == ["髙" + JAPANESE]


def test_ruby_readings_are_not_words(fetch, server):
    server.routes["/"] = page(JAPANESE.replace("火山", "<ruby>火山<rp>(</rp><rt>かざん</rt><rp>)</rp></ruby>"))
    assert fetch(server.url(), lang="ja") == [JAPANESE]


def test_each_failure_has_its_reason(fetch, server):
    outcomes = {
        "/secret": (page(ENGLISH), "forbidden by robots.txt"),
        "/to-secret": ((301, {"Location": "/secret"}, ""), "forbidden by robots.txt"),
        "/gone": ((410, {}, ""), "HTTP 410"),
        "/loop": ((302, {"Location": "/loop"}, ""), "too many redirects"),
        "/to-file": ((302, {"Location": "file:///no-such-file"}, ""), "not an http or https URL"),
        "/pdf": ((200, {"Content-Type": "application/pdf"}, "%PDF"), "not an HTML or text page"),
        "/bomb": ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 6 * limits.MB)), "larger than 5 MB"),
        "/cut": ((200, {"Content-Length": 999}, "<p>"), "the answer was broken off or malformed"),
        "/blank": ("<html></html>", "no text"),
        "/ja": (page(JAPANESE), "in another language"),
        "/de": (page("Der Vulkan ist hoch und wir wohnen gern in seiner Nähe. " * 6), "in another language"),
    }
    server.routes = {path: answer for path, (answer, _) in outcomes.items()}
    server.routes["/robots.txt"] = "User-agent: taiyaku\nDisallow: /secret\n"
    assert fetch(*map(server.url, outcomes)) == [reason for _, reason in outcomes.values()]
    assert "/secret" not in server.paths()
    assert fetch("http://nowhere.invalid/", "ftp://site.test/") == ["unknown host", "not an http or https URL"]


def test_a_silent_server_times_out(fetch, server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REQUEST_SECONDS", 0.1)
    over = threading.Event()
    server.routes["/robots.txt"] = lambda _: over.wait(30) and ""
    assert fetch(server.url()) == ["timed out"]
    over.set()


def test_private_addresses_are_refused_by_default(fetch, server):
    server.routes["/"] = page(ENGLISH)
    urls = [server.url(), f"http://127.0.0.1:{server.server_port}/"]
    assert all("private" in outcome for outcome in fetch(*urls, allow_private=False))
    assert server.requests == []
    assert fetch(*urls) == [ENGLISH, ENGLISH]


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.15", 0), ("", 0.15)])
def test_requests_to_one_host_keep_their_distance(fetch, server, robots, delay):
    server.routes["/robots.txt"] = robots
    fetch(server.url("/a"), server.url("/b"), delay=delay)
    assert [later.time - earlier.time >= 0.15 for earlier, later in pairwise(server.requests)] == [True, True]


def test_hosts_are_fetched_side_by_side(fetch, server):
    everyone = threading.Barrier(20, timeout=20)
    server.routes["/"] = lambda _: (404, {}, str(everyone.wait()))
    assert fetch(*(server.url(host=f"host{n}") for n in range(20))) == ["HTTP 404"] * 20


def test_retry_after_is_obeyed(fetch, server):
    answers = iter([(429, {"Retry-After": "1"}, ""), page(ENGLISH)])
    server.routes["/"] = lambda _: next(answers)
    assert fetch(server.url()) == [ENGLISH]
    assert server.requests[2].time - server.requests[1].time >= 1


def test_a_host_that_asks_for_a_long_pause_is_left_alone(fetch, server):
    server.routes["/a"] = 503, {"Retry-After": "86400"}, ""
    assert fetch(server.url("/a"), server.url("/b")) == ["the host asks for too long a pause"] * 2
    assert server.paths() == ["/robots.txt", "/a"]


def test_a_passing_failure_is_retried_and_never_replaces_a_text(fetch, server):
    server.routes = {"/robots.txt": (500, {}, ""), "/": page(ENGLISH)}
    assert fetch(server.url()) == ["HTTP 500 for robots.txt"]
    del server.routes["/robots.txt"]
    assert fetch(server.url()) == [ENGLISH]
    server.routes["/"] = 500, {}, ""
    assert fetch(server.url(), refetch=True) == [ENGLISH]
    server.routes["/"] = page("The news.")
    assert fetch(server.url(), refetch=True) == ["The news."]


def test_parked_domains_are_left_out(fetch, server):
    server.routes = {"/": lambda request: page(f"The domain {request.host} is for sale."), "/real": page(ENGLISH)}
    *parked, real = fetch(*(server.url(host=host) for host in "abc"), server.url("/real"))
    assert all("parked" in outcome for outcome in parked)
    assert real == ENGLISH


def test_an_interrupted_fetch_resumes(fetch, server, monkeypatch):
    def interrupted(sites, *_):
        yield next(sites)
        raise KeyboardInterrupt

    server.routes = {"/a": page(ENGLISH), "/b": page("The other page.")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fetching, "track", interrupted)
        fetch(server.url("/a"), server.url("/b"))
    assert fetch(server.url("/a"), server.url("/b")) == [ENGLISH, "The other page."]
    assert server.paths().count("/a") == 1


@pytest.mark.parametrize(
    "answer", [(503, {}, ""), (403, {}, ""), "<html></html>", page("We are moving all of the sites to a new server.")]
)
def test_a_refetch_that_fails_keeps_the_texts(fetch, server, answer):
    texts = {f"/{number}": f"{ENGLISH} This is part {number}." for number in range(3)}
    server.routes = {path: page(text) for path, text in texts.items()}
    fetch(*map(server.url, texts))
    server.routes = dict.fromkeys(texts, answer)
    assert fetch(*map(server.url, texts), refetch=True) == list(texts.values())
