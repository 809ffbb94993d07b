"""Who gets in, and what a bad request gets."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from taiyaku.review import routes

REJECTION = json.dumps([{"kind": "term", "ja": "奥嵯峨", "en": "Okusaga", "verdict": "rejected"}])


@pytest.mark.parametrize("token", ["", "0" * 48, "é"])
def test_every_request_needs_the_secret(api, client, token, decided):
    stranger = client(api.port, token)
    for path in ("/", "/?token=", "/app.js", "/page//app.js", "/page/0/app.js", "/api/export", *routes.READS):
        status, body = stranger.request(path)
        assert (status, api.token.encode() in body) == (403, False)
    assert {stranger.request(path, REJECTION)[0] for path in routes.POSTS} == {403}
    assert decided() == []
    assert stranger.request(f"/api/overview?token={api.token}")[0] == 200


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
def test_refuses_other_hosts_and_origins(api, decided, headers):
    assert api.request("/api/overview", headers=headers)[0] == 403
    assert api.request("/api/decisions", REJECTION, headers)[0] == 403
    assert decided() == []


def test_a_forwarded_port_may_have_another_number(api):
    assert api.request("/api/decisions", REJECTION, {"Host": "localhost:9", "Origin": "http://localhost:9"})[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/decisions", REJECTION, {"Content-Type": "text/plain"}, 415),
        ("/api/decisions", "[", {}, 400),
        ("/api/decisions", "[1]", {}, 400),
        ("/api/decisions", '[{"kind": "term", "ja": 1}]', {}, 400),
        ("/api/decisions", REJECTION.replace("Okusaga", "\\ud800"), {}, 400),
        ("/api/decisions", "[]", {"Content-Length": "999999999"}, 413),
        ("/api/rows", '[["term", "ja"]]', {}, 400),
        ("/api/items?kind=term&limit=-1", None, {}, 400),
        ("/api/items?kind=term&show=unmatched", None, {}, 400),
        ("/api/items?kind=other", None, {}, 400),
        ("/api/children?lang=fr", None, {}, 400),
        ("/api/source?lang=ja&name=x", None, {}, 400),
        ("/api/export?what=../terms", None, {}, 400),
        ("/api/export?what=terms&format=tmx", None, {}, 400),
        ("/../server.py", None, {}, 404),
    ],
)
def test_bad_requests(api, path, body, headers, status):
    assert api.request(path, body, headers)[0] == status


def test_the_command_serves_on_loopback_and_keeps_the_secret_off_command_lines(taiyaku, made, client, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text('#!/bin/sh\necho "$1"\n')
    opener.chmod(0o700)
    command = [sys.executable, "-m", "taiyaku", "review", "--open", "--db", made.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"BROWSER": opener}) as process:
        try:
            url, opened = (process.stdout.readline().strip() for _ in range(2))
            address, way_in = urlsplit(url), Path(urlsplit(opened).path)
            (token,) = parse_qs(address.query)["token"]
            assert (address.hostname, token in opened, url in way_in.read_text()) == ("127.0.0.1", False, True)
            assert way_in.parent.stat().st_mode & 0o077 == 0
            assert client(address.port, token).request("/api/decisions", REJECTION)[0] == 200
            assert "--port" in taiyaku("review", "--db", made.path, "--port", address.port, check=False).stderr
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert (made.lookup("奥嵯峨").entries, way_in.exists()) == ([], False)
