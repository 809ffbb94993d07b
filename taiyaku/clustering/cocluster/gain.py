"""Aizawa's (2002) gain in mutual information from merging a block of a word × context table, and pruning by it.

With link counts f, their total F and a discount δ, for rows t and columns d:

    P(t) = (f(t) − δ) / F      P(t,d) = P(t) f(t,d) / f(t)      P(d) = Σ_t P(t,d)
    P(T,D) = (f(T) − δ) / f(T) · f(T,D) / F, so that a cluster pays δ only once
    δI = P(T,D) log [P(T,D) / (P(T) P(D))] − Σ_t Σ_d P(t,d) log [P(t,d) / (P(t) P(d))]

Cells are binary. Without the discount, as Takeuchi prints it, δI is never positive.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse


class Links(NamedTuple):
    """Which columns each row has, sorted."""

    starts: np.ndarray
    columns: np.ndarray
    column_mass: np.ndarray  # F · P(d)
    discount: float


def links_of(table: sparse.csr_matrix, discount: float) -> Links:
    """`table` has sorted indices, and no duplicate or zero entries."""
    degrees = np.diff(table.indptr)
    kept = np.repeat(1 - discount / np.maximum(degrees, 1), degrees)
    mass = np.bincount(table.indices, kept, table.shape[1])
    return Links(table.indptr.astype(np.int64), table.indices.astype(np.int32, copy=False), mass, discount)


@njit(cache=True, nogil=True)
def prune(links: Links, rows: np.ndarray, columns: np.ndarray, fixed: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Try removing each member, columns first and the least contributing first, until no removal raises δI.

    The first `fixed` rows stay, and so do two rows and one column. Returns the rows, the columns and δI.
    """
    total = len(links.columns)
    degree, mass = np.zeros(len(rows)), np.zeros(len(columns))
    linked, cells = np.zeros((len(rows), len(columns))), np.zeros((len(rows), len(columns)))
    for j in range(len(columns)):
        mass[j] = links.column_mass[columns[j]]
    for i in range(len(rows)):
        own = links.columns[links.starts[rows[i]] : links.starts[rows[i] + 1]]
        degree[i] = len(own)
        for j in range(len(columns)):
            place = np.searchsorted(own, columns[j])
            if place < len(own) and own[place] == columns[j]:
                linked[i, j] = 1
                cells[i, j] = (1 - links.discount / degree[i]) * np.log(total / (degree[i] * mass[j]))
    has_row, has_column = np.ones(len(rows), np.bool_), np.ones(len(columns), np.bool_)
    # The arguments of `_gain`, for the members that remain
    sums = np.array([linked.sum(), cells.sum(), degree.sum(), float(len(rows)), mass.sum()])
    gain, before = _gain(sums, links.discount, total), -np.inf
    while gain > before:
        before = gain
        for by_row in (False, True):
            present = has_row if by_row else has_column
            shares = np.zeros((len(present), 5))
            for i in range(len(rows)):
                for j in range(len(columns)):
                    if has_row[i] and has_column[j]:
                        member = i if by_row else j
                        shares[member, 0] += linked[i, j]
                        shares[member, 1] += cells[i, j]
            left = present.sum()
            for member in np.argsort(shares[:, 1].copy(), kind="mergesort"):
                if not present[member] or left <= (2 if by_row else 1) or (by_row and member < fixed):
                    continue
                if by_row:
                    shares[member, 2], shares[member, 3] = degree[member], 1
                else:
                    shares[member, 4] = mass[member]
                without = _gain(sums - shares[member], links.discount, total)
                if without > gain:
                    gain, sums, left = without, sums - shares[member], left - 1
                    present[member] = False
    return rows[has_row], columns[has_column], gain / total


@njit(cache=True, nogil=True)
def _gain(sums: np.ndarray, discount: float, total: int) -> float:
    """F · δI, from f(T,D), F times the double sum, f(T), the number of rows, and F · P(D)."""
    inside, cells, degree, rows, mass = sums[0], sums[1], sums[2], sums[3], sums[4]
    if inside < 0.5:
        return -np.inf
    joint = (1 - discount / degree) * inside
    return joint * np.log(joint * total / ((degree - rows * discount) * mass)) - cells
