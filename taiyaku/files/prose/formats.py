"""Handing a file to the reader that its suffix calls for. Each is imported when it is first needed."""

from typing import IO

from taiyaku import limits
from taiyaku.files.encodings import is_binary
from taiyaku.files.prose.blocks import NoProseError, Prose
from taiyaku.files.rows import refuse_huge
from taiyaku.files.streams import UndecodableError, as_text, first_block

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
    if is_binary(first_block(stream)):
        raise NoProseError(name, "not text")
    try:
        source = as_text(stream, name).read(limits.MAX_FIELD_CHARS + 1)
    except UndecodableError as error:
        raise NoProseError(error.place, error.cause) from None
    if len(source) > limits.MAX_FIELD_CHARS:
        refuse_huge(name)
    if suffix in HTML:
        from taiyaku.files.prose.html import read_html

        return read_html(source)
    if suffix in MARKDOWN:
        from taiyaku.files.prose.markdown import read_markdown

        return read_markdown(source)
    from taiyaku.files.prose.plain import read_plain

    return read_plain(source)
