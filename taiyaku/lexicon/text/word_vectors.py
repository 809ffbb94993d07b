"""Static English word vectors, from the files that come in WordLlama's wheel (MIT)."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from taiyaku.numeric.ragged import offsets, owners, table
from taiyaku.numeric.vectors import unit

# The package is not imported, since that would reconfigure the logging of the user's program.
_TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"
_WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"
# A gloss counts in its word's vector by this power of its weight, which favours the usual senses.
GLOSS_POWER = 4


@cache
def _model() -> tuple[Tokenizer, np.ndarray]:
    locate = distribution("wordllama").locate_file
    return Tokenizer.from_file(str(locate(_TOKENIZER))), load_file(str(locate(_WEIGHTS)))["embedding.weight"]


def word_vectors(phrases: Sequence[str], dimensions: int = 256) -> np.ndarray:
    """A unit vector for each word or phrase. The first dimensions say the most, so fewer will do."""
    tokenizer, weights = _model()
    tokens = [tokenizer.encode(phrase.lower(), add_special_tokens=False).ids for phrase in phrases]
    rows, tokens_in_turn = owners(offsets(list(map(len, tokens)))), [token for each in tokens for token in each]
    used, columns = np.unique(np.array(tokens_in_turn, np.int64), return_inverse=True)
    return unit(table(rows, columns, 1, (len(tokens), len(used))) @ weights[used, :dimensions].astype(np.float32))


def gloss_vectors(words: Sequence[Sequence[tuple[str, float]]], dimensions: int) -> np.ndarray:
    """A Japanese word's vector is the mean of its translations'. Each comes with a weight of up to 1."""
    numbers: dict[str, int] = {}
    cells = [
        (word, numbers.setdefault(text, len(numbers)), weight**GLOSS_POWER)
        for word, glosses in enumerate(words)
        for text, weight in glosses
    ]
    rows, columns, weights = np.array(cells).reshape(-1, 3).T
    return unit(table(rows, columns, weights, (len(words), len(numbers))) @ word_vectors(list(numbers), dimensions))
