"""Files as bytes or text, whatever their compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import re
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
from taiyaku.files.encodings import STRICT, encoding_of

BLOCK = 1 << 18
SAMPLE_BYTES = 1 << 16
UNDECODED = re.compile("[\udc80-\udcff]")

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


class UndecodableError(TaiyakuError):
    def __init__(self, place: str, encoding: str) -> None:
        self.place = place
        self.cause = f"the text is not valid {encoding.removesuffix('-sig')}; mend it, or give its --encoding"
        super().__init__(f"{place}: {self.cause}")


class _Strict(_Guarded):
    """Names the line of bytes that do not decode, which TextIOWrapper cannot."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str) -> None:
        super().__init__(stream, name, float("inf"), limits.MAX_LINE_BYTES)
        self._encoding = encoding
        self.seek(0)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._decoder, self._lines = codecs.getincrementaldecoder(self._encoding)(STRICT), 1
        return super().seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        try:
            self._lines += self._decoder.decode(bytes(buffer[:size]), final=not size).count("\n")
        except UnicodeDecodeError as error:
            self._lines += error.object[: error.start].decode(self._encoding, "replace").count("\n")
            raise UndecodableError(f"{self._name}, line {self._lines}", self._encoding) from None
        return size


def first_block(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    return stream.read(BLOCK)


def _sample(stream: IO[bytes], name: str) -> bytes:
    """The first block of whole lines that goes beyond ASCII."""
    lines = io.BufferedReader(_Guarded(stream, name, float("inf"), limits.MAX_LINE_BYTES), BLOCK)
    stream.seek(0)
    blocks = iter(lambda: lines.read(SAMPLE_BYTES) + lines.readline(), b"")
    return next((block for block in blocks if not block.isascii() or b"\x1b" in block), b"")


def as_text(stream: IO[bytes], name: str) -> IO[str]:
    """A seekable stream from its start as text, with every line ending in \\n."""
    encoding = encoding_of(_sample(stream, name), name)
    return io.TextIOWrapper(io.BufferedReader(_Strict(stream, name, encoding), BLOCK), encoding, STRICT)


def as_dump_text(stream: IO[bytes], name: str, newline: str | None = None) -> IO[str]:
    """For a published dump, whose user cannot mend it: UTF-8, in which UNDECODED finds the bytes that are not."""
    stream.seek(0)
    lines = io.BufferedReader(_Guarded(stream, name, float("inf"), limits.MAX_LINE_BYTES), BLOCK)
    return io.TextIOWrapper(lines, "utf-8-sig", "surrogateescape", newline)


@contextmanager
def open_text(path: Path | str) -> Iterator[IO[str]]:
    with open_binary(path) as stream:
        yield as_text(stream, str(path))
