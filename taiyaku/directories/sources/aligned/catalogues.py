"""gettext catalogues, as PO text or compiled to MO."""

import re
import struct
from collections.abc import Iterator
from typing import IO, Any

import polib

from taiyaku.directories.sources.aligned.units import (
    FOREIGN,
    FUZZY,
    OBSOLETE,
    UNTRANSLATED,
    GivenUnit,
    language,
    oriented,
)
from taiyaku.errors import TaiyakuError
from taiyaku.files.streams import as_text

_KANA = re.compile("[ぁ-ヿ]")
_CREDITS = {"translator-credits", "translator_credits", "Your names", "Your emails"}  # translators write their own


def read_po(stream: IO[bytes], name: str) -> Iterator[GivenUnit]:
    try:
        # polib would open a text that is the name of a file.
        catalogue = polib.pofile(as_text(stream, name).read() + "\n\n", encoding="utf-8")
    except (OSError, ValueError) as error:
        line = re.search(r"\(line (\d+)\)", str(error))
        raise TaiyakuError(f"{name}{f', line {line[1]}' if line else ''}: the PO file is damaged") from error
    return _units(catalogue)


def read_mo(stream: IO[bytes], name: str) -> Iterator[GivenUnit]:
    stream.seek(0)
    try:
        catalogue = polib.mofile(stream.read())
    except (OSError, ValueError, LookupError, struct.error, MemoryError) as error:
        raise TaiyakuError(f"{name}: the MO file is damaged") from error
    return _units(catalogue)


def _units(catalogue: Any) -> Iterator[GivenUnit]:
    """A catalogue names only the language of its translations, and often not even that."""
    from_japanese = any(_KANA.search(entry.msgid) for entry in catalogue)
    into_japanese = any(
        _KANA.search(text) for entry in catalogue for text in [entry.msgstr, *entry.msgstr_plural.values()]
    )
    stated = catalogue.metadata.get("Language", "").strip()
    target = language(stated) if stated else "ja" if into_japanese else "en" if from_japanese else None
    source = "ja" if target == "en" and from_japanese else "en"
    for entry in catalogue:
        forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        if {source, target} != {"ja", "en"} and any(forms):
            yield GivenUnit(left_out=FOREIGN)
        elif entry.obsolete:
            yield GivenUnit(left_out=OBSOLETE)
        elif not forms[0] or entry.msgid in _CREDITS:
            yield GivenUnit(left_out=UNTRANSLATED)
        elif "fuzzy" in entry.flags:
            yield GivenUnit(left_out=FUZZY)
        else:
            yield oriented(entry.msgid, forms[0], (source, target))
            if entry.msgid_plural:
                yield oriented(entry.msgid_plural, forms[-1], (source, target))
