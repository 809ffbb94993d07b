"""One language's side of the texts that are aligned: sentences as they were written, in their blocks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.text.corpus import Corpus
from taiyaku.lexicon.text.sentences import text_spans, with_title
from taiyaku.numeric.ragged import offsets, owners

UNIT = "unit"  # starts the structure of a text that was given as a translation unit
TITLE = 0  # a kind of block; the others are the letters of a document's structure
_PLAIN = "p"
_LINE_END = re.compile("\n")


class Written(NamedTuple):
    title: str
    body: str
    structure: str  # a line for each line of the body: its kind, and its ids and link targets


class Passages:
    def __init__(self, corpus: Corpus, texts: Iterable[Written]) -> None:
        """`corpus` is the analysis of the same texts."""
        self.corpus = corpus
        self._texts: list[str] = []
        self.marks: list[tuple[int, str]] = []  # each with the first sentence of its block
        rows: list[tuple[int, int, int, bool]] = []
        counts = []
        for text in texts:
            self._texts.append(with_title(text.title, text.body))
            first = len(rows)
            for start, end, kind, marks in _sentences(text):
                self.marks += [(len(rows), mark) for mark in dict.fromkeys(marks or ())]
                rows.append((start, end, kind, marks is not None))
            counts.append(len(rows) - first)
        if not np.array_equal(offsets(counts), corpus.text_starts):
            raise TaiyakuError("the texts were analysed by another version: run `taiyaku translate` again")
        self._start, self._end, self.kind, opens = np.array(rows, np.int32).reshape(-1, 4).T.copy()
        self.opens_block = np.append(opens, 1).astype(bool)  # with one more for the end
        self.text = owners(corpus.text_starts)

    def __len__(self) -> int:
        return len(self.text)

    def quote(self, first: int, count: int = 1) -> str:
        """Consecutive sentences of one text, with what stands between them."""
        return self._texts[self.text[first]][self._start[first] : self._end[first + count - 1]].strip()


def _sentences(text: Written) -> Iterator[tuple[int, int, int, list[str] | None]]:
    """Start, end, the kind of block, and the block's marks if the sentence is its first."""
    title, *spans = text_spans(text.title, text.body)
    yield *title, TITLE, []
    line_starts = [0, *(found.end() for found in _LINE_END.finditer(text.body))]
    described = [] if text.structure.startswith(UNIT) else text.structure.split("\n")
    line = -1
    for start, end in spans:
        before = line
        while line + 1 < len(line_starts) and line_starts[line + 1] <= start - len(text.title) - 1:
            line += 1
        kind, *marks = (described[line] if 0 <= line < len(described) else "").split() or [_PLAIN]
        yield start, end, ord(kind[0]), marks if line != before else None
