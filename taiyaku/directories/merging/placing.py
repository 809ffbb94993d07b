"""The probability of each place for a text: where the links expect it, times how well its words fit there."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from taiyaku.directories.alignment.weights import fit_weights
from taiyaku.directories.merging.bridge import Bridge
from taiyaku.directories.merging.destination import USUAL_WEIGHTS, Destination, Vectors
from taiyaku.numeric.ragged import group_max, table
from taiyaku.numeric.vectors import distinct, grouping, ranks, scale_columns, scale_rows, strongest

KEPT = 5
LEAST_CONFIDENCE = 0.001
# The nodes that are not measured count as one, which fits this share as well as the measured ones do on average.
UNMEASURED_FIT = 0.35
SPREAD = 0.6  # of the log of each weight
# Links are made from the same texts, so the two are not independent, and each counts by a power below 1.
TEXT_POWER = 0.4
GUESSED_LINK_POWER = 0.7  # where the text's own category is itself a guess from the text
# A text that is like a category with no listings belongs this often beside it. Each listing makes that rarer.
MERELY_ALIKE = 0.6
# A fit is the mean of the measures, by their usual weights. Unrelated texts reach about this at their best node.
CHANCE_FIT, CHANCE_FIT_WIDTH = 0.2, 0.04
UNLINKED_TRUST = 0.75  # that the other tree has the subject, where the links do not say and a text fits
# A text fits nowhere below this share of the fit of the collection's own texts.
LEAST_FIT_SHARE, LEAST_FIT, LEAST_FIT_WIDTH = 0.65, 0.13, 0.06
NOWHERE_TRUST = 0.85  # a text may also belong to a category that has none of its words


@dataclass
class Calibration:
    """For the texts of one language."""

    weights: np.ndarray  # of the measures, in the other tree
    least_fit: float


class Places(NamedTuple):
    """Each text's likeliest nodes, in order of text, the best first."""

    texts: np.ndarray
    nodes: np.ndarray
    confidence: np.ndarray
    title: np.ndarray  # the node's nearest title, or -1

    def matrix(self, texts: int, nodes: int) -> sparse.csr_array:
        return table(self.texts, self.nodes, self.confidence, (texts, nodes))


class CandidatePlaces:
    """Texts, each measured against the nodes that a search finds and that its row of `expected` proposes."""

    def __init__(self, texts: Vectors, tree: Destination, expected: Bridge | None = None) -> None:
        self.count, keys = len(texts.meanings), tree.search(texts)
        if expected:
            keys = distinct(keys, expected.proposals(tree))
        self.texts, self.nodes = np.divmod(keys[keys % len(tree.shape) > 0], len(tree.shape))
        self.measures, self.title = tree.measure(texts, self.texts, self.nodes)
        self.fit = self.measures @ USUAL_WEIGHTS / USUAL_WEIGHTS.sum()
        self.shares = tree.shares[self.nodes]
        self.linked = expected.chances(tree, self.texts, self.nodes) if expected else np.zeros((2, len(self.texts)))
        self.anywhere = expected.anywhere[self.texts] if expected else 1
        self.prior = self.linked.sum(axis=0) + self.shares * self.anywhere

    def best_fit(self, counted: np.ndarray | bool = True) -> np.ndarray:
        return group_max(self.texts, np.maximum(self.fit * counted, 0), self.count)

    def with_unmeasured(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Texts, measures, shares and priors, with one more row for each text: all its other nodes."""
        members = grouping(self.texts, self.count)
        measures = UNMEASURED_FIT * (members @ self.measures) / np.maximum(members.sum(axis=1), 1)[:, None]
        shares, prior = (np.append(each, np.maximum(1 - members @ each, 1e-9)) for each in (self.shares, self.prior))
        return np.append(self.texts, np.arange(self.count)), np.vstack([self.measures, measures]), shares, prior

    def probability(self, weights: np.ndarray, link_power: float = 1) -> np.ndarray:
        """P ∝ share · (prior / share)^link_power · exp(weights · measures)"""
        texts, measures, shares, prior = self.with_unmeasured()
        odds = shares * (prior / shares) ** link_power * np.exp((measures @ weights).astype(np.float64))
        return (odds / np.bincount(texts, odds)[texts])[: len(self.texts)]

    def across(self, calibration: Calibration, link_power: float = 1) -> np.ndarray:
        """Probabilities in the other language's tree, which may lack the subject.

        The best of bad candidates is still bad. So a place that no link names must fit the text beyond chance.
        """
        (named, in_region), beyond_chance = self.linked, expit((self.fit - CHANCE_FIT) / CHANCE_FIT_WIDTH)
        trust = (1 - self.anywhere) * np.where(named > in_region, 1, beyond_chance)
        trust += self.anywhere * beyond_chance * UNLINKED_TRUST
        return self.probability(TEXT_POWER * calibration.weights, link_power) * trust

    def best(self, confidence: np.ndarray, count: int = KEPT) -> Places:
        kept = np.flatnonzero(confidence >= LEAST_CONFIDENCE)
        kept = kept[ranks(self.texts[kept], confidence[kept]) < count]
        kept = kept[np.lexsort((-confidence[kept], self.texts[kept]))]
        return Places(self.texts[kept], self.nodes[kept], confidence[kept], self.title[kept])


def calibrate(texts: Vectors, nodes: np.ndarray, own: Destination, other: Destination, bridge: Bridge) -> Calibration:
    """From some texts of the collection and their `nodes`. The weights are those that best find the linked places."""
    across = CandidatePlaces(texts, other, bridge.of_listings(nodes))
    rows, measures, shares, prior = across.with_unmeasured()
    weights = fit_weights(rows, measures, prior / shares, USUAL_WEIGHTS, SPREAD, np.log(shares))
    # A text is a part of its own category's profile, and of those above it.
    within = CandidatePlaces(texts, own)
    fits = across.best_fit() + within.best_fit(~own.shape.contains(within.nodes, nodes[within.texts]))
    return Calibration(weights, max(LEAST_FIT_SHARE * float(np.median(fits)) / 2, LEAST_FIT))


def place(shared: tuple[Destination, Bridge, Calibration], listings: tuple[Vectors, np.ndarray]) -> sparse.csr_array:
    """Texts of the collection, each with the node that it is listed in, by their likeliest nodes in the other tree."""
    (other, bridge, calibration), (texts, nodes) = shared, listings
    found = CandidatePlaces(texts, other, bridge.of_listings(nodes))
    return found.best(found.across(calibration)).matrix(found.count, len(other.shape))


def follow_partners(placed: sparse.csr_array, partners: sparse.csr_array) -> sparse.csr_array:
    """A document belongs where its counterpart is. `partners` has the probability that one is in each node."""
    paired = partners.sum(axis=1)
    mixed = scale_rows(partners, 1 / np.maximum(paired, 1)) + scale_rows(placed, np.maximum(1 - paired, 0))
    mixed.data *= mixed.data >= LEAST_CONFIDENCE
    return strongest(mixed, KEPT)


class Classified(NamedTuple):
    places: Places
    nowhere: np.ndarray  # for each text, the probability that it fits neither tree
    homes: sparse.csr_array  # texts by the likeliest nodes of their own language's tree


def classify(
    texts: Vectors,
    own: Destination,
    other: Destination,
    bridge: Bridge,
    calibration: Calibration,
    into_own: bool,
    count: int,
) -> Classified:
    """New texts have no category, so they are classified in their own language first, and then follow the links."""
    within = CandidatePlaces(texts, own)
    at_home = within.probability(USUAL_WEIGHTS)
    homes = within.best(at_home, own.effort.candidates).matrix(within.count, len(own.shape))
    beside = scale_columns(homes, MERELY_ALIKE / (1 + own.listings))
    across = CandidatePlaces(texts, other, bridge.of_texts(homes - beside + beside @ own.shape.families.T))
    fit = (within.best_fit() + across.best_fit()) / 2
    nowhere = NOWHERE_TRUST * expit((1 - fit / calibration.least_fit) / LEAST_FIT_WIDTH)
    found, confidence = (within, at_home) if into_own else (across, across.across(calibration, GUESSED_LINK_POWER))
    return Classified(found.best(confidence * (1 - nowhere[found.texts]), count), nowhere, homes)
