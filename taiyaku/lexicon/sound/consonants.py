"""English spelling and romanised katakana, reduced to the consonants that Japanese hears in both."""

import re

_CONSONANTS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"(?<=[aeiou])r(?![aeiouy])|gh|^k(?=n)", ""),
        (r"ph", "f"),
        (r"t(?=io|ia)|c(?=[eiy])|[st]h|z", "s"),
        (r"t?ch|ts$|ts(?=u)", "t"),
        (r"x", "ks"),
        (r"[cq]", "k"),
        (r"d?g(?=[eiy])|j", "g"),
        (r"l", "r"),
        (r"v", "b"),
        (r"m(?=[bp])", "n"),
        (r"[^bdfgkmnprst]", ""),
        (r"(.)\1+", r"\1"),
    ]
]


def consonants(latin: str) -> str:
    for pattern, sound in _CONSONANTS:
        latin = pattern.sub(sound, latin)
    return latin
