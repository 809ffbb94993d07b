"""Pairs across the two languages, as arrays."""

from typing import NamedTuple

import numpy as np


class RowPairs(NamedTuple):
    """Weighted pairs of a Japanese and an English row."""

    ja: np.ndarray
    en: np.ndarray
    weight: np.ndarray
