"""What the writers share."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple, TextIO

from taiyaku.files.output import DECIMALS

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Export(NamedTuple):
    name: str
    columns: list[str]
    rows: Iterable[tuple[Any, ...]]
    credits: list[str]
    bases: dict[str, str]  # language -> the start of its categories' IRIs
    into: str | None = None  # the language of the merged directory, or that a memory translates into
    categories: Iterable[Any] = ()  # of the merged directory

    def records(self) -> Iterator[dict[str, Any]]:
        for row in self.rows:
            record = dict(zip(self.columns, row, strict=True))
            if record.get("confidence") is not None:
                record["confidence"] = round(record["confidence"], DECIMALS)
            yield record


@contextmanager
def as_utf8(stream: BinaryIO) -> Iterator[TextIO]:
    """Text on top of `stream`, which stays open."""
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="", write_through=True)
    try:
        yield text
    finally:
        text.detach()


def xml(text: str) -> str:
    """Escaped for an element or a double-quoted attribute. Characters that XML forbids become spaces."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    return _NOT_XML.sub(" ", text).replace("\r", "&#13;")
