"""English parts of speech, by Christian Wartena's Hanover Tagger."""

from functools import cache
from importlib.resources import files

from HanTa.HanoverTagger import HanoverTagger

LONGEST_WORD = 30  # letters; the tagger tries every way to cut a word into morphemes
# It gives the tags of the British National Corpus (C5), and the chunker and the rules read the Penn Treebank's.
_PENN = {
    "AJ0": "JJ", "AJC": "JJR", "AJS": "JJS", "ORD": "JJ", "AT0": "DT", "DT0": "DT", "DTQ": "WDT", "DPS": "PRP$",
    "AV0": "RB", "XX0": "RB", "AVP": "RP", "AVQ": "WRB", "CJC": "CC", "CJS": "IN", "CJT": "IN", "PRF": "IN",
    "PRP": "IN", "CRD": "CD", "EX0": "EX", "NN0": "NN", "NN1": "NN", "NN2": "NNS", "NP0": "NNP", "PNI": "NN",
    "ZZ0": "NN", "UNC": "NN", "PNP": "PRP", "PNX": "PRP", "PNQ": "WP", "VM0": "MD",
} | {
    f"V{verb}{form}": penn
    for verb in "BDHV"  # be, do, have and all others
    for form, penn in zip("BDGINZ", ("VBP", "VBD", "VBG", "VB", "VBN", "VBZ"), strict=True)
}  # fmt: skip
_BY_WORD = {"to": "TO"} | {mark: mark for mark in ("``", "''", ",", ".", "$")}


@cache
def _tagger() -> HanoverTagger:
    # By its whole path: given a bare name, it would unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


def tag(words: list[str]) -> list[str]:
    """The Penn Treebank tag of each word of a sentence."""
    found = _tagger().tag_sent([word[-LONGEST_WORD:] for word in words], taglevel=0)
    return [_BY_WORD.get(word.lower()) or _PENN.get(each, each) for word, each in zip(words, found, strict=True)]
