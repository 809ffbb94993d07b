"""The text that a reader sees: without markup, entities and invisible characters."""

import re
from collections import Counter
from html import unescape
from html.entities import html5
from unicodedata import normalize

from selectolax.lexbor import LexborHTMLParser

from taiyaku import limits
from taiyaku.spelling import UNSEEN

_UNSEEN = ["script", "style", "template", "noscript", "rt", "rp"]  # rt is a ruby reading, not a word
_BLOCKS = "p,div,br,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,pre,blockquote,section,article"
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_NEED_NO_END = frozenset(
    {"br", "hr", "img", "input", "meta", "link", "area", "source", "wbr", "col", "path", "use"}
    | {"p", "li", "dt", "dd", "tr", "td", "th", "option", "rb", "rt", "rp"}
)
_MARKUP = re.compile(
    r"</(?:p|div|ruby|[uod]l|li|span|font|[biu]|strong|em|su[bp]|small|code|a|t[dh]|h\d)>|<[bh]r ?/?>|<img\s[^<>]*=",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z\d]{2,31};)")
_CONTROLS = r"\x00-\x08\x0e-\x1b\x7f"
_ACCENTS = "\u0300-\u036f\u3099\u309a"
_HIDDEN = re.compile(rf"\x1b\[[\d;]*m|[{UNSEEN}]|([{_CONTROLS}])")  # a control character may part two words
_DECOMPOSED = re.compile(f".[{_ACCENTS}]+")
UNCLEAN = re.compile(f"[{_CONTROLS}{UNSEEN}{_ACCENTS}]")  # finds what `clean` changes
_RUBY = re.compile(r"<r[tp]\b[^<>]*>[^<]*|</?(?:ruby|rb|rt|rp)\b[^<>]*>", re.IGNORECASE)


def without_ruby(text: str) -> str:
    """Text or HTML with 宇宙 for <ruby>宇宙<rt>うちゅう</rt></ruby>."""
    return _RUBY.sub("", text) if "<" in text else text


def tidy(text: str) -> str:
    """Single spaces, and no empty lines."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _within_limits(html: str) -> str:
    """The start of a page that has too many tags or nests too deeply: parsing time grows with the square of depth."""
    if html.count("<") > limits.MAX_HTML_DEPTH:
        unclosed: Counter[str] = Counter()
        depth = 0
        for number, tag in enumerate(_TAG.finditer(html)):
            name, step = tag[2].lower(), -1 if tag[1] else 1
            if name not in _NEED_NO_END and unclosed[name] + step >= 0:
                unclosed[name] += step
                depth += step
            if depth > limits.MAX_HTML_DEPTH or number > limits.MAX_HTML_TAGS:
                return html[: tag.start()]
    return html


def parse(html: str) -> LexborHTMLParser:
    """A page without what readers do not see."""
    page = LexborHTMLParser(_within_limits(html))
    page.strip_tags(_UNSEEN)
    return page


def html_text(html: str) -> str:
    """All the text of some HTML, a line for each block."""
    page = parse(" ".join(html.split()))
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    return tidy(page.body.text()) if page.body else ""


def plain(text: str) -> str:
    """A field that may or may not be HTML, as text. A mere mention of <script> stays, and so does R&D;."""
    if "<" in text and _MARKUP.search(text):
        return clean(html_text(text))
    return clean(_ENTITY.sub(_character, text)) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])


def clean(text: str) -> str:
    """Stripped, with nothing invisible, and が as one character. Full NFC would also change kanji in names."""
    if UNCLEAN.search(text):
        text = _HIDDEN.sub(lambda found: " " if found[1] else "", text)
        text = _DECOMPOSED.sub(lambda found: normalize("NFC", found[0]), text)
    return text.strip()
