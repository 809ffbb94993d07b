import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

from taiyaku.db.connection import connect
from taiyaku.review import routes
from taiyaku.review.server import ReviewServer


@contextmanager
def serving(database):
    with ReviewServer(Path(database.path), 0) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield running
        finally:
            running.shutdown()


class Client:
    def __init__(self, port, token):
        self.port, self.token = port, token

    def request(self, path, body=None, headers=()):
        usual = {"Content-Type": "application/json", "Authorization": f"token {self.token}"}
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST" if body else "GET", path, body, usual | dict(headers))
            response = connection.getresponse()
            return response.status, response.read()

    def raw(self, name, body=None, **parameters):
        status, answer = self.request(f"/api/{name}?{urlencode(parameters)}", body and json.dumps(body))
        assert status == 200, answer
        return answer

    def __call__(self, name, body=None, **parameters):
        return json.loads(self.raw(name, body, **parameters))

    def names(self, kind, **parameters):
        return [item["name"] for item in self("items", kind=kind, **parameters)["items"]]


class Page:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server

    def wait(self, condition):
        return WebDriverWait(self.browser, 120, 0.02).until(lambda _: condition())

    def settle(self):
        script = "setTimeout(() => arguments[0](document.body.getAttribute('aria-busy')), 20)"
        self.wait(lambda: self.browser.execute_async_script(script) == "false")

    def open(self, place=""):
        self.browser.get(f"{self.server.url}#{place}")
        self.settle()

    def reload(self):
        self.browser.refresh()
        self.settle()

    def type(self, *keys):
        """All at once, without waiting for the page."""
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def press(self, *keys):
        for key in keys:
            self.type(key)
            self.settle()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def pointer(self):
        """After as long as it takes to read an item."""
        return ActionChains(self.browser, duration=0).pause(0.45)

    def click(self, selector):
        self.pointer().click(self.find(selector)).perform()
        self.settle()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return [" ".join(text.split()) for text in self.browser.execute_script(script, selector)]

    @property
    def item(self):
        return self.texts("#detail h2 > :first-child")[0]

    @property
    def message(self):
        return self.texts("#message")[0]


@pytest.fixture
def database(made):
    """What is served. A test may put another in its place."""
    with connect(made.path) as db:
        db.execute("UPDATE terms SET keyness = frequency / 10.0")
    return made


@pytest.fixture
def server(database):
    with serving(database) as running:
        yield running


@pytest.fixture
def api(server):
    return Client(server.server_port, server.token)


@pytest.fixture
def client():
    return Client


@pytest.fixture
def page(browser, server):
    yield Page(browser, server)
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    browser.execute_script("sessionStorage.clear()")
    browser.get("about:blank")
    assert all(url.startswith(f"http://127.0.0.1:{server.server_port}/") for url in loaded)
    assert [line for line in browser.get_log("browser") if line["source"] != "network"] == []


@pytest.fixture
def decided(database):
    return lambda: [(row["ja"], row["en"], row["decision"]) for row in database.rows("decisions")]


@pytest.fixture
def slow(monkeypatch):
    """Within it, the server holds back its replies to one kind of request."""

    @contextmanager
    def holding(name):
        table, released = routes.READS if f"/api/{name}" in routes.READS else routes.POSTS, threading.Event()
        answer = table[f"/api/{name}"]
        monkeypatch.setitem(table, f"/api/{name}", lambda *args: released.wait(60) and answer(*args))
        try:
            yield
        finally:
            released.set()

    return holding
