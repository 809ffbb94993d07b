"""Precision, recall and speed of the raw-text extractors, against the trees of a Universal Dependencies file.

python benchmarks/frames.py en en_ewt-ud-test.conllu
python benchmarks/frames.py ja ja_gsd-ud-test.conllu
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from taiyaku.lexicon.text.analysis import analyse
from taiyaku.lexicon.text.frames import english, japanese, treebank
from taiyaku.lexicon.text.frames.conllu import read_trees


def japanese_clauses(texts):
    # The treebank's lemmas are in UniDic's standard spelling.
    corpus = analyse("ja", [("", text) for text in texts])
    return japanese.clauses(replace(corpus, lemma=corpus.standard))


def items(lang, clauses):
    clauses = list(clauses)
    if lang == "ja":  # the two cut compounds differently, so a noun is known by its last character
        return {"triples": Counter((c.verb, case, noun[-1]) for c in clauses for case, noun in c.heads)}
    return {
        "verbs": Counter(c.verb for c in clauses),
        "whole frames": Counter((c.verb, c.slots) for c in clauses),
        "slots": Counter((c.verb, slot) for c in clauses for slot in c.slots),
        "heads": Counter((c.verb, *head) for c in clauses for head in c.heads),
    }


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lang", choices=["ja", "en"])
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the first 200 sentences")
    args = parser.parse_args()
    lines = args.treebank.read_text(encoding="utf-8").splitlines(keepends=True)
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    pairs = list(zip(texts, read_trees(lines, str(args.treebank)), strict=True))[: 200 if args.quick else None]
    texts = [text for text, _ in pairs]
    extract = japanese_clauses if args.lang == "ja" else english.clauses
    from_tree = treebank.japanese_clauses if args.lang == "ja" else treebank.english_clauses

    right, found, wanted = Counter(), Counter(), Counter()
    for text, tree in pairs:
        ours = items(args.lang, extract([text]))
        for name, gold in items(args.lang, from_tree(tree)).items():
            right[name] += (gold & ours[name]).total()
            found[name] += ours[name].total()
            wanted[name] += gold.total()
    for name, total in wanted.items():
        print(f"{name}: precision {right[name] / found[name]:.3f}, recall {right[name] / total:.3f}, of {total}")

    words = sum(len(tree.words) for _, tree in pairs)
    print(f"text to clauses: {words / seconds(lambda: list(extract(texts))):,.0f} words a CPU second")


if __name__ == "__main__":
    main()
