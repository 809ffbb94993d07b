"""Labels from the user's own copy of WordNet or VerbNet, found and read by NLTK."""

import warnings
from collections.abc import Sequence
from contextlib import suppress

import nltk.data
from nltk.corpus.reader import VerbnetCorpusReader, WordNetCorpusReader

from taiyaku.clustering.options import INVENTORIES
from taiyaku.errors import TaiyakuError

# WordNet lists senses from the commonest; the rare ones leave no trace in a corpus.
WORDNET_SENSES = 3


class _WordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Skips a slow mapping between versions that only other languages' wordnets need."""


def inventory_classes(inventory: str, words: Sequence[str]) -> list[tuple[str, str]]:
    """(word, class) pairs: VerbNet's top classes, or WordNet's lexicographer files, such as verb.motion."""
    if inventory not in INVENTORIES:
        raise TaiyakuError(f"inventory must be one of {', '.join(INVENTORIES)}, not {inventory!r}")
    if inventory == "verbnet":
        verbnet = VerbnetCorpusReader(_find("verbnet3", "verbnet"), r"(?!\.).*\.xml")
        # A subclass is in the file of its top class.
        return [
            (word, verbnet.fileids(name)[0].removesuffix(".xml"))
            for word in words
            for name in verbnet.classids(word.replace(" ", "_"))
        ]
    with warnings.catch_warnings(action="ignore"):  # that other languages are missing
        wordnet = _WordNet(_find("wordnet", "wordnet31"), None)
    part = {"wordnet-verbs": "v", "wordnet-nouns": "n"}[inventory]
    return [
        (word, lemma.synset().lexname())
        for word in words
        for lemma in wordnet.lemmas(word.replace(" ", "_"), part)[:WORDNET_SENSES]
    ]


def _find(*names: str) -> nltk.data.PathPointer:
    # When NLTK finds data but refuses to read it, it gives its reason in a warning.
    with warnings.catch_warnings(record=True, action="always", category=RuntimeWarning) as refusals:
        for name in names:
            for place in (f"corpora/{name}", f"corpora/{name}.zip/{name}/"):
                with suppress(LookupError):
                    return nltk.data.find(place)
    if refusals:
        raise TaiyakuError(str(refusals[0].message))
    raise TaiyakuError(f"NLTK has no {names[0]}: run `python -m nltk.downloader {names[0]}`, or set NLTK_DATA")
