"""What a user can choose about clustering. Light to import."""

from dataclasses import dataclass, replace

from taiyaku.errors import TaiyakuError

PAPER_SIMILARITIES = ("bcos", "rfcos", "dice", "jaccard", "l1", "kl", "skew", "js")
SIMILARITIES = ("pmi", *PAPER_SIMILARITIES)
METHODS = ("rb", "em")
PRESETS = ("paper",)
INVENTORIES = ("verbnet", "wordnet-verbs", "wordnet-nouns")


@dataclass(frozen=True)
class Options:
    """None leaves a setting to the preset, or to be chosen from the graph and the labels."""

    method: str = "rb"
    preset: str | None = None
    similarity: str | None = None
    threshold: float | None = None
    keep: float | None = None
    neighbours: int | None = None
    gamma: float | None = None
    restarts: int | None = None
    clusters: int | None = None
    levels: int = 1
    hard: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (("method", METHODS), ("preset", PRESETS), ("similarity", SIMILARITIES)):
            if getattr(self, name) not in (None, *known):
                raise TaiyakuError(f"{name} must be one of {', '.join(known)}, not {getattr(self, name)!r}")
        for name in ("neighbours", "restarts", "clusters", "levels"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise TaiyakuError(f"{name} must be 1 or more, not {getattr(self, name)}")
        if self.seed < 0:
            raise TaiyakuError(f"seed must be 0 or more, not {self.seed}")
        if self.keep is not None and not 0 < self.keep <= 1:
            raise TaiyakuError(f"keep is a share above 0 and up to 1, such as 0.2, not {self.keep}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise TaiyakuError(f"threshold is a share from 0 to 1, not {self.threshold}")
        if self.gamma is not None and not 0 < self.gamma < float("inf"):
            raise TaiyakuError(f"gamma must be a number above 0, not {self.gamma}")
        if self.keep and self.neighbours:
            raise TaiyakuError("keep and neighbours are two ways to choose the edges: give one")
        if self.clusters and self.method != "em":
            raise TaiyakuError("only EM takes a number of clusters; for RB, a larger gamma gives more")
        if self.method == "em" and self.levels > 1:
            raise TaiyakuError("only RB builds levels")

    def with_preset(self) -> "Options":
        if self.preset is None:
            return self
        return replace(
            self,
            similarity=self.similarity or "dice",
            keep=self.keep or (None if self.neighbours else 0.2),
            gamma=self.gamma or 1.0,
            restarts=self.restarts or 1000,
        )
