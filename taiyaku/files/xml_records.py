"""The records of a large XML file, one at a time. No entity is loaded from elsewhere, or expanded unasked."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

from lxml import etree

from taiyaku.files.rows import refuse
from taiyaku.files.streams import BLOCK

Element = Any  # of lxml, which has no types
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def xml_records(text: IO[str], name: str, tags: Collection[str], expand: bool = False) -> Iterator[Element]:
    """The elements with one of `tags`, in any namespace. Each is dropped after its turn, so any size fits in memory.

    With `expand`, the file's own entities are replaced by their text. libxml2 limits nesting, text and expansion.
    """
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], resolve_entities="internal" if expand else False)
    try:
        for block in chain(iter(partial(text.read, BLOCK), ""), [None]):
            parser.close() if block is None else parser.feed(block)
            for _, element in parser.read_events():
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.partition(", ")[0].split())
        refuse(f"{name}, line {error.lineno}", f"the XML is {'damaged' if block else 'truncated'} ({cause})")
