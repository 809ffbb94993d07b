"""Where compiled dictionaries, downloads and other things that can be made again are kept."""

import os
import sys
import zlib
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

_BLOCK = 1 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("TAIYAKU_CACHE") or user_cache_path("taiyaku"))


def _checksum(path: Path) -> str:
    status = path.stat()
    return _summed(path, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=64)
def _summed(path: Path, state: tuple[int, ...]) -> str:
    """`state` only tells whether the sum from an earlier call still holds."""
    total = 0
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK):
            total = zlib.crc32(block, total)
    return f"{total:08x}"


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc")


def seal(path: Path) -> None:
    """Note beside a finished file what it holds."""
    _summed.cache_clear()
    _seal_of(path).write_text(_checksum(path), encoding="ascii")


def is_intact(path: Path) -> bool:
    """Whether a file is as it was sealed. Any other is to be made again."""
    try:
        return _seal_of(path).read_bytes() == _checksum(path).encode()
    except OSError:
        return False


def redirect_compiled_code() -> None:
    """numba keeps it beside the source or in the home folder, and fails on import if it can write to neither."""
    if "NUMBA_CACHE_DIR" not in os.environ:
        os.environ["NUMBA_CACHE_DIR"] = str(cache_folder() / "compiled")
        if numba := sys.modules.get("numba"):
            numba.config.reload_config()
