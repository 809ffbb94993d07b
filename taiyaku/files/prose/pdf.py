"""The text of a PDF file. It holds only lines, so paragraphs are rebuilt from where the lines stand."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import IO, NamedTuple

import pypdfium2

from taiyaku.files.prose.blocks import HEADING, Block, NoProseError, Prose, flowed, titled
from taiyaku.files.prose.plain import LIST_ITEM, as_block

# Distances are in heights of a line.
PARAGRAPH_GAP = 0.25  # beyond the usual distance between lines
RAGGED_EDGE = 1.5  # how far from the margin a full line may end, besides the next word
OTHER_SIZE = 1.15
NEARBY_LINES = 6  # above and below, which show where the column ends
MARGIN_LINES = 2  # at the top and bottom of a page, which may be running heads
RUNNING_PAGES = 3

_LINE = re.compile(r"\S(?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
_HYPHENS = ("\x02", "\ufffe")  # what PDFium puts for the hyphen of a broken word
_FIRST_WORD = re.compile(r"[!-~]+|\S")
_LEADER = re.compile(r"(?: ?[.・…]){5,} ?\w*$")  # of a table of contents
_ENDED = re.compile(r"[。．.!?！？:：][)）」”\"]?$")


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(stream: IO[bytes], name: str) -> Prose:
    try:
        with closing(pypdfium2.PdfDocument(stream.read())) as document:
            pages = [list(_lines(page.get_textpage())) for page in document]
    except pypdfium2.PdfiumError as error:
        cause = "protected by a password" if "password" in str(error) else "not a PDF file, or damaged"
        raise NoProseError(name, cause) from error
    lines = _without_running_heads(pages)
    if not lines:
        raise NoProseError(name, "no text; if it is a scan, run OCR on it first")
    return titled(list(_paragraphs(lines)))


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    count = page.count_chars()
    codes = (pypdfium2.raw.FPDFText_GetUnicode(page, index) for index in range(count))
    for found in _LINE.finditer("".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)):
        places = range(found.start(), found.end(), max(len(found[0]) // 5, 1))
        boxes = [page.get_charbox(index, loose=True) for index in (*places, found.end() - 1)]
        height = max(median(top - bottom for _, bottom, _, top in boxes), 1)
        text = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(text, boxes[0][0], boxes[-1][2], median(box[1] for box in boxes), height)


def _without_running_heads(pages: list[list[_Line]]) -> list[_Line]:
    """Those stand at a page's edge and at one height on several pages, and differ only in their numbers."""

    def at_edges(lines: list[_Line]) -> dict[_Line, tuple[str, int]]:
        ordered = sorted(lines, key=lambda line: line.bottom)
        edges = ordered[:MARGIN_LINES] + ordered[-MARGIN_LINES:]
        return {line: (re.sub(r"\d+|^[ivx]+$", "0", line.text), round(line.bottom)) for line in edges}

    edges = list(map(at_edges, pages))
    counts = Counter(key for found in edges for key in found.values())
    least = max(min(RUNNING_PAGES, len(pages)), 2)
    return [
        line
        for lines, found in zip(pages, edges, strict=True)
        for line in lines
        if line not in found or counts[found[line]] < least
    ]


def _paragraphs(lines: list[_Line]) -> Iterator[Block]:
    size = median(line.height for line in lines)
    steps = sorted(step for above, below in pairwise(lines) if (step := above.bottom - below.bottom) > size / 2)
    leading = steps[len(steps) // 4] / size if steps else 1
    text = ""
    for number, line in enumerate(lines):
        text += line.text[:-1] if line.text.endswith(_HYPHENS) else line.text + "\n"
        nearby = lines[max(number - NEARBY_LINES, 0) : number + NEARBY_LINES]
        margin = max(other.right for other in nearby if other.left <= line.right or other is line)
        if number + 1 == len(lines) or not _runs_on(line, lines[number + 1], margin, leading):
            if text := flowed(_LEADER.sub("", text.rstrip())):
                yield Block(text, HEADING) if line.height > OTHER_SIZE * size else as_block(text)
            text = ""


def _runs_on(line: _Line, following: _Line, margin: float, leading: float) -> bool:
    if line.text.endswith(_HYPHENS):
        return True
    small, large = sorted((line.height, following.height))
    if large > OTHER_SIZE**2 * small or LIST_ITEM.match(following.text) or _LEADER.search(line.text):
        return False
    word = len(_FIRST_WORD.findall(following.text)[0]) * (following.right - following.left) / len(following.text)
    if line.right + word + RAGGED_EDGE * line.height < margin:
        return False
    step = line.bottom - following.bottom
    if step < 0:  # a new column or page
        return not _ENDED.search(line.text)
    return step < (leading + PARAGRAPH_GAP) * large
