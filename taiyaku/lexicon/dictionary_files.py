"""Dictionary and glossary files, recognised by their content."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from taiyaku.errors import TaiyakuError
from taiyaku.files.damage import Damage
from taiyaku.files.streams import as_text, open_binary
from taiyaku.files.tables import read_table
from taiyaku.lexicon import edict
from taiyaku.lexicon.entries import Entry, Sense
from taiyaku.progress import log


def read_dictionary(path: Path) -> Iterator[Entry]:
    damage = Damage()
    with open_binary(path) as stream:
        yield from _entries(stream, str(path), damage)
    for note in damage.notes():
        log.warning(note)


def _entries(stream: IO[bytes], name: str, damage: Damage) -> Iterator[Entry]:
    text = as_text(stream, name, "mark")
    head = list(islice(text, 200))
    if not any(map(edict.LINE.match, head)):
        raise TaiyakuError(f"{name} is not a dictionary")
    return edict.read_edict(chain(head, text), name, edict.is_name_file(head), damage)


def read_glossary(path: Path) -> Iterator[Entry]:
    for _, row in read_table(path, ["ja", "en"], ["reading"]):
        yield Entry(row["ja"], row["reading"], (Sense((row["en"],)),), True, "glossary")
