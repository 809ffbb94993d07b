"""The statements of an RDF file, by Oxigraph's streaming parsers. Nothing that a file refers to is loaded."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any
from xml.parsers import expat

import pyoxigraph

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.rows import refuse, refuse_huge
from taiyaku.files.streams import BLOCK, as_text

# For a file with relative IRIs and no base of its own. Its path would make the ids change when it is moved.
NO_BASE = "relative:/"


class _Joined(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


class _CheckedXml:
    """Oxigraph takes a truncated file for a whole one, expands nested entities without limit, and knows only UTF-8.

    So expat reads each block first, and Oxigraph gets the root element after a list of the harmless entities.
    """

    def __init__(self, name: str) -> None:
        self._name, self._entities = name, list[str]()
        self._root: int | None = None
        self._parser = expat.ParserCreate("utf-8")
        self._parser.EntityDeclHandler, self._parser.StartElementHandler = self._declare, self._start

    def _refuse(self, cause: str) -> None:
        refuse(f"{self._name}, line {self._parser.CurrentLineNumber}", cause)

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None:
            self._refuse(f"the entity {name} is another file, and those are never loaded")
        elif len(value) > limits.MAX_ENTITY_CHARS or re.search("<|&(?!amp;|#)", value):
            self._refuse(f"the entity {name} is too long or is made of other entities")
        elif not is_parameter:
            self._entities.append('<!ENTITY {} "{}">'.format(name, value.replace('"', "&quot;").replace(">", "&gt;")))

    def _start(self, *_: object) -> None:
        self._root, self._parser.StartElementHandler = self._parser.CurrentByteIndex, None

    def _parse(self, block: bytes) -> None:
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
            self._refuse(f"the XML is {'damaged' if block else 'truncated'} ({expat.ErrorString(error.code)})")

    def blocks(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        head = b""
        while self._root is None:
            block = next(blocks, b"")
            block = block if head else block.lstrip()
            self._parse(block)
            head += block
        yield f"<!DOCTYPE RDF [{''.join(self._entities)}]>".encode() + head[self._root :]
        for block in blocks:
            self._parse(block)
            yield block
        self._parse(b"")


def read_triples(stream: IO[bytes], name: str, syntax: str) -> Iterator[pyoxigraph.Quad]:
    blocks: Iterator[bytes] = map(str.encode, iter(partial(as_text(stream, name).read, BLOCK), ""))
    if syntax == "rdf":
        blocks = _CheckedXml(name).blocks(blocks)
    content = io.BufferedReader(_Joined(blocks), BLOCK)
    try:
        # Published files have IRIs that are not quite valid.
        yield from pyoxigraph.parse(
            content, pyoxigraph.RdfFormat.from_extension(syntax), base_iri=NO_BASE, lenient=True
        )
    except MemoryError as error:
        if "buffer" not in str(error):
            raise
        refuse_huge(name)
    except SyntaxError as error:
        if "remote context" in error.msg:
            raise TaiyakuError(
                f"{name} names a JSON-LD context elsewhere, which is never fetched: "
                "put the context in the file, or use the vocabulary's Turtle or RDF/XML"
            ) from None
        raise TaiyakuError(f"{name} is damaged RDF: {' '.join(error.msg.split())[:300]}") from None
