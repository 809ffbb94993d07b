"""Which encoding a file is in, by chardetng, the detector of Firefox."""

import codecs
import re
import statistics
from collections.abc import Iterable
from itertools import chain, islice

import chardetng_py

# Of each family, the widest: cp932 has ①, and euc_jis_2004 has ㎝ and JIS X 0212.
CODECS = {"UTF-8": "utf-8-sig", "Shift_JIS": "cp932", "EUC-JP": "euc_jis_2004", "ISO-2022-JP": "iso2022_jp_ext"}
VOTING_LINES, VOTING_BYTES = 100, 2048
_BEYOND_ASCII = re.compile(rb"(?:[\x80-\xff]|\x1b\$)[^\r\n]*")
_UNLIKE_WESTERN = re.compile(rb"[\x80-\xff].?[\x80-\xff]|[\x81\x8d\x8f\x90\x9d]")


def _guess(line: bytes) -> str:
    detector = chardetng_py.EncodingDetector()
    detector.feed(line[:VOTING_BYTES], last=len(line) < VOTING_BYTES)  # a long line is cut, perhaps inside a character
    # A short Japanese line needs the hint, but with it the ’s of a Western file would pass for a kanji.
    hint = b"jp" if _UNLIKE_WESTERN.search(line) else None
    return CODECS.get(detector.guess(tld=hint, allow_utf8=True), "cp1252")


def encoding_of(blocks: Iterable[bytes]) -> str:
    """The codec for a file. Its first lines that go beyond ASCII vote, so that a damaged one cannot garble the rest."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    telling = (block for block in chain([first], blocks) if not block.isascii() or b"\x1b" in block)
    lines = (match[0] for block in telling for match in _BEYOND_ASCII.finditer(block))
    return statistics.mode([*map(_guess, islice(lines, VOTING_LINES))] or [CODECS["UTF-8"]])


def decode(data: bytes) -> str:
    return data.decode(encoding_of([data]), "replace")
