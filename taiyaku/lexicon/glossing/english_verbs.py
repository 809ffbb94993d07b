"""English verb forms for a gloss."""

from functools import lru_cache

import lemminflect

# An ending of a noun of action, and what the verb may have in its place.
_DERIVATIONS = (
    ("ication", "y"), ("ation", "ate"), ("ation", "e"), ("ation", ""), ("uction", "uce"), ("ion", ""), ("ion", "e"),
    ("sion", "t"), ("sion", "de"), ("ment", ""), ("ance", ""), ("al", "e"), ("sis", "ze"),
    ("ition", "e"), ("ence", ""), ("anation", "ain"), ("ison", "e"), ("ption", "be"), ("ery", "er"), ("age", "e"),
)  # fmt: skip


@lru_cache(maxsize=1 << 16)
def word_classes(word: str) -> dict[str, str]:
    """The lemma of a lower-case word in each class that it may have, such as NOUN and VERB."""
    return {name: lemmas[0] for name, lemmas in lemminflect.getAllLemmas(word).items()}


@lru_cache(maxsize=1 << 16)
def as_verb(phrase: str) -> str | None:
    """`observe` for observation or observing, since a dictionary glosses 観測 as a noun even where it takes する."""
    head, space, rest = phrase.lower().partition(" ")
    stems = [head.removesuffix(old) + new for old, new in _DERIVATIONS if head.endswith(old)]
    verbs = [stem for stem in stems if word_classes(stem).get("VERB") == stem] or [word_classes(head).get("VERB", "")]
    is_compound_noun = rest and word_classes(rest.partition(" ")[0]).keys() & {"NOUN"} and not head.endswith("ing")
    return verbs[0] + space + rest if verbs[0] and not is_compound_noun else None


@lru_cache(maxsize=1 << 16)
def inflect(phrase: str, tag: str) -> str:
    """The first word in the form of a Penn tag, if it is a verb."""
    head, space, rest = phrase.partition(" ")
    forms = lemminflect.getInflection(head, tag, inflect_oov=False)
    return forms[0] + space + rest if forms else phrase
