"""Where compiled dictionaries, downloads and other things that can be made again are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("TAIYAKU_CACHE") or user_cache_path("taiyaku"))
