"""Handing a file to the reader that its suffix calls for. Each is imported when it is first needed."""

from typing import IO

from taiyaku import limits
from taiyaku.files.prose.blocks import NoProseError, Prose
from taiyaku.files.rows import refuse
from taiyaku.files.streams import UNREADABLE, as_text

MARKDOWN, HTML = (".md", ".markdown", ".mdx"), (".html", ".htm", ".xhtml")
PROSE_SUFFIXES = (".txt", ".text", *MARKDOWN, *HTML, ".pdf", ".docx")


def read_prose(stream: IO[bytes], name: str, suffix: str) -> Prose:
    stream.seek(0)
    if suffix == ".pdf":
        from taiyaku.files.prose.pdf import read_pdf

        return read_pdf(stream, name)
    if suffix == ".docx":
        from taiyaku.files.prose.word import read_word

        return read_word(stream, name)
    source = as_text(stream, name, "mark").read(limits.MAX_FIELD_CHARS + 1)
    if len(source) > limits.MAX_FIELD_CHARS:
        refuse(name, f"the record has over {limits.MAX_FIELD_CHARS:,} characters")
    if "\0" in source or source.count(UNREADABLE) > len(source) // 20:
        raise NoProseError(name, "not text")
    source = source.replace(UNREADABLE, " ")
    if suffix in HTML:
        from taiyaku.files.prose.html import read_html

        return read_html(source)
    if suffix in MARKDOWN:
        from taiyaku.files.prose.markdown import read_markdown

        return read_markdown(source)
    from taiyaku.files.prose.plain import read_plain

    return read_plain(source)
