"""Dependency trees from CoNLL-U."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.models import Token
from conllu.parser import parse_sentences, parse_token_and_metadata

from taiyaku.files.rows import refuse
from taiyaku.lexicon.text.frames.treebank import DependencyTree, Dependent

COLUMNS = 10
_USED = ("id", "form", "lemma", "upos", "", "", "head", "deprel")  # a column with no name is not parsed


def read_trees(lines: Iterable[str], name: str) -> Iterator[DependencyTree]:
    numbers = count(1)
    try:
        for sentence in parse_sentences(line for line, _ in zip(lines, numbers, strict=False)):  # type: ignore[arg-type]
            found = parse_token_and_metadata(sentence, _USED)
            if tokens := [token for token in found if isinstance(token["id"], int)]:  # not 1-2 or 1.1
                yield DependencyTree(list(_words(tokens)))
    except ParseException as error:
        refuse(f"{name}, the sentence up to line {next(numbers) - 1}", str(error)[:200])


def _words(tokens: list[Token]) -> Iterator[Dependent]:
    for number, token in enumerate(tokens, 1):
        if token["id"] != number:
            raise ParseException(f"expected word {number}; is a blank line missing?")
        if "deprel" not in token:
            raise ParseException(f"word {number} has too few columns; CoNLL-U has {COLUMNS} between tabs")
        if token["head"] is None or not token["form"]:
            raise ParseException(f"word {number} has no form or no head; parse the text first")
        lemma = token["form"] if token["lemma"] in ("_", "") else token["lemma"]
        yield Dependent(number, token["form"], lemma, token["upos"], token["head"], token["deprel"])


def is_conllu(path: Path, lines: Iterable[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    is_named = not {".conllu", ".conll"}.isdisjoint(map(str.lower, path.suffixes))
    return is_named or (first.startswith(("1\t", "1-")) and first.count("\t") == COLUMNS - 1)
