"""A document as a title and blocks: headings, paragraphs, list items and table cells."""

import re
from typing import NamedTuple

from taiyaku.errors import TaiyakuError
from taiyaku.files.markup import clean

HEADING, PARAGRAPH, ITEM, CELL = "h", "p", "i", "c"

_WIDE = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
_SPACES = re.compile(r"[ \t\n\r\f\v\x1c-\x1e\x85\u2028\u2029]+")
_BREAK_IN_JAPANESE = re.compile(rf"(?<=[{_WIDE}]) *\n[ \n]*(?=[{_WIDE}])")


class NoProseError(TaiyakuError):
    """A file that cannot be read, though the others in its folder may."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
        self.place, self.cause = place, cause


class Block(NamedTuple):
    text: str  # one line
    kind: str = PARAGRAPH
    marks: tuple[str, ...] = ()  # what translation leaves alone: ids, link targets and pictures' names
    place: str = ""  # in HTML, the tags and classes of the elements around it


class Prose(NamedTuple):
    title: str  # empty if the file names none
    blocks: list[Block]

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)

    @property
    def structure(self) -> str:
        """A line for each block: its kind and its marks, with spaces between them."""
        return "\n".join(" ".join([block.kind, *block.marks]) for block in self.blocks)


def flowed(text: str) -> str:
    """Wrapped text as one line. A line break is nothing between Japanese characters, and a space elsewhere."""
    text = clean(text).replace("\r", "\n").replace("\t", " ")
    return _SPACES.sub(" ", _BREAK_IN_JAPANESE.sub("", text)).strip()


def titled(blocks: list[Block], title: str = "") -> Prose:
    """The opening heading is the title, unless the file names another. A title often adds the site's name to it."""
    first = next((number for number, block in enumerate(blocks) if block.kind == HEADING), None)
    if first is None or (" ".join(blocks[first].text.split()) not in " ".join(title.split()) if title else first > 0):
        return Prose(title, blocks)
    return Prose(blocks[first].text, blocks[:first] + blocks[first + 1 :])
