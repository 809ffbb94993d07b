"""Static English word vectors, from the files that come in WordLlama's wheel (MIT)."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from taiyaku.numeric.ragged import offsets, owners, table

# The package is not imported, since that would reconfigure the logging of the user's program.
_TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"
_WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"


@cache
def _model() -> tuple[Tokenizer, np.ndarray]:
    locate = distribution("wordllama").locate_file
    return Tokenizer.from_file(str(locate(_TOKENIZER))), load_file(str(locate(_WEIGHTS)))["embedding.weight"]


def word_vectors(phrases: Sequence[str], dimensions: int = 256) -> np.ndarray:
    """A unit vector for each word or phrase. The first dimensions say the most, so fewer will do."""
    tokenizer, weights = _model()
    tokens = [tokenizer.encode(phrase.lower(), add_special_tokens=False).ids for phrase in phrases]
    rows, columns = owners(offsets(list(map(len, tokens)))), [token for each in tokens for token in each]
    vectors = table(rows, columns, 1, (len(tokens), len(weights))) @ weights[:, :dimensions].astype(np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
