"""The dictionary that the settings ask for, compiled once and cached."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from taiyaku.db import decisions, jamdict
from taiyaku.files.account import Account
from taiyaku.files.cache import cache_folder, is_intact, seal
from taiyaku.files.encodings import decoding
from taiyaku.lexicon.dictionary.bilingual import Dictionary
from taiyaku.lexicon.dictionary.compiling import FILES, FORMAT, compile_dictionary
from taiyaku.lexicon.dictionary.editions import BUILT_IN, files_in_use
from taiyaku.lexicon.dictionary.entries import DictionaryEntry, Origin, Rejected, Sense
from taiyaku.lexicon.dictionary.formats import read_dictionary, read_glossary
from taiyaku.pipeline.settings import Settings
from taiyaku.progress import log, track


def load_dictionary(settings: Settings, account: Account | None = None) -> Dictionary:
    """The dictionaries with the glossaries in front. Mined and reviewed pairs are the caller's to add."""
    folder = _folder(settings)
    if not _is_whole(folder):
        with decoding(settings.encoding):
            _compile(files_in_use(settings.dictionaries), folder)
    return Dictionary(folder).adding(glossary_entries(settings, account))


def is_compiled(settings: Settings) -> bool:
    return _is_whole(_folder(settings))


def glossary_entries(settings: Settings, account: Account | None = None) -> list[DictionaryEntry]:
    with decoding(settings.encoding):
        return [entry for path in settings.glossaries for entry in read_glossary(path, settings.columns, account)]


def reviewed_dictionary(
    db: sqlite3.Connection,
    settings: Settings,
    mined: Sequence[tuple[str, str, str]] = (),
    account: Account | None = None,
) -> tuple[Dictionary, Rejected]:
    """With the accepted pairs in front, and the rejected ones beside it. `mined` has terms, readings and English."""
    decided = decisions.read(db, "term")
    accepted = [
        DictionaryEntry(d.ja, "", (Sense((d.en,)),), origin="glossary") for d in decided if d.verdict == "accepted"
    ]
    found = [DictionaryEntry(ja, reading, (Sense((en,)),), origin="mined") for ja, reading, en in mined]
    rejected = decisions.subjects(decided, "rejected")
    dictionary = load_dictionary(settings, account).adding(found + accepted)
    return dictionary, rejected | dictionary.forbidden


def _folder(settings: Settings) -> Path:
    digest = hashlib.sha256(f"{FORMAT} {BUILT_IN} {(settings.dictionaries and settings.encoding) or 0}".encode())
    for path in files_in_use(settings.dictionaries):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return cache_folder() / "dictionaries" / digest.hexdigest()[:20]


def _entries(paths: tuple[Path, ...]) -> Iterator[DictionaryEntry]:
    if not paths:
        for word, reading, senses, common, is_name in jamdict.builtin_entries():
            origin: Origin = "name" if is_name else "dictionary"
            yield DictionaryEntry(word, reading, tuple(map(Sense._make, senses)), common, origin)
    for path in paths:
        yield from read_dictionary(path)


def _is_whole(folder: Path) -> bool:
    return all(is_intact(folder / name) for name in FILES)


def _compile(paths: tuple[Path, ...], folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if _is_whole(folder):
            return
        log.info("Compiling the dictionary; this happens once.")
        # The folder appears whole or not at all.
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        compile_dictionary(track(_entries(paths), "dictionary", unit="entries"), draft)
        for name in FILES:
            seal(draft / name)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
