"""From a table of verb, noun and case triples to co-clusters."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.clustering.cocluster.clusters import CoclusterOptions, cocluster
from taiyaku.clustering.cocluster.similarity import association, by_rarity, incidence
from taiyaku.errors import TaiyakuError
from taiyaku.files.coded import read_coded
from taiyaku.files.tables import read_table
from taiyaku.pipeline.settings import Settings
from taiyaku.progress import log
from taiyaku.spelling import is_japanese, normalise

HEADER = ("cluster", "kind", "word", "case")
VIEWS = ("spelling", "glosses")
_KANJI = re.compile("[㐀-鿿\U00020000-\U0003134f]")


class Triples(NamedTuple):
    verbs: list[str]  # sorted, as the nouns and cases are, so that the order of a file's rows does not matter
    nouns: list[str]
    cases: list[str]
    column_noun: np.ndarray  # a column is a noun with its case
    column_case: np.ndarray
    counts: sparse.csr_matrix


def read_triples(path: Path) -> Triples:
    table = read_coded(path, ["verb", "noun", "case"], ["count"], defaults={"count": 1})
    counts = table.numbers["count"]
    if (counts < 0).any():
        raise TaiyakuError(f"{path}, line {table.lines[np.argmax(counts < 0)]}: count is negative")
    if not counts.any():
        raise TaiyakuError(f"{path} has no triples")
    (verbs, rows), (nouns, noun_codes), (cases, case_codes) = (
        _sorted_codes(table.vocabulary[name], table.codes[name]) for name in ("verb", "noun", "case")
    )
    contexts, columns = np.unique(noun_codes.astype(np.int64) * len(cases) + case_codes, return_inverse=True)
    matrix = sparse.csr_matrix((counts, (rows, columns)), (len(verbs), len(contexts)))
    matrix.eliminate_zeros()
    return Triples(verbs, nouns, cases, contexts // len(cases), contexts % len(cases), matrix)


def _sorted_codes(words: list[str], codes: np.ndarray) -> tuple[list[str], np.ndarray]:
    spellings = [normalise(word).strip() or word for word in words]
    numbers = {word: number for number, word in enumerate(sorted(set(spellings)))}
    return list(numbers), np.array([numbers[word] for word in spellings], np.int32)[codes]


def read_pairs(path: Path, triples: Triples) -> list[tuple[int, int]]:
    taken = np.diff(triples.counts.indptr) > 0
    numbers = {verb: number for number, verb in enumerate(triples.verbs) if taken[number]}
    pairs, absent = [], []
    for line, row in read_table(path, ["verb", "partner"]):
        verbs = normalise(row["verb"]), normalise(row["partner"])
        if not all(verbs):
            raise TaiyakuError(f"{path}, line {line}: a pair needs two verbs")
        if missing := [verb for verb in verbs if verb not in numbers]:
            absent.append(missing[0])
        else:
            pairs.append((numbers[verbs[0]], numbers[verbs[1]]))
    if absent:
        log.warning("Pairs left out because a verb has no triples: %d, such as %s", len(absent), absent[0])
    return pairs


def japanese_views(triples: Triples, without: Collection[str], settings: Settings) -> list[sparse.csr_matrix]:
    """What else tells that two Japanese verbs are alike."""
    if not any(map(is_japanese, triples.verbs)):
        return []
    views = []
    if "spelling" not in without:
        # A noun's last character mostly names its kind: 学者, 医者, 記者.
        _, endings = np.unique([ord(noun[-1]) for noun in triples.nouns], return_inverse=True)
        kinds = endings[triples.column_noun] * len(triples.cases) + triples.column_case
        merge = sparse.csr_matrix((np.ones(len(kinds)), kinds, np.arange(len(kinds) + 1)))
        views += [association(triples.counts @ merge), by_rarity(incidence(map(_KANJI.findall, triples.verbs)))]
    if "glosses" not in without:
        from taiyaku.pipeline.dictionaries import load_dictionary

        dictionary = load_dictionary(settings)
        found = (dictionary.glosses(verb) or dictionary.glosses(verb.removesuffix("する")) for verb in triples.verbs)
        words = (" ".join(g.key for g in glosses if g.origin != "name").split() for glosses in found)
        views.append(by_rarity(incidence(words)))
    return views


def cocluster_rows(
    path: Path, options: CoclusterOptions, pairs_path: Path | None, without: Collection[str], settings: Settings
) -> Iterator[tuple[int, str, str, str]]:
    """Does the work at once, and returns the rows under HEADER."""
    if unknown := sorted(set(without).difference(VIEWS)):
        raise TaiyakuError(f"without takes {' and '.join(VIEWS)}, not {unknown[0]!r}")
    triples = read_triples(path)
    pairs = read_pairs(pairs_path, triples) if pairs_path else []
    views = japanese_views(triples, without, settings) if options.method == "neighbours" else []
    clusters = cocluster(triples.counts, options, views, pairs)
    placed = len({verb for cluster in clusters for verb in cluster.verbs})
    log.info(f"clusters {len(clusters):,}, verbs placed {placed:,} of {len(triples.verbs):,}")

    def rows() -> Iterator[tuple[int, str, str, str]]:
        for number, cluster in enumerate(clusters, 1):
            yield from ((number, "verb", triples.verbs[verb], "") for verb in cluster.verbs)
            for column in cluster.nouns:
                yield (
                    number,
                    "noun",
                    triples.nouns[triples.column_noun[column]],
                    triples.cases[triples.column_case[column]],
                )

    return rows()
