from urllib.parse import quote

import pytest

from taiyaku.errors import TaiyakuError
from taiyaku.pipeline.settings import CrawlOptions
from taiyaku.pipeline.stages import crawl_plan
from taiyaku.pipeline.stages.run import crawl


def file_server(content, version, cut_at=None):
    """Answers as a server of static files does, and breaks off after `cut_at` bytes."""

    def answer(request):
        headers = {"ETag": f'"{version}"', "Content-Type": "application/gzip"}
        if request.headers["If-None-Match"] == headers["ETag"]:
            return 304, headers, b""
        if request.headers["If-Range"] == headers["ETag"]:
            start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            return 206, headers | {"Content-Length": len(content) - start}, content[start:cut_at]
        return 200, headers | {"Content-Length": len(content)}, content[:cut_at]

    return answer


def test_curlie_is_downloaded_cached_and_updated(collection, server, dump, tar, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(crawl_plan, "CURLIE_DOWNLOAD", server.url("/directory-dl"))
    monkeypatch.chdir(tmp_path)
    server.routes = {"/directory-dl": (302, {"Location": "/all"}, ""), "/all": file_server(tar(dump), 1)}
    assert collection.crawl("curlie")["ja documents"] == 2
    server.routes["/all"] = file_server(b"never sent, as the version is the same", 1)
    assert collection.crawl("curlie")["ja documents"] == 2
    dump["curlie-rdf/rdf-A-c.tsv"] += "http://new.example/\t新着\t新しい。\t4\n"
    server.routes["/all"] = file_server(tar(dump), 2)
    assert collection.crawl("curlie")["ja documents"] == 3
    server.routes["/all"] = 503, {}, ""
    assert collection.crawl("curlie")["ja documents"] == 3
    assert "the cached copy is used" in caplog.text


@pytest.mark.parametrize("version", [1, 2])
def test_a_broken_download_resumes_unless_the_file_has_changed(collection, server, dump, tar, version):
    content = tar(dump)
    server.routes["/d.tar.gz"] = file_server(content, 1, cut_at=200)
    with pytest.raises(TaiyakuError, match="again to resume"):
        collection.crawl(server.url("/d.tar.gz"))
    server.routes["/d.tar.gz"] = file_server(content if version == 1 else tar(dump, "w:xz"), version)
    assert collection.crawl(server.url("/d.tar.gz"))["en documents"] == 2
    assert server.requests[-1].headers["Range"] == "bytes=200-"


def test_a_file_is_recognised_without_its_suffix(collection, server):
    server.routes["/export?gid=7"] = 200, {"Content-Type": "text/csv"}, "category,title\nHome,Fridge\n"
    assert collection.crawl(server.url("/export?gid=7"))["en documents"] == 1


@pytest.mark.parametrize("path", ["/dump.gz", "/Science/"])
def test_a_redirect_to_another_private_address_is_refused(collection, serve, path):
    typed, other = serve(), serve()
    typed.routes[path] = 302, {"Location": other.url(path, host="other")}, ""
    with pytest.raises(TaiyakuError, match="private"):
        collection.crawl(typed.url(path))
    assert other.requests == []


def category_page(path, children=(), symbolic=(), languages=(), link_inside=False):
    def items(links, icon):
        return "".join(
            f'<div class="cat-item"><a href="{link}"><i class="fa {icon}"></i> x</a></div>' for link in links
        )

    name = path.rpartition("/")[2]
    link = f'<a href="http://listed.example/{name}">'
    title = (
        f'<div class="site-title">{link}{name}</a></div>'
        if link_inside
        else f'{link}<div class="site-title">{name}</div></a>'
    )
    return f"""<html><title>DMOZ - {path.replace("/", ": ").replace("_", " ")}</title>
        <section id="subcategories-section">{items(children, "fa-folder-o")}{items(symbolic, "fa-share")}</section>
        <div class="site-item ">{title}
        <div class="site-descr"> About  it. <span class="media-date">(1998)</span></div></div>
        <section class="alt-language">{items(languages, "fa-comment")}</section></html>"""


def directory(prefix=""):
    japanese = quote(f"{prefix}/World/Japanese/科学/")
    return {
        f"{prefix}/Science/": category_page(
            "Science",
            ["Earth_Sciences/", f"{prefix}/Science/Physics/"],
            [f"{prefix}/Health/"],
            [japanese, f"{prefix}/World/Suomi/Tiede"],
        ),
        f"{prefix}/Science/Earth_Sciences/": category_page("Science/Earth_Sciences", ["../", "./"], link_inside=True),
        f"{prefix}/Science/Physics/": category_page("Science/Physics"),
        japanese: category_page("World/Japanese/科学"),
    }


LINKS = [("altlang", "World/Japanese/科学", "Science"), ("symbolic", "Science", "Health")]


@pytest.mark.parametrize("prefix", ["", "/mirror"])
def test_a_walk_follows_subcategories_but_not_symbolic_links(collection, server, prefix):
    server.routes = directory(prefix)
    collection.crawl(server.url(f"{prefix}/Science/"), server.url(f"{prefix}/World/Japanese/科学/"))
    assert [row[:2] for row in collection.listings()] == [
        ("en", "Science"),
        ("en", "Science/Earth_Sciences"),
        ("en", "Science/Physics"),
        ("ja", "World/Japanese/科学"),
    ]
    assert collection.listings()[1][2:] == ("http://listed.example/Earth_Sciences", "Earth_Sciences", "About it.")
    assert collection.query("SELECT kind, path, target FROM editor_links") == LINKS
    assert sorted(path for path in server.paths() if path != "/robots.txt") == sorted(server.routes)


def test_a_walk_records_failures_and_asks_again_only_for_those(collection, server):
    server.routes = directory() | {"/Science/Physics/": (500, {}, "")}
    assert collection.crawl(server.url("/Science/"))["en documents"] == 2
    assert collection.query("SELECT url, failure FROM pages") == [(server.url("/Science/Physics/"), "HTTP 500")]
    server.routes, server.requests = directory(), []
    assert collection.crawl(server.url("/Science/"))["en documents"] == 3
    assert server.paths() == ["/robots.txt", "/Science/Physics/"]


def test_a_walk_keeps_to_the_filter_and_to_robots_txt(collection, server):
    server.routes = directory()
    collection.crawl(server.url("/Science/"), only_en=("Science/Physics",))
    assert server.paths() == ["/robots.txt", "/Science/", "/Science/Physics/"]
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /"
    with pytest.raises(TaiyakuError, match="forbidden by robots"):
        collection.crawl(server.url("/Science/"))


def test_a_saved_page(collection, write):
    collection.crawl(write("page.html", directory()["/Science/"]))
    assert collection.parents() == {"Science": None, "Science/Earth_Sciences": "Science", "Science/Physics": "Science"}
    assert collection.query("SELECT kind, path, target FROM editor_links") == LINKS


@pytest.mark.parametrize(
    "answer",
    [(500, {}, ""), (403, {}, ""), (404, {}, ""), "<p>Back soon</p>", (200, {"Content-Length": 999}, "<html>")],
)
def test_a_page_that_fails_keeps_what_was_stored_for_it_and_below_it(collection, server, answer):
    server.routes = {
        "/Arts/": category_page("Arts", ["Music/", "Dance/"]),
        "/Arts/Music/": category_page("Arts/Music", ["Jazz/"], ["/Games/"]),
        "/Arts/Music/Jazz/": category_page("Arts/Music/Jazz"),
        "/Arts/Dance/": category_page("Arts/Dance"),
    }
    collection.crawl(server.url("/Arts/"))
    before = collection.everything()[1:]
    server.routes["/Arts/Music/"] = answer
    assert collection.crawl(server.url("/Arts/"))["damaged records"] == 1
    assert collection.everything()[1:] == before


def test_a_category_that_is_no_longer_linked_goes(collection, server):
    server.routes = {"/Arts/": category_page("Arts", ["Music/"]), "/Arts/Music/": category_page("Arts/Music")}
    collection.crawl(server.url("/Arts/"))
    server.routes["/Arts/"] = category_page("Arts")
    collection.crawl(server.url("/Arts/"))
    assert list(collection.parents()) == ["Arts"]


@pytest.mark.parametrize("query", ["sheet=", "shop=", "token=", ""])
def test_urls_that_differ_in_their_query_are_two_sources(collection, server, query):
    for name in ("Fridge", "Sofa"):
        server.routes[f"/list.csv?{query}{name}"] = f"category,title\nHome,{name}\n"
        collection.crawl(server.url(f"/list.csv?{query}{name}"))
    assert [row[3] for row in sorted(collection.listings(), key=lambda row: row[3])] == ["Fridge", "Sofa"]


def test_a_url_with_a_renewed_token_replaces_itself(collection, server):
    for token, titles in (("old", "Fridge Sofa Lamp"), ("new", "Fridge Sofa")):
        server.routes[f"/list.csv?access_token={token}"] = "category,title\n" + "".join(
            f"Home,{t}\n" for t in titles.split()
        )
        collection.crawl(server.url(f"/list.csv?access_token={token}"))
    assert len(collection.listings()) == 2


def test_a_key_in_the_path_of_a_url_is_not_stored(collection, server, caplog):
    for key, title in (("1Bx7kQ9z_hush4Vb-2mN8p", "Fridge"), ("3f2c9d1e-hush-4b7a-8c5d", "Sofa")):
        server.routes[f"/d/{key}/kitchen_catalogue_2026.csv"] = f"category,title\nHome,{title}\n"
        collection.crawl(server.url(f"/d/{key}/kitchen_catalogue_2026.csv"))
    assert len(collection.listings()) == 2
    assert "/kitchen_catalogue_2026.csv" in caplog.text
    assert "hush" not in caplog.text + "".join(collection.db.iterdump())


def test_secrets_are_neither_stored_nor_printed(server, tmp_path, caplog):
    def secret(path):
        return server.url(f"{path}?k=hush").replace("://", "://clerk:hush@")

    server.routes = {"/Arts/?k=hush": category_page("Arts", ["Music/"]), "/Arts/Music/": (503, {}, "")}
    server.routes |= {"/list.csv?k=hush": "category,title\nHome,Fridge\n", "/bad.csv?k=hush": "a,b\n1,2\n"}
    crawl(tmp_path / "test.db", [secret("/Arts/"), secret("/list.csv")], CrawlOptions(delay=0))
    assert all(request.headers["Authorization"] for request in server.requests if request.path != "/robots.txt")
    for url in (secret("/none/"), secret("/none.csv"), secret("/bad.csv"), secret("/").replace("http", "ftp")):
        with pytest.raises(TaiyakuError) as caught:
            crawl(tmp_path / "test.db", [url], CrawlOptions(delay=0))
        assert "hush" not in str(caught.value)
    assert "HTTP 503" in caplog.text
    assert "hush" not in caplog.text
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hush" in path.read_bytes()]


def test_a_damaged_download_is_fetched_again(collection, server, dump, tar, tmp_path):
    server.routes["/d.tar.gz"] = file_server(tar(dump), 1)
    collection.crawl(server.url("/d.tar.gz"))
    (cached,) = (path for path in (tmp_path / "cache" / "downloads").iterdir() if not path.suffix)
    cached.write_bytes(cached.read_bytes()[:50])
    assert collection.crawl(server.url("/d.tar.gz"))["en documents"] == 2
