"""What the paths of the Open Directory (DMOZ, Curlie) mean."""

import re
from collections.abc import Iterator

from taiyaku.directories.sources.records import EditorLink, Source, join_path

# The first two sentences are word for word what Curlie's licence prescribes.
_CURLIE_CREDIT = (
    "With content from Curlie.org - the largest human-edited directory of the web. "
    "Contribute by submitting a website or becoming an editor. Licence: CC BY 3.0."
)
CURLIE = Source("Curlie", "curlie", _CURLIE_CREDIT)
DMOZ = Source("DMOZ", "dmoz", "With content from DMOZ, the Open Directory Project, under the CC BY 3.0 licence.")
PAGES_CREDIT = f"{CURLIE.credit} {DMOZ.credit}"

FORMATS = ("curlie", "dmoz", "pages")

JAPANESE_ROOTS = ("World/Japanese", "Kids_and_Teens/International/Japanese", "Adult/World/Japanese")
_JAPANESE = tuple(f"{root}/" for root in JAPANESE_ROOTS)
_NOT_ENGLISH = ("World/", "Kids_and_Teens/International/", "Adult/World/")
_WORLD_OF = {"Adult": "World", "Kids_and_Teens": "International"}  # these keep their own languages
_INDEX_STEP = re.compile("[0-9A-Z]|[ぁ-んァ-ン]行?")
FEWEST_INDEX_STEPS = 5


def clean_path(path: str, place: str) -> str:
    steps = path.strip().split("/")
    return join_path(steps[1:] if steps[0] == "Top" else steps, place)


def in_language(code: str, path: str) -> str:
    """Where the dumps have what curlie.org shows at /CODE/PATH. Languages but Japanese are named by their codes."""
    if code == "en" or f"{path}/".startswith(_NOT_ENGLISH):
        return path
    top, _, rest = path.partition("/")
    name = "Japanese" if code == "ja" else code
    return f"{top}/{_WORLD_OF[top]}/{name}/{rest}" if top in _WORLD_OF else f"World/{name}/{path}"


def language(path: str, adult: bool) -> str | None:
    """None for what is left out: other languages, the top, and Adult unless it is asked for."""
    path += "/"
    if path.startswith("Adult/") and not adult:
        return None
    if path.startswith(_JAPANESE):
        return "ja"
    return None if path.startswith((*_NOT_ENGLISH, "/")) else "en"


def reason_left_out(path: str) -> str:
    return "listings under Adult (--adult takes them)" if language(path, True) else "listings in other languages"


def editor_link(kind: str, path: str, target: str, adult: bool) -> Iterator[EditorLink]:
    """The link, if it joins Japanese and English (altlang) or stays inside one of them (symbolic)."""
    here, there = language(path, adult), language(target, adult)
    if here and there and (here == there) == (kind == "symbolic"):
        yield (
            EditorLink("ja", target, kind, path)
            if (here, there) == ("en", "ja")
            else EditorLink(here, path, kind, target)
        )


def index_steps(siblings: list[str]) -> list[str]:
    """The names that only index their parent: the letters under Bands, but not C and R among many languages."""
    letters = [name for name in siblings if _INDEX_STEP.fullmatch(name)]
    return letters if len(letters) >= max(FEWEST_INDEX_STEPS, len(siblings) / 2) else []
