import io
import socket
import tarfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from taiyaku.db.connection import connect
from taiyaku.pipeline.crawl import CrawlOptions, crawl


class Collection:
    """A database, and short ways to crawl into it and look at it."""

    def __init__(self, db):
        self.db = db

    def crawl(self, *sources, **options):
        return crawl(self.db, [str(source) for source in sources], CrawlOptions(**{"delay": 0, **options}))

    def query(self, sql):
        return self.db.execute(sql).fetchall()

    def listings(self):
        return self.query(
            """SELECT lang, path, url, title, text FROM documents JOIN categories c ON c.id = category_id
               ORDER BY 1, 2, 3"""
        )

    def parents(self):
        return dict(self.query("SELECT c.path, p.path FROM categories c LEFT JOIN categories p ON p.id = c.parent_id"))

    def everything(self):
        return [
            self.query(f"SELECT * FROM {table}") for table in ("sources", "categories", "documents", "editor_links")
        ]


@pytest.fixture
def collection(tmp_path_factory):
    with connect(tmp_path_factory.mktemp("db") / "test.db", create=True) as db:
        yield Collection(db)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def dump():
    """The files of a small Curlie download, listings first."""
    return {
        "curlie-rdf/rdf-A-c.tsv": (
            'http://quake.example/\t"Quake" Lab\tMeasures "big ones.\t2\n'
            "http://quake.example/\tQuake Lab\tListed twice.\t1\n"
            "http://jishin.example/\t地震研\t地震の観測。\t4\n"
            "http://beben.example/\tBeben\tErdbeben.\t5\n"
            "http://adult.example/\tAdult\tNot for all.\t6\n"
            "http://kazan.example/\t火山\t子供向け。\t7\n"
        ),
        "curlie-rdf/README.txt": "This is the directory.",
        "curlie-rdf/rdf-A-s.tsv": (
            "2\tScience/Earth_Sciences\t1\t<p>Rocks &amp; <b>quakes</b></p>\t\t\n"
            "1\tScience\t2\t\t\t\n"
            "3\tWorld/Japanese\t1\t\t\t\n"
            "4\tWorld/Japanese/科学/地震\t1\t\t35.6\t139.7\n"
            "5\tWorld/Deutsch/Wissenschaft\t1\t\t\t\n"
            "6\tAdult/Arts\t1\t\t\t\n"
            "7\tKids_and_Teens/International/Japanese/理科\t1\t\t\t\n"
        ),
    }


@pytest.fixture
def tar():
    def tar(files, mode="w:gz"):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode=mode) as archive:
            for name, content in files.items():
                info = tarfile.TarInfo(name)
                info.size = len(content.encode())
                archive.addfile(info, io.BytesIO(content.encode()))
        return packed.getvalue()

    return tar


class Request(NamedTuple):
    host: str
    path: str
    headers: dict
    time: float


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.headers["Host"].partition(":")[0], self.path, self.headers, time.monotonic())
        self.server.requests.append(request)
        answer = self.server.routes.get(self.path, (404, {}, b""))
        answer = answer(request) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body if isinstance(body, bytes) else body.encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.requests = {}, []

    def url(self, path="/", host="site"):
        return f"http://{host}.test:{self.server_port}{path}"

    def paths(self):
        return [request.path for request in self.requests]


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Starts loopback servers. Every name under .test leads to loopback, and no other name resolves."""
    resolve, servers = socket.getaddrinfo, []

    def only_loopback(host, *args, **options):
        if not host.endswith(".test"):
            raise socket.gaierror(socket.EAI_NONAME, "unknown host")
        return resolve("127.0.0.1", *args, **options)

    def start():
        servers.append(Server())
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("TAIYAKU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()
