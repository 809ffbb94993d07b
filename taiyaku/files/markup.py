"""The text of HTML."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from taiyaku import limits

_UNSEEN = ["script", "style", "template", "noscript", "rt", "rp"]  # rt is a ruby reading, not a word
_BLOCKS = "p,div,br,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,pre,blockquote,section,article"
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_NEED_NO_END = frozenset(
    {"br", "hr", "img", "input", "meta", "link", "area", "source", "wbr", "col", "path", "use"}
    | {"p", "li", "dt", "dd", "tr", "td", "th", "option", "rb", "rt", "rp"}
)
_MARKUP = re.compile(r"</(?:p|div|ruby|li|span|b|strong|em|a|td|h\d)>|<br ?/?>", re.IGNORECASE)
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
    """A field that may or may not be HTML, as text. A mere mention of <script> stays."""
    return html_text(text) if "<" in text and _MARKUP.search(text) else text
