"""Everything but the trees' shapes that speaks for or against a pair of categories being equivalent."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.beliefs import Shape
from taiyaku.directories.alignment.documents import Cells
from taiyaku.directories.alignment.names import Names
from taiyaku.directories.alignment.profiles import Contingency, Nearness, classify, own_content, subtree_sums, with_root
from taiyaku.directories.alignment.space import Effort, Language, View, embed, unit
from taiyaku.numeric.vectors import cells, grouping, paired_dots, row_range, scale_rows

SHORTLIST = 4


class Measure(NamedTuple):
    kind: str  # as shown to the user, and as `Settings.without` names it
    weight: float  # in log odds, until the collection shows its own


# A measure is 0 where a category has nothing to measure. The "has" ones are the intercepts where both have.
MEASURES = {
    "name nearness": Measure("names", 0.4),
    "has names": Measure("names", -3),
    "Japanese name covered": Measure("names", 2),
    "English name covered": Measure("names", 2),
    "both names covered": Measure("names", 3),
    "untranslated Japanese name": Measure("names", 1),
    "untranslated name sounds alike": Measure("names", 3),
    "subcategory name nearness": Measure("names", 0.3),
    "has subcategory names": Measure("names", -0.5),
    "more subcategories": Measure("tree", -1.5),
    "fewer subcategories": Measure("tree", -0.4),
    "subcategories against none": Measure("tree", -0.7),
    "text nearness": Measure("texts", 0.7),
    "has texts": Measure("texts", -1.5),
    "Japanese text near English name": Measure("names-in-texts", 0.2),
    "has Japanese text and English name": Measure("names-in-texts", -0.4),
    "Japanese name near English text": Measure("names-in-texts", 0.2),
    "has Japanese name and English text": Measure("names-in-texts", -0.4),
    "classification": Measure("classification", 3),
    "shared URLs": Measure("urls", 1.2),
    "encoded name nearness": Measure("encoder", 0.3),
    "has encoded names": Measure("encoder", -0.8),
    "encoded title nearness": Measure("encoder", 0.2),
    "has encoded titles": Measure("encoder", -0.4),
}


class Evidence:
    """Pairs are nodes of the two shapes."""

    def __init__(
        self, ja: Language, en: Language, texts: View, same_sites: Cells, effort: Effort, without: Collection[str]
    ) -> None:
        self.without = without
        self.encoded: list[Nearness | None] = [None, None]  # by name and by titles
        self.shapes = Shape.above(ja.tree.parent), Shape.above(en.tree.parent)
        self.names = Names(ja, en, self.shapes)
        names = View(
            *map(with_root, embed(View(ja.names @ ja.glosses, en.names), View(ja.names, en.names @ en.glosses)))
        )
        self.near_names = Nearness(names, effort.budget)
        self.name_sounds = View(*map(with_root, embed(View(ja.name_sounds, en.name_sounds))))
        families = [grouping(shape.parent, len(shape)) @ side for shape, side in zip(self.shapes, names, strict=True)]
        self.near_families = Nearness(self._profiles(View(*families), effort), effort.budget)
        self.family_sizes = [np.log1p(shape.child_counts) for shape in self.shapes]

        own = View(
            *(own_content(side, rows, effort.category_features) for side, rows in zip((ja, en), texts, strict=True))
        )
        whole = self._profiles(own, effort)
        homes = [grouping(side.tree.document_category + 1, len(side.tree) + 1) for side in (ja, en)]
        forward = homes[0] @ classify(row_range(texts.ja, len(ja.tree)), unit(own.en), effort.budget)
        backward = homes[1] @ classify(row_range(texts.en, len(en.tree)), unit(own.ja), effort.budget // 3)
        self.votes = Contingency((forward + backward.T).tocsr())
        del own

        labels = View(with_root(texts.ja[: len(ja.tree)]), with_root(texts.en[: len(en.tree)]))
        self.near_texts = Nearness(whole, effort.category_budget)
        self.near_english_name = Nearness(View(whole.ja, labels.en), effort.category_budget)
        self.near_japanese_name = Nearness(View(labels.ja, whole.en), effort.category_budget)

        places = ja.tree.document_category[same_sites[0]] + 1, en.tree.document_category[same_sites[1]] + 1
        shared = sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=forward.shape)
        # A shared URL points at one category in all, and a category's URLs share its say.
        self.urls = scale_rows(shared, np.log(shared.shape[1]) / (shared.sum(axis=1) + 1))

    def _profiles(self, own: View, effort: Effort) -> View:
        return View(
            *(unit(subtree_sums(*side, effort.category_features)) for side in zip(self.shapes, own, strict=True))
        )

    def shortlist(self) -> Cells:
        """Pairs worth a look wherever they are in the trees."""
        searches: dict[str, Sequence[Nearness | None]] = {
            "names": [self.near_names, self.near_families],
            "texts": [self.near_texts],
            "encoder": self.encoded,
        }
        used = [near for kind, each in searches.items() if kind not in self.without for near in each if near]
        found = np.hstack([np.full((len(self.shapes[0]), 1), -1), *(near.found[:, :SHORTLIST] for near in used)])
        rows, slots = np.nonzero(found >= 0)
        shared = self.urls.nonzero()
        return np.concatenate([rows, shared[0]]), np.concatenate([found[rows, slots], shared[1]]).astype(np.int64)

    def measure(self, ja: np.ndarray, en: np.ndarray) -> np.ndarray:
        """[pairs x MEASURES]"""
        name_nearness, named = self.near_names.measure(ja, en)
        covered = [share * named for share in self.names.coverage(ja, en)]
        surplus, divided = self.family_sizes[0][ja] - self.family_sizes[1][en], self.family_sizes[1][en] > 0
        columns = [
            name_nearness,
            named,
            *covered,
            covered[0] * covered[1],
            self.names.untranslated[ja] * named,
            paired_dots(*self.name_sounds, ja, en) * (1 - covered[0]),
            *self.near_families.measure(ja, en),
            np.maximum(surplus, 0) * divided,
            np.maximum(-surplus, 0),
            surplus * ~divided,
            *self.near_texts.measure(ja, en),
            *self.near_english_name.measure(ja, en),
            *self.near_japanese_name.measure(ja, en),
            self.votes.measure(ja, en),
            cells(self.urls, ja, en),
        ]
        for near in self.encoded:
            columns += near.measure(ja, en) if near else [np.zeros(len(ja))] * 2
        measures = np.zeros((len(MEASURES), len(ja)), np.float32)
        for row, (measure, column) in enumerate(zip(MEASURES.values(), columns, strict=True)):
            if measure.kind not in self.without:
                measures[row] = column
        return measures.T
