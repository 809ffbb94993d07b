"""The files in a folder or an archive, one after another. Nothing is ever written to a member's own path."""

import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from taiyaku import limits
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import LOSSY, encoding_of
from taiyaku.files.streams import BLOCK, open_binary, reading, unpack, zip_members

_UTF8_NAME = 0x800
HIDDEN = "hidden files and folders"
OnLeftOut = Callable[[str, str], None]  # called with the reason and the name


class Member(NamedTuple):
    name: str  # for messages
    path: PurePosixPath  # inside its folder or archive
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    folder: PurePosixPath = PurePosixPath()  # the name of the folder that `path` starts in, where it is known


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def _printable(name: str) -> str:
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def files_in(folder: Path, leave_out: OnLeftOut = lambda *_: None) -> Iterator[Path]:
    """The visible files below a folder, in order. Links are not followed out of it."""

    def fail(error: OSError) -> None:
        raise error

    root = folder.resolve()
    for parent, folders, names in os.walk(folder, onerror=fail):
        for path in (Path(parent, name) for name in sorted(folders + names)):
            if _hidden(path.name):
                leave_out(HIDDEN, _printable(str(path)))
            elif path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
                yield path
            elif path.is_symlink() or not path.is_dir():
                leave_out("links that are not followed", _printable(str(path)))
        folders[:] = sorted(name for name in folders if not _hidden(name))


def folder_members(folder: Path, leave_out: OnLeftOut) -> Iterator[Member]:
    name = PurePosixPath(_printable(folder.resolve().name))
    for path in files_in(folder, leave_out):
        inside = PurePosixPath(_printable(path.relative_to(folder).as_posix()))
        yield Member(_printable(str(path)), inside, partial(open_binary, path), name)


def archive_members(stream: IO[bytes], name: str, leave_out: OnLeftOut) -> Iterator[Member] | None:
    """None unless the stream is a tar or zip archive. A member can be read for as long as it is referred to."""
    stream.seek(0)
    head = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    if head[257:262] == b"ustar":
        return _tar_members(stream, name, leave_out)
    if head.startswith(b"PK\x03\x04"):
        with reading(name):
            archive = zipfile.ZipFile(stream)
        if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
            return _zip_members(archive, name, stream.seek(0, os.SEEK_END), leave_out)
    return None


class _Copy:
    """A member's content in a nameless temporary file, since a packed archive can only be read forwards."""

    def __init__(self, content: IO[bytes], name: str) -> None:
        self._name, self._files = name, ExitStack()
        self._file = self._files.enter_context(tempfile.SpooledTemporaryFile(limits.MB))  # noqa: SIM115
        shutil.copyfileobj(content, self._file, BLOCK)
        self._size = self._file.tell()

    def __call__(self) -> AbstractContextManager[IO[bytes]]:
        self._file.seek(0)
        # With the full allowance for each, many small packed members would make a bomb.
        return nullcontext(unpack(self._file, self._name, self._size, limits.MB))

    def __del__(self) -> None:
        self._files.close()


def _member(archive: str, inside: str, content: IO[bytes], leave_out: OnLeftOut) -> Iterator[Member]:
    steps = [step for step in _printable(inside).replace("\\", "/").split("/") if step not in ("", ".", "..")]
    name = "/".join([archive, *steps])
    if any(map(_hidden, steps)):
        leave_out(HIDDEN, name)
    elif steps:
        yield Member(name, PurePosixPath(*steps), _Copy(content, name))


def _tar_members(stream: IO[bytes], name: str, leave_out: OnLeftOut) -> Iterator[Member]:
    with reading(name), tarfile.open(fileobj=stream, mode="r:") as archive:
        for info in archive:
            if info.issparse():
                raise TaiyakuError(f"{name} holds a sparse file, {_printable(info.name)}; unpack it first")
            if info.isfile() and (content := archive.extractfile(info)):
                yield from _member(name, info.name, content, leave_out)
            elif not info.isdir():
                leave_out("links that are not followed", f"{name}/{_printable(info.name)}")
        # tarfile takes a cut or damaged header for the end. Reading on also makes gzip compare its checksum.
        padding = [not block.strip(b"\0") for block in iter(partial(stream.read, BLOCK), b"")]
        if not padding or not all(padding):
            raise tarfile.ReadError("the archive does not end properly")


def _zip_members(archive: zipfile.ZipFile, name: str, size: int, leave_out: OnLeftOut) -> Iterator[Member]:
    members = zip_members(archive, name, size)
    # Windows writes names in the local encoding, and zipfile reads those as cp437.
    raw = {info: info.filename.encode("cp437") for info in members if not info.flag_bits & _UTF8_NAME}
    encoding = encoding_of(b"\n".join(raw.values()))
    with reading(name):
        for info in members:
            with archive.open(info) as content:
                inside = raw[info].decode(encoding, LOSSY) if info in raw else info.filename
                yield from _member(name, inside, content, leave_out)
