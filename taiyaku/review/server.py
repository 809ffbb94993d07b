"""The review page's HTTP server: on loopback, and only for whoever has the secret in its address.

There is no cookie, since a browser would send that to every port of the machine.
"""

import json
import secrets
import shutil
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from taiyaku.errors import TaiyakuError
from taiyaku.limits import MAX_REQUEST_BYTES
from taiyaku.review import routes

MOST_STARTING_SECONDS = 10  # after which the page is served, though some lists are still being read
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PAGE = Path(__file__).with_name("page")
_FILES = {file.relative_to(_PAGE).as_posix(): file for file in _PAGE.rglob("*") if file.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_SECRET = "open the whole address that `taiyaku review` printed; each start prints a new one"


class ReviewServer(ThreadingHTTPServer):
    request_queue_size = 64  # a browser asks for all the page's files at once

    def __init__(self, db: Path, port: int) -> None:
        self.review, self.token = routes.Review(db), secrets.token_hex(24)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise TaiyakuError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from error
        preparing = threading.Thread(target=self.review.prepare, daemon=True)
        preparing.start()
        preparing.join(MOST_STARTING_SECONDS)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"

    def server_close(self) -> None:
        self.review.rerun.stop()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        path, query = self._address()
        review = self.server.review
        # The page's scripts name each other without a query, so their folder carries the secret.
        token, _, name = path.removeprefix("/page/").partition("/") if path.startswith("/page/") else ("", "", "")
        if not self._admits(token or query["token"], may_navigate=path == "/"):
            return
        if path == "/":
            page = (_PAGE / "index.html").read_text(encoding="utf-8").replace("{token}", self.server.token)
            self._send(HTTPStatus.OK, "text/html", page.encode())
        elif file := _FILES.get(name):
            self._send(HTTPStatus.OK, _TYPES[file.suffix], file.read_bytes())
        elif path == "/api/export":
            self._download(query)
        elif path in routes.READS:
            self._answer(lambda: routes.READS[path](review, query))
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        (path, query), length = self._address(), self.headers.get("Content-Length", "")
        if not self._admits(query["token"]):
            return
        if path not in routes.POSTS:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "the body must be JSON")
        elif not length.isdecimal() or len(length) > 9 or int(length) > MAX_REQUEST_BYTES:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body needs a length of up to {MAX_REQUEST_BYTES:,}")
        else:
            self._answer(lambda: routes.POSTS[path](self.server.review, _parsed(self.rfile.read(int(length)))))

    def _address(self) -> tuple[str, routes.Query]:
        path, _, parameters = self.path.partition("?")
        return path, defaultdict(str, parse_qsl(parameters))

    def _admits(self, token: str, *, may_navigate: bool = False) -> bool:
        """Another site can point its own name at 127.0.0.1, or have a browser send us requests."""
        token, host = token or self.headers.get("Authorization", "").partition(" ")[2], self.headers.get("Host", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self.server.token.encode()):
            self._refuse(HTTPStatus.FORBIDDEN, _NO_SECRET)
        elif (
            host.partition(":")[0] not in ("127.0.0.1", "localhost")
            or self.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or not (may_navigate or self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin"))
        ):
            self._refuse(HTTPStatus.FORBIDDEN, "this server answers only its own page")
        else:
            return True
        return False

    def _download(self, query: routes.Query) -> None:
        with tempfile.TemporaryDirectory() as folder:
            try:
                file = self.server.review.download(query, Path(folder))
            except (TaiyakuError, OSError) as error:
                self._refuse(HTTPStatus.BAD_REQUEST, str(error))
                return
            saved_as = {"Content-Disposition": f'attachment; filename="{file.name}"'}
            self._begin(HTTPStatus.OK, "application/octet-stream", file.stat().st_size, saved_as)
            with file.open("rb") as stream:
                shutil.copyfileobj(stream, self.wfile)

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
        self._begin(status, f"{content_type}; charset=utf-8", len(body), {})
        self.wfile.write(body)

    def _begin(self, status: HTTPStatus, content_type: str, length: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": content_type, "Content-Length": str(length), **_HEADERS, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each key press would bury the page's address, and repeat its secret."""


def _parsed(body: bytes) -> object:
    try:
        found = json.loads(body)
        json.dumps(found, ensure_ascii=False).encode()  # fails on a lone surrogate, as SQLite would
    except (ValueError, RecursionError) as error:
        raise TaiyakuError("the body is not sound JSON") from error
    return found
