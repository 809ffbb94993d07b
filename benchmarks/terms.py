"""How reliable the confidence of term pairs is, and what each kind of evidence adds.

    python benchmarks/terms.py DATABASE GOLD [--ablation [KIND...]]

DATABASE has had a whole run, and keeps its dictionaries; the script only reads it. GOLD is a table of `ja`, `en`
(several answers are joined by |) and `kind`. Reliability is that of the stored pairs; the ablation mines them again.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np

from taiyaku.conventions import CONFIDENT
from taiyaku.db.connection import connect
from taiyaku.files.tables import read_table
from taiyaku.lexicon.dictionary.compiling import plain_gloss
from taiyaku.lexicon.terms.collection import Collection
from taiyaku.lexicon.terms.kinds import TERM_EVIDENCE
from taiyaku.lexicon.terms.mining import mine
from taiyaku.numeric.vectors import ranks
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.stages.extract import read_texts
from taiyaku.pipeline.stages.plan import last_settings
from taiyaku.spelling import english_key, japanese_key

BANDS = (0, 0.3, 0.5, 0.7, CONFIDENT, 0.97, 1.01)
Answers = dict[str, tuple[str, float]]  # by Japanese key: the best English, and its confidence
Scored = list[tuple[str, bool, float]]  # for each term of the gold: its kind, whether it is right, and the confidence


def answer_key(english: str) -> str:
    return english_key(plain_gloss(english.lower())).replace(" ", "")


def score(gold: list[dict[str, str]], answers: Answers) -> Scored:
    found = ((row, *answers.get(japanese_key(row["ja"]), ("", 0))) for row in gold)
    return [(row["kind"], answer_key(en) in map(answer_key, row["en"].split("|")), p) for row, en, p in found]


def mined_answers(collection: Collection, seed: int, without: tuple[str, ...]) -> Answers:
    pairs, confidence, *_ = mine(collection, seed, without)
    best = np.flatnonzero(ranks(pairs.ja, confidence) == 0)
    rows = zip(pairs.ja[best].tolist(), pairs.en[best].tolist(), confidence[best].tolist(), strict=True)
    return {collection.ja.keys[ja]: (collection.en.text(en, collection.ja.is_verb(ja)), p) for ja, en, p in rows}


def print_figures(name: str, scored: Scored) -> None:
    kinds = sorted({kind for kind, _, _ in scored})
    figures = {kind: mean(right for own, right, _ in scored if own == kind) for kind in kinds}
    confident = [right for _, right, p in scored if p >= CONFIDENT]
    figures |= {"all": mean(right for _, right, _ in scored), "precision": mean(confident or [0])}
    figures["recall"] = sum(confident) / len(scored)
    print(f"{name:22}", *(f"{label} {value:.3f}" for label, value in figures.items()), sep="  ", flush=True)


def print_reliability(scored: Scored) -> None:
    for low, high in pairwise(BANDS):
        if band := [(right, p) for _, right, p in scored if low <= p < high]:
            right, stated = map(mean, zip(*band, strict=True))
            print(f"  from {low:.2f}: {len(band):4} terms, mean confidence {stated:.2f}, right {right:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--ablation", nargs="*", metavar="KIND", help="default: every kind but the encoder")
    args = parser.parse_args()
    gold = [row for _, row in read_table(args.gold, ["ja", "en"], ["kind"])]
    with connect(args.database) as db:
        rows = db.execute("SELECT key, en, confidence FROM terms JOIN term_pairs ON term_id = terms.id WHERE rank = 1")
        stored = score(gold, {key: (en, confidence) for key, en, confidence in rows})
        print_figures("as stored", stored)
        print_reliability(stored)
        if args.ablation is None:
            return
        settings = last_settings(db)
        collection = read_texts(db, (Side(db, "ja"), Side(db, "en")), load_dictionary(settings))[0]
    for kind in args.ablation or [kind for kind in TERM_EVIDENCE if kind != "encoder"]:
        print_figures(f"without {kind}", score(gold, mined_answers(collection, settings.seed, (kind,))))


if __name__ == "__main__":
    main()
