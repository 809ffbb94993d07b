"""The optional multilingual sentence encoder, with a cache of its vectors."""

import functools
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import is_intact, seal
from taiyaku.files.output import replacing
from taiyaku.progress import track

MAX_TOKENS = 64
TEXTS_PER_SHARD = 4096  # an interrupted run loses at most one shard


def encode(model: str, texts: Sequence[str], cache: Path) -> np.ndarray:
    """One unit vector a text, as float32. `model` is a hub name or a folder, and is loaded only for uncached texts."""
    folder = cache / "vectors" / _digest(_identity(model))
    missing = set(texts)
    found: dict[str, np.ndarray] = {}
    for shard in filter(is_intact, sorted(folder.glob("*.npz"))):
        with np.load(shard) as stored:
            names = stored["texts"].tolist()
            if not missing.isdisjoint(names):
                found |= {text: row for text, row in zip(names, stored["vectors"], strict=True) if text in missing}
                missing.difference_update(names)
    queue = sorted(missing, key=lambda text: (len(text), text))
    for start in track(range(0, len(queue), TEXTS_PER_SHARD), "encoding"):
        batch = queue[start : start + TEXTS_PER_SHARD]
        vectors = _load(model).encode(batch, batch_size=128, normalize_embeddings=True, show_progress_bar=False)
        vectors = vectors.astype(np.float16)  # as stored, so that a cached run gives the same result
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(shard := folder / f"{_digest(repr(batch))}.npz") as stream:
            np.savez(stream, texts=np.array(batch), vectors=vectors)
        seal(shard)
        found |= zip(batch, vectors, strict=True)
    return np.array([found[text] for text in texts], np.float32) if texts else np.zeros((0, 0), np.float32)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _identity(model: str) -> str:
    """A folder's files count, so that a retrained model does not get the old one's vectors."""
    folder = Path(model)
    if not folder.is_dir():
        return model
    files = sorted(path for path in folder.resolve().rglob("*") if path.is_file())
    return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


@functools.cache
def _load(model: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise TaiyakuError("--encoder needs an extra: run pip install '.[encoder]' in taiyaku's folder") from None
    try:
        loaded = SentenceTransformer(model)
    except (OSError, ValueError) as error:
        raise TaiyakuError(f"cannot load the encoder {model}: {str(error).splitlines()[0]}") from None
    loaded.max_seq_length = MAX_TOKENS
    return loaded
