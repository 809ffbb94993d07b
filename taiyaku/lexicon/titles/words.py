"""The words of a title that say what it is about."""

import re
from functools import lru_cache

import numpy as np
from scipy import sparse

from taiyaku.lexicon.text.corpus import Corpus
from taiyaku.lexicon.text.english import FUNCTION_WORDS
from taiyaku.numeric.ragged import offsets, owners, ranges, table
from taiyaku.spelling import english_key

_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
# A lone X is more often a letter (X-ray, X-linked) than a number.
_NUMBERS = {numeral: str(number) for number, numeral in enumerate(_ROMAN, 1) if numeral != "X"}
_NUMERAL = re.compile(r"([IVX]+)([a-dA-D]?)")
_RUN = re.compile(r"\d+|[^\W\d_]+[+#]*")
# In a name these tell categories apart: Other Crops, Type A, T Cells.
_IGNORED = FUNCTION_WORDS - {"other", "without", "not", "no", "a", "t"}
_OPEN_AN_EXCLUSION = ("except", "excluding")


@lru_cache(maxsize=1 << 16)
def english_words(text: str) -> tuple[tuple[str, str], ...]:
    """The key and spelling of each content word. DYT17 is two words, and IXa is 9 and a."""
    words = []
    for run in _RUN.findall(text):
        numeral = _NUMERAL.fullmatch(run)
        if numeral and numeral[1] in _NUMBERS:
            words += [_NUMBERS[numeral[1]], numeral[2].lower()]
        elif run.lower() not in _IGNORED or run.isupper():
            words.append(run.lower())
    return tuple((key, word) for word in words if (key := english_key(word)))


def english_titles(corpus: Corpus, texts: np.ndarray) -> tuple[sparse.csr_array, dict[str, str]]:
    """The titles of `texts` by their words, and each word's key and spelling. What a title excludes is left out."""
    firsts, ends = (bounds[texts] for bounds in corpus.title_bounds)
    starts, kinds = offsets(ends - firsts), corpus.tokens[ranges(firsts, ends)]
    titles, places = owners(starts), np.arange(len(kinds))
    opens = np.array([surface.lower() in _OPEN_AN_EXCLUSION for surface in corpus.surface], bool)[kinds]
    closes = np.array([surface == ")" for surface in corpus.surface], bool)[kinds]
    opened, closed = (np.maximum.accumulate(np.where(marks, places, -1)) for marks in (opens, closes))
    kept = opened < np.maximum(closed, starts[titles])

    found = [(kind, *word) for kind in np.unique(kinds[kept]).tolist() for word in english_words(corpus.surface[kind])]
    spellings = {key: word for _, key, word in sorted(found, key=lambda row: -len(row[2]))}  # the shortest stays
    numbers = {key: number for number, key in enumerate(spellings)}
    words = table([row[0] for row in found], [numbers[row[1]] for row in found], 1, (len(corpus.pos), len(numbers)))
    counts = table(titles[kept], kinds[kept], 1, (len(texts), len(corpus.pos))) @ words
    return (counts > 0).astype(np.float32), spellings
