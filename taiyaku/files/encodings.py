"""Which encoding a file is in, by chardet or by the user's word."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from taiyaku.errors import TaiyakuError
from taiyaku.progress import log

UTF_8 = ("ascii", "utf-8", "utf-8-sig")
# A file in one of these cannot be mistaken for another, so --encoding does not apply to it.
EVIDENT = (*UTF_8, "utf-16", "iso2022_jp_2", "iso2022_jp_ext")
GUESSED = ("cp932", "euc_jis_2004", "cp1252")
# Beyond plain EUC-JP, Windows and JIS X 0213 put different kanji at one code, so a file's owner must say which it is.
_FOR_FILES = {"euc_jis_2004": "euc_jp"}
# ASCII fits every encoding, and much of it would make a few Japanese words pass for Western ones.
_BEYOND_ASCII = re.compile(rb"(?:[\x80-\xff]|\x1b\$)[^\r\n]*")


class _Decoding(NamedTuple):
    stated: str | None
    files: dict[str, str]  # the encoding of each that is not UTF-8


_decoding: ContextVar[_Decoding | None] = ContextVar("decoding", default=None)


@contextmanager
def decoding(encoding: str | None) -> Iterator[dict[str, str]]:
    """Inside the block, a file that is not Unicode is read as `encoding`. Those that are not UTF-8 are reported."""
    try:
        "".encode(encoding or "utf-8").decode(encoding or "utf-8")
        state = _Decoding(encoding and codecs.lookup(encoding).name, {})
    except (LookupError, ValueError):
        raise TaiyakuError(f"--encoding {encoding} is unknown; usual ones are cp932, euc-jp and cp1252") from None
    token = _decoding.set(state)
    try:
        yield state.files
    finally:
        _decoding.reset(token)
    names = defaultdict(list)
    for name, codec in state.files.items():
        names[codec].append(name)
    for codec, (first, *others) in names.items():
        log.info(f"Read {first}{f' and {len(others):,} more' * bool(others)} as {codec}; --encoding names another")


def encoding_of(sample: bytes, name: str = "") -> str:
    """Python's codec for a file that has this sample."""
    import chardet

    stated, files = _decoding.get() or (None, {})
    telling = b"\n".join(_BEYOND_ASCII.findall(sample))
    found = chardet.detect(
        telling,
        include_encodings=EVIDENT if stated else EVIDENT + GUESSED,
        no_match_encoding=None,
        compat_names=False,
    )
    codec = found["encoding"] or stated or "utf-8"
    if codec in UTF_8:
        return "utf-8-sig"
    if name:
        codec = files[name] = codec if stated else _FOR_FILES.get(codec, codec)
    return codec


def lossy_text(data: bytes) -> str:
    """With U+FFFD for what does not decode: for telling what kind a file is, and for strangers' web pages."""
    return data.decode(encoding_of(data), "replace")


def is_binary(head: bytes) -> bool:
    """Whether a file that starts so is no text. A text may have a stray NUL."""
    text = lossy_text(head)
    return text.count("\0") > len(text) // 1000 + 1
