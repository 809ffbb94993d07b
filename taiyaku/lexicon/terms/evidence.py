"""What a kind of evidence is, and how the kinds together give each term a shortlist of phrases with features."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.lexicon.terms import kinds
from taiyaku.lexicon.terms.collection import Collection, View
from taiyaku.lexicon.terms.parts import Cover, Parts
from taiyaku.numeric.ragged import group_max, owners, rows_of, table
from taiyaku.numeric.search import as_matrix

Features = dict[str, np.ndarray]
Encode = Callable[[Sequence[str]], np.ndarray]

COVERS_PROPOSED, COVERS_PROPOSED_IF_RARE = 8, 3
RISING_IN_COVERS = ("parts_score", "parts_ja", "parts_en", "parts_both", "parts_weakest")
# The rule of thumb, in log odds: for a pair with no evidence, for a full cover, and for a phrase that is cut short.
NO_EVIDENCE, FULL_COVER, CUT_SHORT = -5.0, 5.5, -0.5
COVER_POWER = 1.5


class Shortlists(NamedTuple):
    """The candidates of a batch of terms. `row`, `ja` and `en` have an item for each candidate."""

    terms: np.ndarray
    starts: np.ndarray  # of each term's candidates
    row: np.ndarray  # the term's place in the batch
    ja: np.ndarray
    en: np.ndarray


class Pairs(NamedTuple):
    """Terms and phrases with their features. Rows are grouped by term."""

    ja: np.ndarray
    en: np.ndarray
    features: np.ndarray
    names: tuple[str, ...]

    def column(self, name: str) -> np.ndarray:
        return self.features[:, self.names.index(name)]

    def take(self, rows: np.ndarray) -> "Pairs":
        return Pairs(self.ja[rows], self.en[rows], self.features[rows], self.names)

    def bare(self) -> "Pairs":
        """Without the features, which take most of the memory."""
        return Pairs(self.ja, self.en, np.zeros((len(self.ja), 0), np.float32), ())

    def adding(self, columns: Features) -> "Pairs":
        features = np.column_stack([self.features, *(values.astype(np.float32) for values in columns.values())])
        return Pairs(self.ja, self.en, features, (*self.names, *columns))

    @staticmethod
    def join(batches: list["Pairs"]) -> "Pairs":
        ja, en, features = (np.concatenate([batch[column] for batch in batches]) for column in range(3))
        return Pairs(ja, en, features, batches[0].names)


class EvidenceKind:
    """One kind of evidence. A subclass in a module of `kinds/` overrides the steps that it has something to say in.

    The steps are in the order in which they are called.
    """

    rising: ClassVar[tuple[str, ...]] = ()  # how the features start of which more never makes a pair less likely
    relative: ClassVar[tuple[str, ...]] = ()  # features to give also as a share of the term's best
    weight: ClassVar[float] = 1.5  # of `strength` in the rule of thumb, in log odds

    def __init__(self, collection: Collection) -> None:
        self.collection = collection

    def begin(self, hidden: np.ndarray, encode: Encode | None) -> bool:
        """Told which words will be hidden, and the encoder. False if this kind cannot take part."""
        return True

    def guesses(self) -> Iterable[sparse.csr_array]:
        """Terms by English roots: translations that help to match sentences where the dictionary has none."""
        return ()

    def prepare(self, view: View) -> None:
        """Work out whatever depends on which words are hidden. Each view has its own copy of this object."""

    def parts(self, terms: np.ndarray) -> dict[str, Parts]:
        """The English words that stretches of these terms may stand for, by the name of their source."""
        return {}

    def propose(self, terms: np.ndarray) -> sparse.csr_array:
        """These terms by phrases: any positive cell is a candidate."""
        return table([], [], 1, (len(terms), len(self.collection.en)))

    def measure(self, pairs: Shortlists) -> Features:
        return {}

    def strength(self, pairs: Pairs) -> np.ndarray | None:
        """This kind's support for each pair, from 0 to 1, as a reviewer is shown it."""
        return None

    def prior(self, pairs: Pairs) -> np.ndarray:
        """Log odds to add to the models' scores, for what hidden words cannot teach."""
        return np.zeros(len(pairs.ja))

    def compare(self, ja: np.ndarray, en: np.ndarray, probability: np.ndarray) -> Features:
        """Features for the second model, from what the first made of the best pairs of all the terms."""
        return {}


class Panel:
    """The kinds of evidence that take part, by name."""

    def __init__(self, collection: Collection, members: Mapping[str, EvidenceKind]) -> None:
        self.collection, self.members = collection, members
        self.rising = (*RISING_IN_COVERS, "rule_of_thumb", *(name for kind in members.values() for name in kind.rising))

    @staticmethod
    def convene(collection: Collection, without: Sequence[str], hidden: np.ndarray, encode: Encode | None) -> "Panel":
        members = {name: _kind_in(name)(collection) for name in kinds.TERM_EVIDENCE if name not in without}
        return Panel(collection, {name: kind for name, kind in members.items() if kind.begin(hidden, encode)})

    def prepared(self, hidden: np.ndarray, terms: np.ndarray) -> tuple["Panel", View]:
        """Ready to give the pairs of `terms`, as if the dictionary lacked `hidden`."""
        view = View(self.collection, hidden, terms, [each for kind in self.members.values() for each in kind.guesses()])
        members = {name: copy.copy(kind) for name, kind in self.members.items()}
        for kind in members.values():
            kind.prepare(view)
        return Panel(self.collection, members), view

    def pairs(self, terms: np.ndarray) -> Pairs:
        ja, en, members = self.collection.ja, self.collection.en, self.members.values()
        proposed = sum((kind.propose(terms) for kind in members), table([], [], 1, (len(terms), len(en))))
        cover = None
        if sources := {name: parts for kind in members for name, parts in kind.parts(terms).items()}:
            cover = Cover(self.collection.phrase_index, ja.traits["ja_length"][terms], sources)
            covered = cover.best_phrases(COVERS_PROPOSED)
            covered[ja.frequency[terms] == 1, COVERS_PROPOSED_IF_RARE:] = -1
            proposed += as_matrix(covered, np.ones(covered.shape, np.float32), len(en))
        starts, phrase, _ = rows_of(proposed.sorted_indices())
        row = owners(starts)
        shortlists = Shortlists(terms, starts, row, terms[row], phrase)

        features = {name: values[shortlists.ja] for name, values in ja.traits.items()}
        features |= {name: values[phrase] for name, values in en.traits.items()}
        relative = [name for kind in members for name in kind.relative]
        if cover:
            features |= _cover_features(cover.measure((starts, phrase)), ja.native[shortlists.ja])
            relative += ["parts_score", "parts_both"]
        for kind in members:
            features |= kind.measure(shortlists)
        for name in relative:
            best = group_max(row, features[name], len(terms))[row]
            features[f"{name}_relative"] = features[name] / np.where(best > 0, best, 1)

        names = (*features, "rule_of_thumb")
        columns = np.zeros((len(names), len(phrase)), np.float32)
        for number, values in enumerate(features.values()):
            columns[number] = values
        pairs = Pairs(shortlists.ja, phrase, columns.T, names)
        columns[-1] = self._rule_of_thumb(pairs)
        return pairs

    def strengths(self, pairs: Pairs) -> Features:
        found = {name: kind.strength(pairs) for name, kind in self.members.items()}
        return {name: values.clip(0, 1) for name, values in found.items() if values is not None}

    def prior(self, pairs: Pairs) -> np.ndarray:
        return sum((kind.prior(pairs) for kind in self.members.values()), np.zeros(len(pairs.ja)))

    def compare(self, ja: np.ndarray, en: np.ndarray, probability: np.ndarray) -> Features:
        found = (kind.compare(ja, en, probability) for kind in self.members.values())
        return {name: values for features in found for name, values in features.items()}

    def _rule_of_thumb(self, pairs: Pairs) -> np.ndarray:
        """Log odds: a feature for the models, and the ranking itself where there is too little to learn from."""
        loose = pairs.column("en_cut_left") + pairs.column("en_cut_right") + pairs.column("en_inflected_last")
        odds = NO_EVIDENCE + CUT_SHORT * loose
        if "parts_score" in pairs.names:
            odds += FULL_COVER * pairs.column("parts_score") ** COVER_POWER
        for kind in self.members.values():
            if kind.weight and (strength := kind.strength(pairs)) is not None:
                odds += kind.weight * strength.clip(0, 1)
        return odds


def _cover_features(measures: Features, native: np.ndarray) -> Features:
    """A native word in kana has no parts. Its romanisation is kept apart, being seldom what a glossary wants."""
    features = {name: values * ~native for name, values in measures.items()}
    features["parts_both"] = (features["parts_ja"] * features["parts_en"]) ** 2
    return features | {"parts_native": measures["parts_ja"] * native}


def _kind_in(name: str) -> type[EvidenceKind]:
    module = import_module(f"{kinds.__name__}.{name}")
    return next(kind for kind in EvidenceKind.__subclasses__() if kind.__module__ == module.__name__)
