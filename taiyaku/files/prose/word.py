"""The body of a Word file, with its tables, text boxes and notes, and with tracked changes accepted."""

import os
import re
import zipfile
import zlib
from typing import IO, Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from taiyaku.files.prose.blocks import CELL, HEADING, ITEM, PARAGRAPH, Block, NoProseError, Prose, flowed, titled
from taiyaku.files.streams import zip_members

_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, the second time for old programs. A ruby reading is no word.
_UNSEEN = ".//*[local-name() = 'Fallback'] | .//w:rt | .//w:del | .//w:moveFrom | .//w:r[w:rPr/w:vanish] | .//w:tabs"
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_HEADING_STYLE = re.compile("heading|title", re.IGNORECASE)


def read_word(stream: IO[bytes], name: str) -> Prose:
    try:
        zip_members(zipfile.ZipFile(stream), name, stream.seek(0, os.SEEK_END))
        document = docx.Document(stream)
        notes = [parse_xml(each.target_part.blob) for each in document.part.rels.values() if each.reltype in _NOTES]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, OpcError, XMLSyntaxError) as error:
        raise NoProseError(name, "not a Word file, or damaged, or protected by a password") from error
    body = document.element.body
    for note in notes:
        body.extend(note)
    for element in body.xpath(_UNSEEN):
        element.getparent().remove(element)
    headings = {style.style_id for style in document.styles if _HEADING_STYLE.match(style.name or "")}
    blocks = [
        Block(text, _kind(paragraph, headings))
        for paragraph in body.iter(qn("w:p"))
        for text in map(flowed, _text(paragraph).split("\n"))
        if text
    ]
    return titled(blocks)


def _text(paragraph: Any) -> str:
    """Without that of the text boxes that are anchored in it."""
    own = (each for each in paragraph.iter(qn("w:t"), *_SIGNS) if next(each.iterancestors(qn("w:p"))) is paragraph)
    return "".join(_SIGNS.get(each.tag) or each.text or "" for each in own)


def _kind(paragraph: Any, headings: set[str]) -> str:
    if paragraph.style in headings:
        return HEADING
    return CELL if paragraph.getparent().tag == qn("w:tc") else ITEM if paragraph.xpath("w:pPr/w:numPr") else PARAGRAPH
