"""The review page's HTTP server: on loopback, and only for its own page."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from taiyaku.db.connection import connect
from taiyaku.db.reading import snapshot
from taiyaku.errors import TaiyakuError
from taiyaku.review import routes

MAX_BODY_BYTES = 1 << 20
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {f"/{file.name}": file for file in Path(__file__).with_name("page").iterdir() if file.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class ReviewServer(ThreadingHTTPServer):
    request_queue_size = 64  # a browser asks for all the page's files at once

    def __init__(self, db: Path, port: int) -> None:
        self.db = db
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise TaiyakuError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from error

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        path, _, parameters = self.path.partition("?")
        if self._is_foreign(may_navigate=path == "/"):
            self._refuse(HTTPStatus.FORBIDDEN, "this server answers only its own page")
        elif file := _FILES.get("/index.html" if path == "/" else path):
            self._send(HTTPStatus.OK, _TYPES[file.suffix], file.read_bytes())
        elif path in routes.READS:
            self._answer(lambda: self._read(path, parameters))
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self._is_foreign():
            self._refuse(HTTPStatus.FORBIDDEN, "this server answers only its own page")
        elif self.path != "/api/decisions":
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif self.headers.get_content_type() != "application/json":  # a form on another site cannot send this type
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "the body must be JSON")
        elif not length.isdecimal() or len(length) > 9 or int(length) > MAX_BODY_BYTES:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body needs a length of up to {MAX_BODY_BYTES:,}")
        else:
            self._answer(lambda: self._save(self.rfile.read(int(length))))

    def _is_foreign(self, *, may_navigate: bool = False) -> bool:
        """Another site can point its own name at 127.0.0.1, or have a browser send us requests."""
        host = self.headers.get("Host", "")
        return (
            host not in (f"{name}:{self.server.server_port}" for name in ("127.0.0.1", "localhost"))
            or self.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or not (may_navigate or self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin"))
        )

    def _read(self, path: str, parameters: str) -> object:
        with connect(self.server.db) as db, snapshot(db):
            return routes.READS[path](db, defaultdict(str, parse_qsl(parameters)))

    def _save(self, body: bytes) -> object:
        try:
            decisions = json.loads(body)
            json.dumps(decisions, ensure_ascii=False).encode()  # fails on a lone surrogate, as SQLite would
        except (ValueError, RecursionError) as error:
            raise TaiyakuError("the body is not sound JSON") from error
        with connect(self.server.db) as db:
            return routes.save(db, decisions)

    def _answer(self, work: Callable[[], object]) -> None:
        try:
            result = work()
        except TaiyakuError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        else:
            self._send(HTTPStatus.OK, "application/json", json.dumps(result, ensure_ascii=False).encode())

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self._send(status, "application/json", json.dumps({"error": cause}).encode())

    def _send(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key press would bury the page's address."""
