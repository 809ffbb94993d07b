"""The names and the threshold that every layer shares."""

from taiyaku.errors import TaiyakuError

LANGUAGES = {"ja": "Japanese", "en": "English"}
OTHER = {"ja": "en", "en": "ja"}
RELATIONS = ("exact", "broader", "narrower")  # of a link's English category to its Japanese one
CONFIDENT = 0.9  # from this probability on, a result is exported without review
LIKELY = 0.5  # the confidence from which a pair is likelier right than wrong


def check_languages(*given: str | None) -> None:
    """None stands for a language that was left unsaid."""
    if wrong := set(given) - {None, *LANGUAGES}:
        raise TaiyakuError(f"the language is ja or en, not {wrong.pop()!r}")
