"""What every reader yields, and what it is told."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from taiyaku import limits
from taiyaku.files.damage import Damage
from taiyaku.files.rows import refuse


class Category(NamedTuple):
    lang: str
    path: str
    external_id: str = ""
    description: str = ""


class Listing(NamedTuple):
    lang: str
    path: str  # of its category, which need not have been yielded
    url: str
    title: str
    text: str


class Link(NamedTuple):
    lang: str  # of `path`
    path: str
    kind: str  # "altlang", from Japanese to English, or "symbolic"
    target: str


Record = Category | Listing | Link


class Source(NamedTuple):
    name: str  # a later source of the same name replaces this one
    format: str
    credit: str = ""


@dataclass
class Reading:
    """The settings of a crawl that readers need, and their tally of what they did not take."""

    lang: str | None = None  # for sources that do not say
    columns: tuple[tuple[str, str], ...] = ()  # our name and the user's
    adult: bool = False
    damage: Damage = field(default_factory=Damage)
    left_out: Counter[str] = field(default_factory=Counter)  # by a phrase such as "listings in other languages"


def join_path(steps: Iterable[str], place: str) -> str:
    kept = [step.replace("/", "／") for step in map(str.strip, steps) if step]
    path = "/".join(kept)
    if len(kept) > limits.MAX_PATH_STEPS:
        refuse(place, f"the category is over {limits.MAX_PATH_STEPS} steps deep")
    if len(path) > limits.MAX_PATH_CHARS:
        refuse(place, f"the category's path has over {limits.MAX_PATH_CHARS:,} characters")
    return path


def refuse_huge(place: str) -> None:
    refuse(place, f"the record has over {limits.MAX_FIELD_CHARS:,} characters")
