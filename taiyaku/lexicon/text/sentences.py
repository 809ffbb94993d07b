"""Cutting a text into sentences, which stay as they were written."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from taiyaku.spelling import is_japanese

# MeCab fails on very long input, and nothing later gains from a longer sentence.
LONGEST_SENTENCE = 1000

Span = tuple[int, int]

_PIECE = re.compile(rf"(?s).{{1,{LONGEST_SENTENCE}}}(?:$|(?<=[ 、,]))|.{{{LONGEST_SENTENCE}}}")
_MAY_HAVE_SEVERAL = re.compile(r"[。．！？｡].|[.!?][^\sA-Za-z]{0,5}\s|[.!?][^\0-\x7f]| [*•] ")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BULLET = r"(?<=\D )(?=• |\* \D)"  # of a list that was run into one line
_LABEL = re.compile(r"\s*(?:\w+\s)?(?:[A-Z]|[IVX]+|\d+)(?:[.-]\d+)*\.\s*|[\W_]*")  # 4.2. or Figure 3.
_MARK = r"(?:\[\d{1,3}\]|[⁰¹²³⁴-⁹]{1,3})"
_FOOTNOTE = re.compile(rf"\s*{_MARK}")
_ADDRESS = re.compile(r"https?://\S+[ .]*")
# The ends that sentencex passes over.
_ENGLISH_END = re.compile(rf"{_BULLET}|(?<=[a-z][.!?][)\"”] )(?=[A-Z])|(?<=[a-z)][.!?])(?={_MARK} [A-Z])")

# sentencex ends no Japanese sentence before a digit, and ends one inside 開く... を選ぶ.
_BRACKETS = dict(zip("「『（(“【[［", "」』）)”】]］", strict=True))
_BRACKETED = "|".join(
    rf"\{left}(?:[^\{left}\{right}]|\{left}[^\{left}\{right}]*\{right}){{0,300}}\{right}"
    for left, right in _BRACKETS.items()
)
_JAPANESE_END = re.compile(
    rf"""(?P<bracketed>{_BRACKETED})
    | [。｡][。｡!?！？]*[」』）)”】\]］]*
    | (?<![\dA-Za-zＡ-Ｚａ-ｚ．])．(?!．)
    | (?:[！？]|(?<=[^\0-\x7f])[!?])[!?！？]*+(?!\s*(?:[、。」』）)]|[とのをがはに]|って))
    | (?<=[ぁ-ん])\.(?=\s)
    | (?<=[a-z]{{3}})(?<!etc)\.(?=\s+[A-Z][a-z]*\s+[a-z]|\s*(?:[ァ-鿿]|[こそ][のれこ]))
    | (?-x:{_BULLET})""",
    re.VERBOSE,
)
_CARRIES_ON = re.compile(r"\s*[ぁ-ん、。，．,]")


def with_title(title: str, body: str) -> str:
    return f"{title}\n{body}"


def text_spans(title: str, body: str) -> list[Span]:
    """Where each sentence starts and ends in `with_title`. The first is the title, even if it is empty."""
    end = min(len(title), LONGEST_SENTENCE)
    return [(0, end), *_spans(with_title(title[end:], body), end)]


def text_sentences(title: str, body: str) -> list[str]:
    text = with_title(title, body)
    return [text[start:end] for start, end in text_spans(title, body)]


def _spans(text: str, start: int) -> Iterator[Span]:
    """Without the spaces around them. The end of a line ends a sentence."""
    for line in text.split("\n"):
        for piece in _cut(line) if _MAY_HAVE_SEVERAL.search(line) else [line]:
            for part in _PIECE.findall(piece) if len(piece) > LONGEST_SENTENCE else [piece]:
                if length := len(part.strip()):
                    first = start + len(part) - len(part.lstrip())
                    yield first, first + length
                start += len(part)
        start += 1


def _cut(line: str) -> list[str]:
    """Pieces that add up to the line. The mark of a footnote stays with the sentence before it."""
    pieces = _japanese(line) if _is_mainly_japanese(line) else _english(line)
    for number in range(1, len(pieces)):
        if mark := _FOOTNOTE.match(pieces[number]):
            pieces[number - 1 : number + 1] = pieces[number - 1] + mark[0], pieces[number][mark.end() :]
    return pieces


def _is_mainly_japanese(line: str) -> bool:
    """Not English that quotes a few Japanese words."""
    return not line.isascii() and is_japanese(line) and bool(re.search(r"[。．｡]|[^\0-\x7f][!?！？]|[すたる]\.", line))


def _english(line: str) -> list[str]:
    """Pieces that add up to the line."""
    pieces = sentencex.segment("en", line if line.isascii() else _SURROGATE.sub(" ", line))
    if sum(map(len, pieces)) != len(line):
        return [line]
    if len(pieces) > 1 and _LABEL.fullmatch(pieces[0]):
        pieces[:2] = [pieces[0] + pieces[1]]
    if len(pieces) > 1 and _ADDRESS.fullmatch(pieces[-1]):
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return [part for piece in pieces for part in _ENGLISH_END.split(piece)]


def _japanese(line: str) -> list[str]:
    """Pieces that add up to the line. Nothing ends inside brackets, but a sentence in brackets may end with them."""
    ends = [
        found.end()
        for found in _JAPANESE_END.finditer(line)
        if not found["bracketed"] or (found[0][-2] == "。" and not _CARRIES_ON.match(line, found.end()))
    ]
    return [line[start:end] for start, end in pairwise([0, *ends, len(line)])]
