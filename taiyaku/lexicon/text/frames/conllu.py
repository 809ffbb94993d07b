"""Reading CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import chain

from taiyaku.errors import TaiyakuError
from taiyaku.lexicon.text.frames.treebank import Tree, Word

COLUMNS = 10


def read_trees(lines: Iterable[str], name: str) -> Iterator[Tree]:
    words: list[Word] = []
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if words:
                yield Tree(words)
            words = []
        elif not line.startswith("#"):
            cells = line.rstrip().split("\t")
            if len(cells) != COLUMNS:
                raise TaiyakuError(
                    f"{name}, line {number}: CoNLL-U has {COLUMNS} columns between tabs, not {len(cells)}"
                )
            index, form, lemma, pos, _, _, head, relation, _, _ = cells
            if "-" in index or "." in index:  # a multi-word token or an empty node
                continue
            if index != str(len(words) + 1):
                raise TaiyakuError(f"{name}, line {number}: expected word {len(words) + 1}; is a blank line missing?")
            if not head.isdecimal() or not form:
                raise TaiyakuError(f"{name}, line {number}: the word has no form or no head; parse the text first")
            words.append(Word(len(words) + 1, form, form if lemma in ("_", "") else lemma, pos, int(head), relation))


def is_conllu(lines: Iterable[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return first.startswith(("1\t", "1-")) and first.count("\t") == COLUMNS - 1
