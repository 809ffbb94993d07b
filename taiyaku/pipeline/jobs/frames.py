"""From raw text, CoNLL-U or a database's documents to counts of what each verb takes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from taiyaku.conventions import LANGUAGES
from taiyaku.errors import TaiyakuError
from taiyaku.files.archives import files_in
from taiyaku.files.encodings import is_binary
from taiyaku.files.prose.formats import PROSE_SUFFIXES, read_prose
from taiyaku.files.streams import as_text, first_block, open_binary
from taiyaku.lexicon.text.frames import conllu, treebank
from taiyaku.lexicon.text.frames.clause import KINDS, Clause, features
from taiyaku.parallel import spread
from taiyaku.parallel.batching import batched
from taiyaku.progress import log, track

DEFAULT_KINDS = {"en": KINDS, "ja": ("head",)}
BATCH_CHARACTERS = 300_000
Counts = Counter[tuple[str, str]]  # by verb and feature

_PIECE = re.compile(rf"(?s).{{1,{BATCH_CHARACTERS}}}(?:\Z|(?<=[。.\n ]))|.{{{BATCH_CHARACTERS}}}")


def frames_table(
    paths: Sequence[Path],
    db: Path | None,
    texts: Iterable[str] | None,
    lang: str,
    kinds: tuple[str, ...],
    min_count: int,
) -> tuple[list[str], Iterator[tuple]]:
    """From one of `paths`, `db` and `texts`."""
    if lang not in LANGUAGES:
        raise TaiyakuError(f"lang must be ja or en, not {lang!r}")
    if unknown := sorted(set(kinds).difference(KINDS)):
        raise TaiyakuError(f"features are of the kinds {', '.join(KINDS)}, not {unknown[0]!r}")
    kinds = kinds or DEFAULT_KINDS[lang]
    if texts is not None:
        counts = count_texts(texts, lang, kinds)
    else:
        counts = count_database(db, lang, kinds) if db else count_files(paths, lang, kinds)
    return feature_table(counts, lang, kinds, min_count)


def count_files(paths: Sequence[Path], lang: str, kinds: tuple[str, ...]) -> Counts:
    counts: Counts = Counter()
    from_tree = treebank.japanese_clauses if lang == "ja" else treebank.english_clauses

    def raw_texts() -> Iterator[str]:
        for path in chain.from_iterable(files_in(each) if each.is_dir() else [each] for each in paths):
            suffix = path.suffix.lower()
            with open_binary(path) as file:
                if suffix in PROSE_SUFFIXES and suffix not in (".txt", ".text"):
                    yield read_prose(file, str(path), suffix).text.replace("\n", "\n\n")
                elif is_binary(first_block(file)):
                    if path in paths:
                        raise TaiyakuError(f"{path} is not a text file; for a taiyaku database, use --db")
                    log.info("Left out %s, which is not text", path)
                elif conllu.is_conllu(path, as_text(file, str(path))):
                    trees = conllu.read_trees(as_text(file, str(path)), str(path))
                    counts.update(_count(chain.from_iterable(map(from_tree, trees)), kinds))
                else:
                    yield from _passages(as_text(file, str(path)))

    from_text = count_texts(raw_texts(), lang, kinds)
    counts.update(from_text)
    return counts


def count_database(path: Path, lang: str, kinds: tuple[str, ...]) -> Counts:
    from taiyaku.db.connection import connect
    from taiyaku.db.texts import texts

    with connect(path) as db:
        # A title is rarely a sentence, and its capitals mislead the tagger.
        bodies = (body or title for title, body in texts(db, lang))
        return count_texts((body.replace("\n", "\n\n") for body in bodies), lang, kinds)


def count_texts(texts: Iterable[str], lang: str, kinds: tuple[str, ...]) -> Counts:
    counts: Counts = Counter()
    for found in track(spread(_count_batch, (lang, kinds), _batches(texts)), "frames", unit="batches"):
        counts.update(found)
    return counts


def feature_table(
    counts: Counts, lang: str, kinds: tuple[str, ...], min_count: int
) -> tuple[list[str], Iterator[tuple]]:
    """FEATURES. With argument heads alone each row is also a triple, and the columns of TRIPLES follow."""
    if not counts:
        raise TaiyakuError(f"found no verb with arguments; is the input {LANGUAGES[lang]}?")
    rows = sorted((verb, feature, count) for (verb, feature), count in counts.items() if count >= min_count)
    log.info(f"verbs {len({row[0] for row in rows}):,}, rows {len(rows):,}")
    header = ["word", "feature", "count"]
    if set(kinds) != {"head"}:
        return header, iter(rows)
    return [*header, "verb", "noun", "case"], ((*row, row[0], *row[1][5:].split("=", 1)[::-1]) for row in rows)


def _passages(lines: Iterable[str]) -> Iterator[str]:
    """A file in pieces, cut after a blank line or a full stop where there is one."""
    held: list[str] = []
    size = 0
    for line in lines:
        held.append(line)
        size += len(line)
        if size > BATCH_CHARACTERS or (size > BATCH_CHARACTERS // 10 and line.rstrip()[-1:] in ("", ".", "。")):
            yield "".join(held)
            held, size = [], 0
    yield "".join(held)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    pieces = (_PIECE.findall(text) if len(text) > BATCH_CHARACTERS else [text] for text in texts)
    return batched(chain.from_iterable(pieces), lambda piece: len(piece) + 1, BATCH_CHARACTERS)


def _count_batch(job: tuple[str, tuple[str, ...]], texts: list[str]) -> Counts:
    lang, kinds = job
    if lang == "en":
        from taiyaku.lexicon.text.frames import english

        return _count(english.clauses(texts), kinds)
    from taiyaku.lexicon.text.analysis import analyse
    from taiyaku.lexicon.text.frames import japanese

    return _count(japanese.clauses(analyse(lang, [("", text) for text in texts])), kinds)


def _count(clauses: Iterable[Clause], kinds: tuple[str, ...]) -> Counts:
    return Counter((clause.verb, feature) for clause in clauses for feature in features(clause, kinds))
