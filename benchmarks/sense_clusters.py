"""What clustering adds to the senses, and how it groups the concepts, with everything else equal.

    python benchmarks/sense_clusters.py DATABASE --senses SENSES.tsv --terms TERMS.tsv
    python benchmarks/sense_clusters.py DATABASE --sample 25 --seed 1

DATABASE has had a whole run; the script works on a copy, and mines it once. SENSES is as for senses.py.
TERMS has the columns `ja`, `en` and `kind`, which is `kanji` for the words that were taken out of the
dictionary. With `--sample`, it prints random concepts of several confident pairs, to be read.

The last two rows are other graphs. Their clusters weigh each mined pair before it reaches the texts.
"""

import argparse
import random
import shutil
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import igraph
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from senses import answer

from taiyaku.clustering.classes import cluster_graph
from taiyaku.clustering.graphs import ranked_graph
from taiyaku.clustering.options import Options
from taiyaku.db.concepts import spelt_out, terms
from taiyaku.files.tables import read_table
from taiyaku.lexicon.concepts.graph import PENALTY, find_concepts
from taiyaku.numeric.ragged import table
from taiyaku.numeric.search import nearest
from taiyaku.numeric.vectors import paired_dots, strongest
from taiyaku.pipeline.stages import concept_rows, extract
from taiyaku.pipeline.stages.run import run_stage
from taiyaku.spelling import japanese_key

LEAST_FREQUENCY, NEIGHBOURS, SEARCHED_CONTEXTS, CLOSE_CONTEXTS = 3, 10, 40, 0.2
LABELLED = 0.97  # the confidence from which a pair is a label


def leiden(graph, seed):
    edges = sparse.triu(graph).tocoo()
    network = igraph.Graph(graph.shape[0], np.column_stack([edges.row, edges.col]).tolist())
    random.seed(seed)
    return np.array(network.community_leiden("CPM", edges.data.tolist(), PENALTY, n_iterations=-1).membership)


GROUPINGS = {
    "No clustering": lambda graph, seed: np.arange(graph.shape[0]),
    "Components of all edges": lambda graph, seed: connected_components(graph != 0)[1],
    "Components of the edges over λ": lambda graph, seed: connected_components(graph > PENALTY)[1],
    "Leiden": leiden,
    "RB": find_concepts,
}


def counting(name, broken):
    """One of GROUPINGS, which notes how many cannot-links it breaks."""

    def group(graph, seed):
        cluster, (one, other) = GROUPINGS[name](graph, seed), sparse.triu(graph < 0).nonzero()
        broken[name] = int((cluster[one] == cluster[other]).sum())
        return cluster

    return group


def neighbours(vectors):
    found = nearest(strongest(vectors, SEARCHED_CONTEXTS), vectors, NEIGHBOURS + 1)[0]
    found[found == np.arange(len(found))[:, None]] = -1
    return ranked_graph(found)


def rb(graph, labels, penalty):
    gamma = penalty * graph.shape[0] ** 2 / graph.sum()
    return cluster_graph(sparse.csr_array(graph, dtype=float), labels, Options(gamma=gamma, restarts=3)).memberships


def word_graph(ja, en, confidence, contexts):
    """Words of both languages, joined by contexts and by pairs. A pair gains as far as its words share clusters."""
    across = table(ja, en, confidence, (contexts[0].shape[0], contexts[1].shape[0]))
    graph = sparse.bmat([[neighbours(contexts[0]), across], [across.T, neighbours(contexts[1])]], "csr")
    sure, en = confidence >= LABELLED, en + across.shape[0]
    labels = table(np.append(ja[sure], en[sure]), np.tile(en[sure], 2), 1, graph.shape)
    clusters = rb(graph, labels[:, np.unique(labels.indices)], 0.15).sqrt()
    return paired_dots(clusters, clusters, ja, en)


def usage_graph(ja, en, confidence, contexts):
    """Pairs, joined where both their terms are used alike. A pair gains by its edges within its cluster."""
    words = table(np.arange(len(ja)), ja, 1, (len(ja), contexts[0].shape[0]))
    edges = (words @ neighbours(contexts[0]) @ words.T).tocoo()
    alike = np.minimum(paired_dots(contexts[1], contexts[1], en[edges.row], en[edges.col]) / CLOSE_CONTEXTS, 1)
    graph = table(
        edges.row, edges.col, edges.data * alike * np.sqrt(confidence[edges.row] * confidence[edges.col]), edges.shape
    )
    graph.eliminate_zeros()
    clusters, rows = rb(graph, None, 0.01).sign(), np.arange(len(ja))
    return np.minimum(paired_dots(clusters, sparse.csr_array(graph @ clusters), rows, rows) / np.sqrt(confidence), 1)


def weighed_by(design):
    """A stand-in for `ConceptRows` whose pairs lose up to half their confidence for want of support."""

    def make(collection, pairs, *rest):
        rows = [row for row, pair in enumerate(pairs) if pair.frequency >= LEAST_FREQUENCY and pair.confidence]
        sides = [
            np.unique([getattr(pairs[row], f"{lang}_key") for row in rows], return_inverse=True)
            for lang in ("ja", "en")
        ]
        contexts = [
            concept_rows.contexts(collection, lang, side[0].tolist())
            for lang, side in zip(("ja", "en"), sides, strict=True)
        ]
        support = design(sides[0][1], sides[1][1], np.array([pairs[row].confidence for row in rows]), contexts)
        for row, fit in zip(rows, support.tolist(), strict=True):
            pairs[row] = pairs[row]._replace(confidence=pairs[row].confidence * (1 + fit) / 2)
        return concept_rows.ConceptRows(collection, pairs, *rest)

    return make


def once(function):
    results = []

    def call(*args):
        if not results:
            results.append(function(*args))
        return results[0]

    return call


def scores(db, senses, unknown):
    chosen, uses = {}, defaultdict(Counter)
    for url, word, translation in db.execute("SELECT url, word, translation FROM translations WHERE lang = 'ja'"):
        chosen[url, japanese_key(word)] = translation
        uses[japanese_key(word)][translation] += 1
    commonest = {word: counts.most_common(1)[0][0] for word, counts in uses.items()}
    return [
        f"{mean(answer(found.get(item, '')) in right for item, right in gold.items()):.3f}" if gold else ""
        for found, gold in ((chosen, senses), (commonest, unknown))
    ]


def concepts(db):
    found = (terms(db, number, ()) for (number,) in db.execute("SELECT DISTINCT concept FROM concept_pairs").fetchall())
    return sorted(spelt_out(ja, en) for ja, en in found if len(ja) + len(en) > 2)


def read_gold(path, columns):
    return [(row, set(map(answer, row["en"].split("|")))) for _, row in read_table(path, columns)] if path else []


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("--senses", type=Path)
    parser.add_argument("--terms", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    senses = {(r["url"], japanese_key(r["word"])): en for r, en in read_gold(args.senses, ["url", "word", "en"])}
    unknown = {
        japanese_key(r["ja"]): en for r, en in read_gold(args.terms, ["ja", "en", "kind"]) if r["kind"] == "kanji"
    }
    broken = {}
    changes = {name: patch.object(concept_rows, "find_concepts", counting(name, broken)) for name in GROUPINGS}
    if senses or unknown:
        changes["RB on a graph of words"] = patch.object(extract, "ConceptRows", weighed_by(word_graph))
        changes["RB on pairs that are used alike"] = patch.object(extract, "ConceptRows", weighed_by(usage_graph))

    print("| Clustering | Senses | Unknown words | Concepts | Of them as RB's | Broken |\n|---|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(extract, "read_texts", once(extract.read_texts)),
        patch.object(extract, "mine", once(extract.mine)),
    ):
        copy, results = Path(shutil.copy(args.database, scratch)), {}
        for name, change in changes.items():
            with change:
                run_stage(copy, "extract")
            with closing(sqlite3.connect(copy)) as db:
                results[name] = scores(db, senses, unknown), concepts(db)
    for name, (figures, found) in results.items():
        counts = len(found), len(set(found) & set(results["RB"][1])), broken.get(name, "")
        print("", name, *figures, *counts, "", sep=" | ")
    for name in GROUPINGS if args.sample else ():
        found = results[name][1]
        print(f"\n{name}:", *random.Random(args.seed).sample(found, min(args.sample, len(found))), sep="\n")


if __name__ == "__main__":
    main()
