"""What a user may set for translate, align and extract."""

from dataclasses import dataclass
from pathlib import Path

SENSE_METHODS = ("clustered", "context", "first", "all")
# What `without` may name.
ALIGN_EVIDENCE = (
    *("names", "titles", "texts", "names-in-texts", "vectors", "classification", "urls", "encoder"),
    *("tree", "one-to-one", "learning", "title-sounds", "category-links"),
)
TERM_EVIDENCE = ("cooccurrence", "alignment", "context", "composition", "kanji", "sound", "brackets", "competition")
EVIDENCE = ALIGN_EVIDENCE + TERM_EVIDENCE


@dataclass(frozen=True)
class Settings:
    dictionaries: tuple[Path, ...] = ()  # none: the built-in JMdict and JMnedict
    glossaries: tuple[Path, ...] = ()
    seed: int = 0
    rounds: int = 1
    encoder: str | None = None
    anchors: tuple[Path, ...] = ()  # tables of a user's own category links
    senses: str = "clustered"
    without: tuple[str, ...] = ()  # kinds of evidence to switch off
    prune: bool = False  # prune as for a large input, whatever the size
