"""Plain text, whose paragraphs may be wrapped or may have a line each."""

import re
from itertools import pairwise
from unicodedata import east_asian_width

from taiyaku.files.prose.blocks import ITEM, Block, Prose, flowed

FULL_LINE = 0.92  # of the file's width
WIDTHS = range(40, 133)  # columns at which people wrap text
# Narrower text counts as wrapped only where the next line cannot be the start of anything.
_CONTINUES = re.compile(r"\s*[a-zぁ-ヿ]")
LIST_ITEM = re.compile(r"\s*(?:[-–*+] |[・•●○■□◆◇▪◦※①-⑳]|[(（]?\d{1,3}(?:\.\d+)*(?:[.)] |[．）]))")
_BULLET = re.compile(r"(?:[-–*+] |[・•●○■□◆◇▪◦])\s*(?=\w|[^\s・])")
_SENTENCE_END = re.compile(r"[。．！？]|[.!?:](?!\S)")
_FIRST_WORD = re.compile(r"[!-~]+|\S")
_RULE = re.compile(r"^[ \t]*[-=~*_^#+|─━]{3,}[ \t]*$", re.MULTILINE)


def read_plain(source: str) -> Prose:
    paragraphs = [
        [line.rstrip() for line in paragraph.split("\n") if line.strip()]
        for paragraph in re.split(r"\n\s*\n", _RULE.sub("", source))
    ]
    widths = sorted(_width(line) for lines in paragraphs for line in lines)
    width = widths[len(widths) * 9 // 10] if widths else 0  # a few lines, such as addresses, stick out
    texts = (flowed(text) for lines in paragraphs for text in _unwrapped(lines, width))
    return Prose("", [as_block(text) for text in texts if text])


def as_block(text: str) -> Block:
    """A bullet is layout, not text."""
    bullet = _BULLET.match(text)
    return Block(text[bullet.end() :], ITEM) if bullet else Block(text)


def _unwrapped(lines: list[str], width: int) -> list[str]:
    if width >= WIDTHS.stop or not any(map(_SENTENCE_END.search, lines)):
        return lines
    blocks = [[lines[0]]]
    for line, following in pairwise(lines):
        word = _FIRST_WORD.findall(following)[0]
        is_full = _width(line) + 1 + _width(word) >= FULL_LINE * width and (width in WIDTHS or _CONTINUES.match(word))
        is_cut = word[0].islower() and not _SENTENCE_END.match(line[-1])
        if (is_full or is_cut) and not LIST_ITEM.match(following) and not following.startswith("\u3000"):
            blocks[-1].append(following)
        else:
            blocks.append([following])
    return ["\n".join(block) for block in blocks]


def _width(line: str) -> int:
    line = line[: WIDTHS.stop]
    return len(line) if line.isascii() else len(line) + sum(east_asian_width(each) in "WF" for each in line)
