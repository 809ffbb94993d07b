"""All the prose of a page, without its navigation and its code listings."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from taiyaku.files import markup
from taiyaku.files.prose.blocks import CELL, HEADING, ITEM, PARAGRAPH, Block, Prose, flowed, titled
from taiyaku.files.prose.plain import read_plain

_KINDS = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], HEADING),
    **dict.fromkeys(["li", "dt"], ITEM),
    **dict.fromkeys(["td", "th"], CELL),
    **dict.fromkeys(["p", "dd", "blockquote", "caption", "figcaption", "summary", "legend", "address"], PARAGRAPH),
}
_BREAKS = (
    _KINDS.keys()
    | {"body", "div", "section", "article", "main", "aside", "header", "footer", "nav", "center", "form", "fieldset"}
    | {"ul", "ol", "dl", "table", "tr", "figure", "details", "hgroup", "pre", "br", "hr"}
)
_NO_PROSE = ["svg", "iframe", "canvas", "video", "audio", "select", "textarea", "annotation"]
_NAVIGATION_NAMES = (
    *("nav", "navbar", "navigation", "navheader", "navfooter", "docnav", "breadcrumb", "breadcrumbs", "pagination"),
    *("footer", "site-header", "site-footer", "skip-link", "headerlink", "hash-link", "header-anchor"),
)
_NAVIGATION = ",".join(
    [
        "nav, footer, body > aside, #sidebar",
        *(f"[role={role}]" for role in ("navigation", "search", "banner", "contentinfo")),
        *(f".{name}, div#{name}" for name in _NAVIGATION_NAMES),
    ]
)
# The part of an address that stays when a site is translated: ch07 of ../ja/ch07.ja.html.
_FILE_STEM = re.compile(r"([^/.?#\s]+)(?:\.[^/?#]*)?/?(?:\?[^#]*)?(#\S+)?$")


def read_html(source: str) -> Prose:
    page = markup.parse(source)
    title = flowed(element.text()) if (element := page.css_first("head > title")) else ""
    page.strip_tags(_NO_PROSE)
    regions = page.css("main") or page.css("[role=main]")
    root = regions[0] if len(regions) == 1 and regions[0].text().strip() else page.body
    if root is None:
        return Prose(title, [])
    # A class name may mislead, so what holds the main heading stays.
    skipped = {
        node.mem_id for node in root.css(f"{_NAVIGATION}, body > header") if node.tag == "nav" or not node.css("h1")
    }
    prose = titled(list(_blocks(root, skipped - {root.mem_id})), title)
    if not prose.blocks and (listings := root.css("body > pre")):  # a text file in a wrapper
        return prose._replace(blocks=read_plain("\n\n".join(listing.text() for listing in listings)).blocks)
    return prose


def fragment_blocks(source: str) -> list[Block]:
    """Of HTML that has no site around it."""
    page = markup.parse(source)
    page.strip_tags(_NO_PROSE)
    return [block._replace(place="") for block in _blocks(page.body, set())] if page.body else []


def _blocks(root: LexborNode, skipped: set[int]) -> Iterator[Block]:
    pieces: list[str] = []
    marks: list[str] = []
    around = [(PARAGRAPH, "")]  # the kind and place of each open block
    pending: list[LexborNode | None] = [root]  # None closes a block
    while pending:
        node = pending.pop()
        if node is not None and node.tag == "-text":
            pieces.append(node.text_content or "")
            continue
        if node is None or node.tag in _BREAKS:
            if text := flowed("".join(pieces)):
                yield Block(text, around[-1][0], tuple(marks), around[-1][1])
                marks.clear()
            pieces.clear()
        if node is None:
            around.pop()
        elif node.is_element_node and node.tag != "pre" and node.mem_id not in skipped:
            attributes = node.attributes
            marks += _marks(node.tag or "", attributes)
            if node.tag in _BREAKS:
                kind, place = around[-1]
                # A paragraph that only wraps an item's or a cell's text is of that kind.
                kind = kind if node.tag == "p" else _KINDS.get(node.tag or "", kind)
                around.append((kind, f"{place[-200:]}/{node.tag}.{attributes.get('class') or ''}"))
                pending.append(None)
            pending += reversed(list(node.iter(include_text=True)))


def _marks(tag: str, attributes: dict[str, str | None]) -> Iterator[str]:
    if name := attributes.get("id") or (tag == "a" and attributes.get("name")):
        yield "#" + "".join(name.split())
    address = attributes.get({"a": "href", "img": "src"}.get(tag, "")) or ""
    if not address.startswith("data:") and (found := _FILE_STEM.search(address[-200:])):
        yield ">" + found[1] + (found[2] or "")
