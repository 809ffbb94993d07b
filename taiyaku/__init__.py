"""Align a Japanese and an English directory, and mine a bilingual lexicon from them."""

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taiyaku.api import Database, run
    from taiyaku.clustering.estimator import RBClustering
    from taiyaku.db.decisions import Decision
    from taiyaku.db.exports import Selection
    from taiyaku.errors import TaiyakuError
    from taiyaku.pipeline.results.items import Placement
    from taiyaku.pipeline.settings import CrawlOptions, Settings
    from taiyaku.research import Clusters, cluster, cocluster, frames, score, sweep

__version__ = "0.3.0"
__all__ = [
    "Clusters",
    "CrawlOptions",
    "Database",
    "Decision",
    "Placement",
    "RBClustering",
    "Selection",
    "Settings",
    "TaiyakuError",
    "cluster",
    "cocluster",
    "frames",
    "run",
    "score",
    "sweep",
]

# Imported on first use, since every command starts by importing this package.
_MODULES = {
    "CrawlOptions": "pipeline.settings",
    "Database": "api",
    "Decision": "db.decisions",
    "Placement": "pipeline.results.items",
    "RBClustering": "clustering.estimator",
    "Selection": "db.exports",
    "Settings": "pipeline.settings",
    "TaiyakuError": "errors",
    "run": "api",
    **dict.fromkeys(["Clusters", "cluster", "cocluster", "frames", "score", "sweep"], "research"),
}

if not os.access(__path__[0], os.W_OK):
    importlib.import_module("taiyaku.files.cache").redirect_compiled_code()


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'taiyaku' has no attribute {name!r}")
    return getattr(importlib.import_module(f"taiyaku.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
