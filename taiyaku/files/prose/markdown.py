"""Markdown, with the front matter, imports and admonitions of the usual site generators."""

import re
from functools import cache
from textwrap import dedent
from typing import Any

import frontmatter
import yaml
from markdown_it import MarkdownIt

from taiyaku.files.markup import html_text
from taiyaku.files.prose.blocks import Prose, flowed, titled
from taiyaku.files.prose.html import fragment_blocks

_MDX_STATEMENT = re.compile(
    r"""^(?:import\s+(?:[\w*{][^;'"]{0,500}?\sfrom\s+)?["'][^"'\n]+["'];?"""
    r"""|export (?:const|default|function) .*(?:\n.+)*)$""",
    re.MULTILINE,
)
_MDX_COMMENT = re.compile(r"\{/\*.{0,2000}?\*/\}", re.DOTALL)
# Docusaurus and VitePress: `:::tip Title` or `:::tip[Title]`, the text, `:::`.
_COLON_FENCE = re.compile(r"^[ \t]*:{3,}[ \t]*(?:\{?[\w-]+\}?)?[ \t]*\[?(.*?)\]?$", re.MULTILINE)
# MkDocs: `!!! note "Title"`, `??? note` or `=== "Tab"`, and then indented text.
_INDENTED_BOX = re.compile(
    r"""^(?:(?:!!!|\?\?\?\+?) +[\w -]+|=== +(?="))(?:"(.*)")? *\n((?:(?:    |\t).*\n|[ \t]*\n)*)""", re.MULTILINE
)
_ALERT = re.compile(r"(?<=^> )\[![A-Za-z]+\]", re.MULTILINE)
_HEADING_ID = re.compile(r"^(#{1,6} .*?)\{ ?#([\w-]+) ?\} *$", re.MULTILINE)
_SHORTCODE = re.compile(r"\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}")
_BOX_DEPTH = 3


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(source: str) -> Prose:
    title, body = _front_matter(source)
    for pattern in (_MDX_STATEMENT, _MDX_COMMENT, _ALERT, _SHORTCODE):
        body = pattern.sub("", body)
    body = _HEADING_ID.sub(r'\1<a id="\2"></a>', _COLON_FENCE.sub(r"\n\1\n", body)) + "\n"
    for _ in range(_BOX_DEPTH):
        body = _INDENTED_BOX.sub(lambda box: f"\n{box[1] or ''}\n\n{dedent(box[2])}\n", body)
    return titled(fragment_blocks(_parser().render(body)), title)


def inline_text(source: str) -> str:
    """What a table's cell shows."""
    return html_text(_parser().renderInline(source))


def _front_matter(source: str) -> tuple[str, str]:
    """The title that it gives, and the text after it."""
    handler: Any = frontmatter.detect_format(source, [frontmatter.YAMLHandler(), frontmatter.TOMLHandler()])
    if handler is None:
        return "", source
    body = source
    try:
        front, body = handler.split(source)
        fields = handler.load(front, Loader=yaml.BaseLoader) if source.startswith("-") else handler.load(front)
    except (ValueError, yaml.YAMLError, RecursionError):  # site generators forgive more than the parsers do
        return "", body
    if not isinstance(fields, dict):
        return "", source if fields else body
    return flowed(title) if isinstance(title := fields.get("title"), str) else "", body
