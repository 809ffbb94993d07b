"""How much of one category's name another's accounts for. Rows are nodes."""

import re

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.beliefs import Shape
from taiyaku.directories.alignment.profiles import with_root
from taiyaku.directories.alignment.space import Language, View
from taiyaku.numeric.vectors import grouping, paired_dots, scale_columns, scale_rows

# A word that the parent's name has too says little about which child this is.
INHERITED_WEIGHT = 0.25
LEAST_OWN_SHARE = 0.2
_LIST = re.compile("[・、,&+]|と|や|および|及び")
_ENGLISH_LIST = re.compile(r"(?:\s*(?:,|&|\band\b))+")
LEAST_ASSOCIATION = 0.05


class Names:
    def __init__(self, ja: Language, en: Language, shapes: tuple[Shape, Shape]) -> None:
        counts = [with_root(side.names) for side in (ja, en)]
        self.words = View(*((side > 0).astype(np.float32) for side in counts))
        self.weights = View(*map(_distinctive, counts, shapes))
        self.dictionary = _relative(ja.glosses).maximum(_relative(en.glosses).T).sqrt().tocsr()
        self.untranslated = self.weights.ja @ (np.diff(self.dictionary.indptr) == 0)  # a share of each Japanese name
        self.listed = np.array([False, *(_LIST.search(name) is not None for name in ja.tree.names)])  # 馬・牛
        # A long list (Cars, Vans and Trucks) spells out one idea, so each item counts for more than its share.
        self.item_weight = np.array([1, *(len(_ENGLISH_LIST.findall(name)) or 1 for name in en.tree.names)], np.float32)
        self.forget()

    def forget(self) -> None:
        """Go back to the dictionary alone."""
        self._translate(self.dictionary)

    def _translate(self, lexicon: sparse.csr_array) -> None:
        self.translated = View(_present(self.words.ja @ lexicon), _present(self.words.en @ lexicon.T))

    def coverage(self, ja: np.ndarray, en: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted share of the Japanese name, and of the English one, that has a translation in the other."""
        return (
            paired_dots(self.weights.ja, self.translated.en, ja, en),
            np.minimum(paired_dots(self.translated.ja, self.weights.en, ja, en) * self.item_weight[en], 1),
        )

    def apart(self, ja: np.ndarray, en: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Whether the English name accounts for a share of the Japanese one that the rest of its group does not.

        Pairs of group 0 take no part.
        """
        members = np.flatnonzero(groups)
        covered = self.weights.ja[ja[members]].multiply(self.translated.en[en[members]]).tocsr()
        together = grouping(groups[members], groups.max(initial=0) + 1)
        own = (covered + covered - together.T @ (together @ covered)).maximum(0)
        apart = np.zeros(len(ja), bool)
        apart[members] = own.sum(axis=1) >= LEAST_OWN_SHARE
        return apart

    def learn(self, ja: np.ndarray, en: np.ndarray, probability: np.ndarray) -> None:
        """Add the word pairs that linked names keep leaving unexplained, such as 関連用品 and accessories.

        One link's worth is taken off each count, so that no link is evidence for itself.
        """
        words = View(self.words.ja[ja], self.words.en[en])
        explained = View(_present(words.en @ self.dictionary.T), _present(words.ja @ self.dictionary))
        left = [
            scale_rows(own - own.multiply(known), np.sqrt(probability))
            for own, known in zip(words, explained, strict=True)
        ]
        together = (left[0].T @ left[1]).tocsr()
        together.data = np.maximum(together.data - 1, 0)
        spread = [1 / np.sqrt(np.maximum(side.power(2).sum(axis=0), 1)) for side in left]
        association = scale_columns(scale_rows(together, spread[0]), spread[1])
        association.data[association.data < LEAST_ASSOCIATION] = 0
        self._translate(self.dictionary.maximum(association.sqrt()))


def _present(counts: sparse.csr_array) -> sparse.csr_array:
    """Caps `counts` at 1 in place; `minimum` would sort every row first."""
    np.minimum(counts.data, 1, out=counts.data)
    return counts


def _relative(glosses: sparse.csr_array) -> sparse.csr_array:
    """Each word's translations, scaled so that its likeliest counts 1."""
    if not glosses.nnz:
        return glosses
    return scale_rows(glosses, 1 / np.maximum(glosses.max(axis=1).toarray(), 1e-9))


def _distinctive(counts: sparse.csr_array, shape: Shape) -> sparse.csr_array:
    """Weights that sum to 1 over a name, and are high for words that are rare in the tree and in the family."""
    if not counts.nnz:
        return counts
    present = (counts > 0).astype(np.float32)
    parents, words = np.repeat(shape.parent, np.diff(counts.indptr)), counts.indices
    rarity = np.log((len(shape) + 1) / (np.bincount(words)[words] + 0.5))
    families = grouping(shape.parent, len(shape)) @ present
    families.sort_indices()
    inherited = np.where(present[parents, words] > 0, INHERITED_WEIGHT, 1)
    values = np.minimum(counts.data, 1) * rarity * inherited / np.sqrt(families[parents, words])
    weights = sparse.csr_array((values.astype(np.float32), words, counts.indptr), shape=counts.shape)
    return scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9))
