"""Category pages as dmoz.org and curlie.org lay them out."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from taiyaku.directories.sources import odp
from taiyaku.directories.sources.records import Category, Listing, Reading, Record
from taiyaku.files import markup

SIGN = re.compile(
    r"""class=["'][^"'<>]{0,80}\b(?:site-item|current-cat)\b|id=["']subcategories-section"""
    r"""|id=["']category-section(?s:.{0,1000}?)\btop-cat\b"""
)
_TITLE = re.compile(r"(DMOZ|Curlie|Open Directory) - (.+)")
_LANGUAGE = re.compile("[a-z]{2,3}(?:_[A-Z]{2})?")  # ja, ast, zh_CN; a top category has a capital
_TOP_CATEGORIES = "#category-section .top-cat"  # of a front page


def _text(node: LexborNode | None, deep: bool = True) -> str:
    return " ".join(node.text(deep=deep).split()) if node else ""


def _href(node: LexborNode) -> str:
    link = node.css_first("a[href]")
    return (link.attributes["href"] or "").strip() if link else ""


def _url_path(url: str) -> str:
    return re.sub(r"/index\.html?$", "", unquote(urlsplit(url).path)).strip("/")


def _category_path(path: str, place: str) -> str:
    """curlie.org puts a language's code first: /ja/科学 is World/Japanese/科学 in the download."""
    first, _, rest = path.partition("/")
    return odp.clean_path(odp.in_language(first, rest) if _LANGUAGE.fullmatch(first) else path, place)


class DirectoryPage:
    """`url` is where the page came from, or "" for a saved one."""

    def __init__(self, html: str, name: str, url: str = "") -> None:
        self._page: LexborHTMLParser = markup.parse(html)
        self._name, self.url = name, url
        self._is_front = bool(self._page.css_first(_TOP_CATEGORIES))
        self._title = _TITLE.fullmatch(_text(self._page.css_first("title")))
        self._prefix = self._mirror_prefix() if url else ""
        self.path = self._target(url) if url else self._saved_path()

    def _stated_path(self) -> str:
        if self._is_front:
            return ""
        here = _text(self._page.css_first(".current-cat"), deep=False)
        crumbs = [*map(_text, self._page.css(".current-cat .breadcrumb")), here]
        return "/".join(filter(None, self._title[2].split(": ") if self._title else crumbs)).replace(" ", "_")

    def _stated_language(self) -> str:
        """curlie.org leaves the language out of the path that a page states, but its search form has it."""
        field = self._page.css_first("#search-form input[name=lang]")
        code = (field and field.attributes.get("value")) or ""
        return code if _LANGUAGE.fullmatch(code) else ""

    def _mirror_prefix(self) -> str:
        """What a mirror puts before the directory's own paths."""
        steps, stated = _url_path(self.url).split("/"), [*filter(None, self._stated_path().split("/"))]
        extra = len(steps) - len(stated)
        if extra < 1 or steps[extra:] != stated or not (stated or self._is_front):
            return ""
        has_codes = not self._title or self._title[1] == "Curlie"
        return "/".join(steps[: extra - bool(has_codes and _LANGUAGE.fullmatch(steps[extra - 1]))])

    def _saved_path(self) -> str:
        stated, code = self._stated_path(), self._stated_language()
        return _category_path(f"{code}/{stated}" if code else stated, self._name)

    def _resolve(self, item: LexborNode) -> str:
        try:
            href = _href(item)
            return (
                href and urljoin(self.url or f"https://directory.invalid/{quote(self.path)}/", href).partition("#")[0]
            )
        except ValueError:
            return ""

    def _target(self, url: str) -> str:
        return _category_path(f"/{_url_path(url)}/".removeprefix(f"/{self._prefix}/").strip("/"), self._name)

    def _subcategories(self, symbolic: bool) -> list[str]:
        items = self._page.css("#subcategories-section .cat-item")
        urls = [self._resolve(item) for item in items if bool(item.css_first(".fa-share")) == symbolic]
        if not symbolic:
            urls += map(self._resolve, self._page.css(f".alphanumeric a, .alphabar a, {_TOP_CATEGORIES}"))
        return list(filter(None, urls))

    def children(self) -> dict[str, str]:
        """The URL of each category below this one, by path. Symbolic links lead elsewhere."""
        found = {self._target(url): url for url in self._subcategories(symbolic=False)}
        # A language's front page also leads to its part of Kids_and_Teens, which the download keeps elsewhere.
        above = "" if self._is_front or not self.path else f"{self.path}/"
        return {path: url for path, url in found.items() if path and path.startswith(above)}

    def records(self, reading: Reading) -> Iterator[Record]:
        sites = self._page.css(".site-item")
        if not (lang := odp.language(self.path, reading.adult)):
            reading.left_out[odp.reason_left_out(self.path)] += len(sites)
            return
        for more in self._page.css('#description-text a[href^="/desc/"]'):
            more.decompose()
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
