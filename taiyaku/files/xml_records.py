"""The records of a large XML file, one at a time. Outside entities are never loaded, nor nested ones expanded."""

import re
from collections.abc import Collection, Iterator
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from taiyaku import limits
from taiyaku.files.rows import refuse
from taiyaku.files.streams import BLOCK

_REFERENCE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[^\s&;#]+;")


class _Collector:
    def __init__(self, name: str, tags: Collection[str], entity_names: bool) -> None:
        self.finished: list[tuple[int, Element]] = []
        self._name, self._tags, self._entity_names = name, tags, entity_names
        self._entities: dict[str, str] = {}
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = self._line = self._size = 0
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._declare
        # With a default handler, expat reports an entity instead of expanding it.
        parser.DefaultHandler, parser.SkippedEntityHandler = lambda _: None, self._entity

    def refuse(self, cause: str) -> None:
        refuse(f"{self._name}, line {self.parser.CurrentLineNumber}", cause)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._depth += 1
        self._size += len(tag)
        if self._depth > limits.MAX_XML_DEPTH:
            self.refuse(f"elements are nested over {limits.MAX_XML_DEPTH} deep")
        if self._builder is None and tag in self._tags:
            self._builder, self._record_depth, self._size = TreeBuilder(), self._depth, 0
            self._line = self.parser.CurrentLineNumber
        if self._builder is not None:
            self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._size > limits.MAX_FIELD_CHARS:
                self._text("")
            if self._depth == self._record_depth:
                self.finished.append((self._line, element))
                self._builder = None
        self._depth -= 1

    def _text(self, text: str) -> None:
        if self._builder is not None:
            self._size += len(text)
            if self._size > limits.MAX_FIELD_CHARS:
                self.refuse(f"the record has over {limits.MAX_FIELD_CHARS:,} characters")
            self._builder.data(text)

    def _declare(self, name: str, _parameter: bool, value: str | None, *_: str | None) -> None:
        if value and (len(value) > limits.MAX_ENTITY_CHARS or _REFERENCE.search(value)):
            self.refuse(f"the entity {name} is too long or is made of other entities")
        self._entities[name] = value or ""

    def _entity(self, name: str, _parameter: bool) -> None:
        self._text(name if self._entity_names else self._entities.get(name, ""))


def xml_records(
    text: IO[str], name: str, tags: Collection[str], entity_names: bool = False
) -> Iterator[tuple[int, Element]]:
    """The line and element of each record with one of `tags`. With `entity_names`, `&n;` reads as `n`."""
    collector = _Collector(name, tags, entity_names)
    block = "start"
    while block:
        block = text.read(BLOCK)
        try:
            collector.parser.Parse(block, not block)
        except expat.ExpatError as error:
            collector.refuse(f"the XML is {'damaged' if block else 'truncated'} ({expat.ErrorString(error.code)})")
        yield from collector.finished
        collector.finished.clear()
