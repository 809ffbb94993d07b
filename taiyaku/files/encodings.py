"""Which encoding a file is in, by chardet or by the user's word."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from taiyaku.errors import TaiyakuError
from taiyaku.progress import log

UTF_8 = ("ascii", "utf-8", "utf-8-sig")
# A file in one of these cannot be mistaken for another, so --encoding does not apply to it.
EVIDENT = (*UTF_8, "utf-16", "iso2022_jp_2", "iso2022_jp_ext")
GUESSED = ("cp932", "euc_jis_2004", "cp1252")
# Windows and JIS X 0213 extend EUC-JP with different kanji at the same codes. Browsers take Windows's, and so do we.
_AS_BROWSERS_READ = {"euc_jis_2004": "euc_jp"}
_WINDOWS_EUC = re.compile(rb"[\xad\xf9-\xfc][\xa1-\xfe]")
STRICT, LOSSY = "taiyaku.strict", "taiyaku.replace"  # as `errors`: Python's own, but with those characters
_Mended = tuple[str | bytes, int]  # the text, and where to go on
# ASCII fits every encoding, and much of it would make a few Japanese words pass for Western ones.
_BEYOND_ASCII = re.compile(rb"(?:[\x80-\xff]|\x1b\$)[^\r\n]*")


def _windows_euc(otherwise: Callable[[UnicodeError], _Mended], error: UnicodeError) -> _Mended:
    """Such as ① and 髙, which Python has only in CP932, at the same row and cell."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding == "euc_jp" and (pair := _WINDOWS_EUC.match(error.object, error.start)):
        lead, trail = divmod((pair[0][0] - 0xA1) * 94 + pair[0][1] - 0xA1, 188)
        shifted = [lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]
        with suppress(UnicodeDecodeError):
            return bytes(shifted).decode("cp932"), pair.end()
    return otherwise(error)


codecs.register_error(STRICT, partial(_windows_euc, codecs.strict_errors))
codecs.register_error(LOSSY, partial(_windows_euc, codecs.replace_errors))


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
    codec = _AS_BROWSERS_READ.get(found["encoding"] or "", found["encoding"]) or stated or "utf-8"
    if codec in UTF_8:
        return "utf-8-sig"
    if name:
        files[name] = codec
    return codec


def lossy_text(data: bytes) -> str:
    """With U+FFFD for what does not decode: for telling what kind a file is, and for strangers' web pages."""
    return data.decode(encoding_of(data), LOSSY)


def is_binary(head: bytes) -> bool:
    """Whether a file that starts so is no text. A text may have a stray NUL."""
    text = lossy_text(head)
    return text.count("\0") > len(text) // 1000 + 1
