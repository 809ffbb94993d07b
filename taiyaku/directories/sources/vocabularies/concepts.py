"""What the readers of RDF and OBO give: concepts with their texts in every language."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from taiyaku.files.language_tags import labelled

NAME, SYNONYM, DEFINITION = "name", "synonym", "definition"
_SCRIPTS_OF_READINGS = {"hira", "kana", "hrkt", "latn"}


class Text(NamedTuple):
    role: str
    rank: int  # among the texts of its role, the lowest is used
    lang: str  # ja, en, "" where the file does not say, or "other"
    text: str


@dataclass(slots=True)
class Concept:
    external_id: str
    texts: list[Text] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)  # keys, perhaps of concepts that the file lacks
    deprecated: bool = False

    def absorb(self, other: "Concept") -> None:
        self.texts += other.texts
        self.parents += other.parents
        self.deprecated |= other.deprecated


@dataclass
class Vocabulary:
    name: str  # of the file, for messages
    format: str
    concepts: dict[str, Concept]  # by key: the id, if there is one
    credit: str = ""
    only_labels: bool = False  # it does not say that the things it names are concepts
    in_folder: bool = False  # or in an archive, where it may be there by the way


@lru_cache(maxsize=1024)
def tagged_language(tag: str | None) -> str:
    """A `Text.lang` for a language tag. A text in ja-Kana or ja-Latn is a reading, not a name."""
    primary, *subtags = (tag or "und").lower().replace("_", "-").split("-")
    if primary == "und":
        return ""
    lang = labelled(primary)
    return "other" if not lang or (lang == "ja" and _SCRIPTS_OF_READINGS.intersection(subtags)) else lang


def credit_for(title: str, licence: str) -> str:
    return " ".join(f"With content from {title} (licence: {licence}).".split()) if licence else ""
