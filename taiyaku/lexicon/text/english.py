"""English tokens, and the roots of words."""

import re
from functools import lru_cache

import Stemmer

from taiyaku.lexicon.text.corpus import Pos, TokenType
from taiyaku.spelling import english_key

_STEMMER = Stemmer.Stemmer("english", maxCacheSize=0)
_TOKEN = re.compile(r" ?(?:[^\W_]+(?:\+\+|#(?!\w))?|\S)")
FUNCTION_WORDS = frozenset(
    """a about above after again against all also although am among an and another any are around as at be because been
    before being below between both but by can cannot could did do does doing during each either etc even every few for
    from further had has have having he her here hers herself him himself his how however i if in into is it its itself
    just ll many may me might more most much must my neither no nor not of off on once only onto or other others our out
    over own per s same shall she should since so some such t than that the their them themselves then there therefore
    these they this those though through thus to too toward towards under until up upon us ve very via was we were what
    when where whereas whether which while who whom whose why will with within without would yet you your""".split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 17)
def root(word: str) -> str:
    """What a lower-case word's derivatives share, by Snowball: compress for compression and compressed."""
    return _STEMMER.stemWord(word)


def tokenise(sentence: str) -> list[str]:
    """The tokens, each starting with a space if one came before."""
    return _TOKEN.findall(sentence)


def describe(surface: str) -> TokenType:
    import simplemma

    lemma = surface.lower()
    if not surface[0].isalnum():
        pos = Pos.PUNCTUATION
    elif surface.isdigit():
        pos = Pos.NUMBER
    elif lemma in FUNCTION_WORDS and not (len(surface) > 1 and surface.isupper()):  # IT and US are words
        pos = Pos.FUNCTION
    else:
        pos, lemma = Pos.NOUN, simplemma.lemmatize(lemma, lang="en").lower()
    return TokenType(surface, lemma, english_key(surface), lemma, "", "", "", int(pos))
