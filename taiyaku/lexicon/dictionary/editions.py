"""Which JMdict and JMnedict serve when the user names no dictionary, and of what date a dictionary is. Light."""

import re
from collections.abc import Sequence
from pathlib import Path

from taiyaku.files.cache import cache_folder
from taiyaku.files.streams import BLOCK, open_binary

BUILT_IN = "JMdict of 2021-04-17 and JMnedict of 2021-04-17"  # jamdict-data 1.5
PUBLISHED = {"JMdict": "JMdict_e.gz", "JMnedict": "JMnedict.xml.gz"}  # the EDRDG's names for its files
_DATED = re.compile(rb"\b(JM(?:ne)?dict|EDICT|ENAMDICT)(?: created|\b.{0,1000}/Created): (\d{4}-\d\d-\d\d)")


def update_paths() -> tuple[Path, ...]:
    return tuple(cache_folder() / "jmdict" / name for name in PUBLISHED.values())


def updated_files() -> tuple[Path, ...]:
    """What `taiyaku dictionary --update` has stored, if anything."""
    paths = update_paths()
    return paths if all(path.exists() for path in paths) else ()


def files_in_use(named: Sequence[Path]) -> tuple[Path, ...]:
    """None means the built-in edition."""
    return tuple(named) or updated_files()


def edition(path: Path) -> str:
    """Such as "JMdict of 2021-04-17", or the file's name if it states no date."""
    with open_binary(path) as stream:
        found = _DATED.search(stream.read(BLOCK))
    return f"{found[1].decode()} of {found[2].decode()}" if found else path.name


def describe(named: Sequence[Path]) -> str:
    return " and ".join(map(edition, files_in_use(named))) or BUILT_IN
