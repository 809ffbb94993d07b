import numpy as np
import pytest

from taiyaku.lexicon.senses.translation import CategorisedTexts, translate
from taiyaku.lexicon.text.analysis import analyse
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.settings import Settings


@pytest.fixture(scope="session")
def dictionary():
    return load_dictionary(Settings())


@pytest.fixture
def translated(dictionary):
    """Translates texts, each in a category of its own, and gives each text's {word: translation} by language."""

    def source(lang, texts):
        corpus = analyse(lang, [("", "")] * len(texts) + [("", text) for text in texts])
        return CategorisedTexts(
            corpus, np.tile(np.arange(len(texts), dtype=np.int32), 2), np.full(len(texts), -1, np.int32)
        )

    def choices(side):
        counts, found = side.translation.counts, []
        for text in range(counts.shape[0] // 2, counts.shape[0]):
            row = slice(*counts.indptr[text : text + 2])
            pairs = zip(counts.indices[row], side.choices[row], strict=True)
            found.append(
                {side.translation.words[w]: side.candidates.items[c].text if c >= 0 else None for w, c in pairs}
            )
        return found

    def call(ja=(), en=(), dictionary=dictionary, rejected=frozenset(), method="clustered"):
        sides = translate({"ja": source("ja", ja), "en": source("en", en)}, dictionary, rejected, method)
        return {lang: choices(side) for lang, side in sides.items()}

    return call
