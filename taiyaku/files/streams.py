"""Files as bytes or text, whatever their compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import encoding_of

BLOCK = 1 << 18
# Stands for bytes that the encoding does not allow. Unlike U+FFFD, it is never part of a sound text.
UNREADABLE = "\uffff"
codecs.register_error("mark", lambda error: (UNREADABLE, error.end))

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_BROKEN = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    NotImplementedError,
    UnicodeError,
)


class _Guarded(io.RawIOBase):
    """Turns read errors into messages, and stops at the limits on unpacked size and line length."""

    def __init__(self, stream: IO[bytes], name: str, most: float, longest_line: float) -> None:
        self._stream, self._name, self._most, self._longest_line = stream, name, most, longest_line
        self._position = self._line = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if offset > self._most:
            raise too_large_unpacked(self._name)
        with reading(self._name):
            self._position, self._line = self._stream.seek(offset, whence), 0
        return self._position

    def readinto(self, buffer: Any) -> int:
        with reading(self._name):
            data = self._stream.read(len(buffer))
        self._position += len(data)
        self._line = 0 if b"\n" in data or b"\r" in data else self._line + len(data)
        if self._position > self._most:
            raise too_large_unpacked(self._name)
        if self._line > self._longest_line:
            raise TaiyakuError(f"{self._name} has a line of over {limits.MAX_LINE_BYTES // limits.MB} MB")
        buffer[: len(data)] = data
        return len(data)


def too_large_unpacked(name: object) -> TaiyakuError:
    return TaiyakuError(f"{name} unpacks to over {limits.MAX_EXPANSION} times its size; unpack it first if it is sound")


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns a failure to read or unpack into a message."""
    try:
        yield
    except _BROKEN as error:
        cause = getattr(error, "strerror", None)
        raise TaiyakuError(f"{name}: {cause}" if cause else f"{name} is truncated or damaged: {error}") from error


def unpack(stream: IO[bytes], name: str, size: int, allowance: int = limits.EXPANSION_ALLOWANCE) -> IO[bytes]:
    """The content of a seekable stream of `size` bytes that may be packed by gzip, bzip2 or xz."""
    with reading(name):
        magic = stream.read(10)
        stream.seek(0)
    for prefix, unpacker in _UNPACKERS.items():
        if magic.startswith(prefix):
            stream = unpacker(stream)
    return io.BufferedReader(_Guarded(stream, name, allowance + limits.MAX_EXPANSION * size, float("inf")), BLOCK)


def zip_members(archive: zipfile.ZipFile, name: object, size: int) -> list[zipfile.ZipInfo]:
    """The files in a zip archive of `size` bytes, without those that macOS adds."""
    members = [info for info in archive.infolist() if not info.is_dir() and not info.filename.startswith("__MACOSX/")]
    if sum(info.file_size for info in members) > limits.EXPANSION_ALLOWANCE + limits.MAX_EXPANSION * size:
        raise too_large_unpacked(name)
    if any(info.flag_bits & 1 for info in members):
        raise TaiyakuError(f"{name} is protected by a password; unpack it first")
    return members


@contextmanager
def open_binary(path: Path | str, name: str = "") -> Iterator[IO[bytes]]:
    """The unpacked content of a file or pipe, seekable. A zip archive of one file stands for that file."""
    name = name or str(path)
    with ExitStack() as stack:
        with reading(name):
            stream: IO[bytes] = stack.enter_context(Path(path).open("rb"))
            if not stream.seekable():
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(pipe, stream)
            size = stream.seek(0, io.SEEK_END)
            stream.seek(0)
            if stream.read(4) == b"PK\x03\x04":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                if len(members := zip_members(archive, name, size)) == 1:
                    stream = stack.enter_context(archive.open(members[0]))
            stream.seek(0)
        yield unpack(stream, name, size)


def as_text(
    stream: IO[bytes], name: str, errors: str = "replace", encoding: str | None = None, newline: str | None = None
) -> IO[str]:
    """A seekable stream from its start as text, with every line ending in \\n."""
    lines = io.BufferedReader(_Guarded(stream, name, float("inf"), limits.MAX_LINE_BYTES), BLOCK)
    stream.seek(0)
    if encoding is None:
        encoding = encoding_of(iter(lambda: lines.read(BLOCK) + lines.readline(), b""))
        lines.seek(0)
    return io.TextIOWrapper(lines, encoding=encoding, errors=errors, newline=newline)


@contextmanager
def open_text(path: Path | str, errors: str = "replace") -> Iterator[IO[str]]:
    """`with open_text(path) as lines`. With errors="mark", bytes that cannot be decoded become UNREADABLE."""
    with open_binary(path) as stream:
        yield as_text(stream, str(path), errors)
