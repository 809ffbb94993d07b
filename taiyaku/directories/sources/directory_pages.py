"""Category pages as dmoz.org and curlie.org lay them out."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from taiyaku.directories.sources import odp
from taiyaku.directories.sources.records import Category, Listing, Reading, Record
from taiyaku.files import markup

SIGN = re.compile(r"""class=["'][^"'<>]{0,80}\b(?:site-item|current-cat)\b|id=["']subcategories-section""")
_TITLE = re.compile(r"(?:DMOZ|Curlie|Open Directory) - (.+)")


def _text(node: LexborNode | None, deep: bool = True) -> str:
    return " ".join(node.text(deep=deep).split()) if node else ""


def _href(node: LexborNode) -> str:
    link = node.css_first("a[href]")
    return (link.attributes["href"] or "").strip() if link else ""


def _url_path(url: str) -> str:
    return re.sub(r"/index\.html?$", "", unquote(urlsplit(url).path)).strip("/")


def _category_path(path: str, place: str) -> str:
    """curlie.org writes /ja/ for World/Japanese, and /en/ or nothing for English."""
    first, _, rest = path.partition("/")
    if re.fullmatch("[a-z]{2}", first):
        path = {"en": rest, "ja": f"World/Japanese/{rest}"}.get(first, f"World/{path}")
    return odp.clean_path(path, place)


class DirectoryPage:
    """`url` is where the page came from, or "" for a saved one."""

    def __init__(self, html: str, name: str, url: str = "") -> None:
        self._page: LexborHTMLParser = markup.parse(html)
        self._name, self.url = name, url
        self._prefix = ""  # what a mirror puts before the directory's own paths
        stated = self._stated_path()
        if url and stated and f"/{_url_path(url)}".endswith(f"/{stated}"):
            self._prefix = _url_path(url).removesuffix(stated)
        self.path = self._target(url) if url else _category_path(stated, name)

    def _stated_path(self) -> str:
        here = _text(self._page.css_first(".current-cat"), deep=False)
        if title := _TITLE.fullmatch(_text(self._page.css_first("title"))):
            steps = title[1].split(": ")
        else:
            steps = [*map(_text, self._page.css(".current-cat .breadcrumb")), here]
        return "/".join(filter(None, steps)).replace(" ", "_")

    def _resolve(self, item: LexborNode) -> str:
        try:
            href = _href(item)
            return (
                href and urljoin(self.url or f"https://directory.invalid/{quote(self.path)}/", href).partition("#")[0]
            )
        except ValueError:
            return ""

    def _target(self, url: str) -> str:
        return _category_path(_url_path(url).removeprefix(self._prefix), self._name)

    def _subcategories(self, symbolic: bool) -> list[str]:
        items = self._page.css("#subcategories-section .cat-item")
        urls = [self._resolve(item) for item in items if bool(item.css_first(".fa-share")) == symbolic]
        if not symbolic:
            urls += map(self._resolve, self._page.css(".alphanumeric a, .alphabar a"))
        return list(filter(None, urls))

    def children(self) -> dict[str, str]:
        """The URL of each category below this one, by path. Symbolic links lead elsewhere."""
        found = {self._target(url): url for url in self._subcategories(symbolic=False)}
        return {
            path: url for path, url in found.items() if path and (not self.path or path.startswith(f"{self.path}/"))
        }

    def records(self, reading: Reading) -> Iterator[Record]:
        sites = self._page.css(".site-item")
        if not (lang := odp.language(self.path, reading.adult)):
            reading.left_out[odp.reason_left_out(self.path)] += len(sites)
            return
        yield Category(lang, self.path, "", _text(self._page.css_first("#description-text")))
        for path in self.children():
            if child_lang := odp.language(path, reading.adult):
                yield Category(child_lang, path)
        for number, site in enumerate(sites, 1):
            title = site.css_first(".site-title")
            # The link is inside the title on curlie.org, and around it on dmoz.org.
            if not title or not (url := _href(title) or (title.parent and title.parent.attributes.get("href"))):
                reading.damage(f"{self._name}, listing {number}", "no link")
                continue
            for date in site.css(".media-date"):
                date.decompose()
            yield Listing(lang, self.path, url.strip(), _text(title), _text(site.css_first(".site-descr")))
        other_languages = [*filter(None, map(self._resolve, self._page.css("section.alt-language .cat-item")))]
        for kind, urls in (("symbolic", self._subcategories(symbolic=True)), ("altlang", other_languages)):
            for target in urls:
                yield from odp.editor_link(kind, self.path, self._target(target), reading.adult)
