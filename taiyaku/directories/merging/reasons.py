"""Why a text was given a place."""

import numpy as np
from scipy import sparse

from taiyaku.directories.alignment.space import Space
from taiyaku.directories.merging.bridge import Bridge
from taiyaku.directories.merging.destination import Destination
from taiyaku.directories.merging.placing import Classified, Places
from taiyaku.numeric.ragged import group_max
from taiyaku.numeric.vectors import cells, ranks

MOST_WORDS = 3
LEAST_WORD_SHARE = 0.15  # of what the most telling word adds
LEAST_HOME_SUPPORT = 0.01


def telling_words(
    counts: sparse.csr_array, meanings: sparse.csr_array, places: Places, profiles: sparse.csr_array, space: Space
) -> tuple[list[int], ...]:
    """Places, the words of their texts that the profile has most of, and the profile's word for each.

    `counts` has texts by words, and `meanings` those words by the words of the language of `space`.
    """
    words = counts[places.texts].tocoo()
    matches = meanings[words.col].tocoo()
    place, word = words.row[matches.row], words.col[matches.row]
    adds = cells(profiles, places.nodes[place], matches.col + space.first_own_feature)
    adds *= matches.data * space.own_rarity[matches.col] * np.log1p(words.data[matches.row])
    kept = np.flatnonzero((adds > 0) & (ranks(matches.row, adds) == 0))
    kept = kept[ranks(place[kept].astype(np.int64) * meanings.shape[1] + matches.col[kept], adds[kept]) == 0]
    kept = kept[ranks(place[kept], adds[kept]) < MOST_WORDS]
    kept = kept[adds[kept] >= LEAST_WORD_SHARE * group_max(place, adds, len(places.texts))[place[kept]]]
    kept = kept[np.argsort(-adds[kept], kind="stable")]
    return place[kept].tolist(), word[kept].tolist(), matches.col[kept].tolist()


def likeliest_homes(found: Classified, bridge: Bridge, other: Destination) -> np.ndarray:
    """For each place, the node of the text's own tree whose links do most for it; 0 where none does much."""
    homes = found.homes[found.places.texts].tocoo()
    chances = bridge.of_listings(homes.col).chances(other, np.arange(homes.nnz), found.places.nodes[homes.row])
    support = homes.data * chances.sum(axis=0)
    best = (ranks(homes.row, support) == 0) & (support >= LEAST_HOME_SUPPORT)
    nodes = np.zeros(len(found.places.texts), np.int64)
    nodes[homes.row[best]] = homes.col[best]
    return nodes
