"""Dictionary and glossary files, recognised by their content."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from taiyaku.conventions import LANGUAGES
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Named
from taiyaku.files.streams import BLOCK, as_text, open_binary
from taiyaku.files.workbooks import WORKBOOK_MAGIC
from taiyaku.lexicon.dictionary import edict, glossaries, jmdict
from taiyaku.lexicon.dictionary.entries import DictionaryEntry
from taiyaku.progress import log

_SAMPLED_LINES = 200
_UTX_LANGUAGES = re.compile(r"#UTX[^;]*;\s*([a-z]{2})[-\w]*/([a-z]{2})")  # version 1.20 has them in the header


def read_dictionary(path: Path) -> Iterator[DictionaryEntry]:
    """JMdict, JMnedict, EDICT, EDICT2 or ENAMDICT; a table or TBX serves too. What is left out is logged."""
    account = Account()
    for entry in _read(path, (), account):
        if entry.origin != "forbidden":
            yield entry._replace(origin="dictionary") if entry.origin == "glossary" else entry
    for line in account.losses():
        log.warning(line)


def read_glossary(path: Path, named: Named = (), account: Account | None = None) -> Iterator[DictionaryEntry]:
    """A table, UTX or TBX, with what it forbids; any dictionary format serves too."""
    entries = _read(path, named, account or Account())
    return (entry if entry.origin == "forbidden" else entry._replace(origin="glossary") for entry in entries)


def _read(path: Path, named: Named, account: Account) -> Iterator[DictionaryEntry]:
    with open_binary(path) as stream:
        entries = _entries(stream, str(path), named, account)
        if (first := next(entries, None)) is None:
            causes = "".join(f". {line}" for line in account.losses()[:2])
            raise TaiyakuError(f"{path} holds no Japanese word with an English translation{causes}")
        yield first
        yield from entries


def _entries(stream: IO[bytes], name: str, named: Named, account: Account) -> Iterator[DictionaryEntry]:
    if stream.read(4) in WORKBOOK_MAGIC:
        return glossaries.read_table(stream, name, named, account)
    head = as_text(stream, name).read(BLOCK).lstrip()
    if (utx := _UTX_LANGUAGES.match(head)) and set(utx.groups()) != set(LANGUAGES):
        raise TaiyakuError(f"{name} is a glossary of {utx[1]} and {utx[2]}, not of ja and en")
    if head.startswith("<"):
        if re.search(r"<(?:!DOCTYPE )?JM(?:ne)?dict\b", head):
            return jmdict.read_jmdict(as_text(stream, name), name, account.damage)
        if re.search(r"<(?:\w+:)?(?:martif|tbx|TBX)\b", head):
            return glossaries.read_tbx(as_text(stream, name), name, account)
        raise TaiyakuError(f"{name} is markup, but not JMdict, JMnedict or TBX")
    lines = [line for line in head.split("\n")[:_SAMPLED_LINES] if line.strip() and not line.startswith("#")]
    if lines and 2 * sum(line.rstrip().endswith("/") and bool(edict.LINE.match(line)) for line in lines) >= len(lines):
        return edict.read_edict(as_text(stream, name), name, edict.is_name_file(lines), account.damage)
    return glossaries.read_table(stream, name, named, account)
