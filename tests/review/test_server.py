import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from taiyaku.db import browsing, queues

REJECTION = json.dumps([{"kind": "term", "ja": "奥嵯峨", "en": "Okusaga", "verdict": "rejected"}])
JSON = {"Content-Type": "application/json"}


def request(port, path, body=None, headers=JSON):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()


def get(server, name, **parameters):
    status, body = request(server.server_port, f"/api/{name}?{urlencode(parameters)}")
    assert status == 200, body
    return json.loads(body)


def names(server, **parameters):
    return [item["name"] for item in get(server, "items", **parameters)["items"]]


def test_likely_and_frequent_terms_come_first(server):
    assert names(server, kind="term", show="doubtful") == ["長周期地震動", "定跡書", "寄席文字"]


def test_lists_search_and_scope(server, made):
    made.reject("term", "鰻", "unagi")
    made.accept("category", "科学/火山", "Science/Volcanoes")
    assert names(server, kind="term", show="decided") == ["鰻"]
    assert names(server, kind="category", show="doubtful") == []
    assert set(names(server, kind="category", show="unmatched")) == {"地震学会", "落語"}
    for search in ("灰予", "Forecasts", "こうはいよほう"):
        assert names(server, kind="term", show="all", q=search) == ["降灰予報"]
    assert names(server, kind="term", show="confident", category="火山") == ["降灰予報", "地震"]
    assert names(server, kind="document", show="all", q="震度") == ["震度の話"]


def test_long_lists_come_in_pages(server, monkeypatch):
    monkeypatch.setattr(queues, "PAGE", 4)
    monkeypatch.setattr(browsing, "PAGE", 2)
    pages = [get(server, "items", kind="term", show="all", offset=offset) for offset in (0, 4)]
    assert [(len(page["items"]), page["total"]) for page in pages] == [(4, 6), (2, 6)]
    (volcano,) = get(server, "categories", lang="ja", q="科学 > 火")
    inner, top = get(server, "levels", lang="ja", id=volcano["id"])
    assert ([node["name"] for node in inner["nodes"]], inner["previous"], top["next"]) == (["火山"], 0, 2)


def test_overview(server):
    terms = get(server, "overview")["kinds"]["term"]
    assert (terms["total"], terms["bins"][10], sum(terms["bins"][18:])) == (6, 2, 3)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example:80"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_refuses_other_hosts_and_origins(server, made, headers):
    assert request(server.server_port, "/api/overview", headers=headers)[0] == 403
    assert request(server.server_port, "/api/decisions", REJECTION, JSON | headers)[0] == 403
    assert list(made.rows("decisions")) == []


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/decisions", REJECTION, {"Content-Type": "text/plain"}, 415),
        ("/api/decisions", "[", JSON, 400),
        ("/api/decisions", "[1]", JSON, 400),
        ("/api/decisions", '[{"kind": "term", "ja": 1}]', JSON, 400),
        ("/api/decisions", REJECTION.replace("Okusaga", "\\ud800"), JSON, 400),
        ("/api/decisions", "[]", JSON | {"Content-Length": "999999999"}, 413),
        ("/api/items?kind=term&show=all&offset=-1", None, {}, 400),
        ("/api/items?kind=other", None, {}, 400),
        ("/api/children?lang=fr", None, {}, 400),
        ("/../server.py", None, {}, 404),
    ],
)
def test_bad_requests(server, path, body, headers, status):
    assert request(server.server_port, path, body, headers)[0] == status


def test_the_command_serves_on_loopback_until_interrupted(taiyaku, made):
    command = [sys.executable, "-m", "taiyaku", "review", "--db", made.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(process.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            assert request(address.port, "/api/decisions", REJECTION)[0] == 200
            assert "--port" in taiyaku("review", "--db", made.path, "--port", address.port, check=False).stderr
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert made.lookup("奥嵯峨").entries == []
