"""Fit the weights of the translation memory's confidence on LibreOffice's help, and print them.

    apt-get download libreoffice-help-ja libreoffice-help-en-us
    for deb in libreoffice-help-*.deb; do dpkg -x "$deb" unpacked; done
    python benchmarks/memory_weights.py unpacked/usr/share/libreoffice/help [--keep FOLDER]

Paragraphs of one id translate each other, which gives the labels. The help is rewritten as several collections, from
parallel to barely related, and each is aligned as a user's would be. The fit starts from zero and reads nothing else.
"""

import argparse
import os
import random
import re
import sqlite3
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer

from taiyaku import CrawlOptions, Settings
from taiyaku.conventions import CONFIDENT
from taiyaku.db.texts import document_urls
from taiyaku.lexicon.memory.confidence import features
from taiyaku.lexicon.memory.passages import Passages
from taiyaku.lexicon.memory.stretches import candidates
from taiyaku.lexicon.memory.untranslated import is_translated
from taiyaku.lexicon.text.sentences import text_sentences
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.dictionaries import load_dictionary
from taiyaku.pipeline.stages import extract, memory_rows
from taiyaku.pipeline.stages.run import crawl, run_stage

FOLDERS = "ja", "en-US"
PARAGRAPH_ID = re.compile(r"#((?:par|hd)_id\w+)")
TAGS = {"h": "<h2{}>{}</h2>", "i": "<ul><li{}>{}</li></ul>", "c": "<table><tr><td{}>{}</td></tr></table>"}
MOST_UNSHARED = 0.25  # of a bead that is right
OPENING = 12  # passages of a page that is flattened
NEIGHBOURS = 3
JOINED = 0.1  # the share of sentences that one side runs on into the next, as a freer translator would


class Condition(NamedTuple):
    """Each page draws its own rates, between 0 and twice these."""

    pages: int
    paired: float = 1  # the share of a side's pages whose counterpart is there
    dropped: float = 0  # of the paragraphs of each side, and of the sentences in the others
    swapped: float = 0  # of the sentences of a pair of pages, for the likest of a near-duplicate page
    is_flat: bool = False  # the page's first sentences, as one paragraph
    is_named: bool = False  # file names and ids show


CONDITIONS = {
    "parallel": Condition(500, is_named=True),
    "unnamed": Condition(500),
    "outdated": Condition(700, dropped=0.01, swapped=0.02),
    "unformatted": Condition(2500, dropped=0.02, is_flat=True),
    "revised": Condition(700, paired=0.8, dropped=0.1, swapped=0.05),
    "abridged": Condition(2500, paired=0.6, dropped=0.2, swapped=0.05, is_flat=True),
    "comparable": Condition(2500, paired=0.25, dropped=0.3, swapped=0.1, is_flat=True),
}


class Passage(NamedTuple):
    """A sentence and its translation, or a whole paragraph where the sides have different numbers of sentences."""

    ja: str
    en: str
    kind: str = "p"
    paragraph: str = ""


Page = list[Passage]  # the first is the title
Sample = dict[str, np.ndarray]  # the features of beads, with `right` and `page`


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def read_help(folder: Path, database: Path) -> list[Page]:
    crawl(database, [str(folder / name) for name in FOLDERS], CrawlOptions())
    sides: tuple[dict, dict] = {}, {}
    with closing(sqlite3.connect(database)) as db:
        for url, title, text, structure in db.execute("SELECT url, title, text, structure FROM documents"):
            if place := re.search(f"(?:^|/)({'|'.join(FOLDERS)})/(.*)", url):
                sides[FOLDERS.index(place[1])][place[2]] = (
                    title,
                    {
                        found[1]: (marks[0], line)
                        for line, marks in zip(text.split("\n"), structure.split("\n"), strict=False)
                        if (found := PARAGRAPH_ID.search(marks))
                    },
                )
    pages = []
    for name in sorted(sides[0].keys() & sides[1].keys()):
        (ja_title, ja), (en_title, en) = sides[0][name], sides[1][name]
        page = [Passage(ja_title, en_title)]
        for paragraph in filter(en.__contains__, ja):
            (kind, one), (_, other) = ja[paragraph], en[paragraph]
            split = text_sentences("", one)[1:], text_sentences("", other)[1:]
            parts = zip(*split, strict=True) if len(split[0]) == len(split[1]) else [(one, other)]
            page += [Passage(*part, kind, paragraph) for part in parts]
        if len(page) > 1:
            pages.append(page)
    return pages


def openings(pages: list[Page]) -> list[Page]:
    """The first translated sentences of each page that has some."""
    found = [
        [page[0], *[each for each in page[1:] if each.ja.endswith("。") and is_translated(*each[:2])][:OPENING]]
        for page in pages
    ]
    return [page for page in found if len(page) > 2]


def near_duplicates(pages: list[Page]) -> Iterator[Page]:
    """For each page, the passages of the pages that are most like it, but for those that it has too."""
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(" ".join(each.en for each in page) for page in pages)
    for page, row in zip(pages, (vectors @ vectors.T).toarray(), strict=True):
        own = {squeezed(text) for each in page for text in each[:2]}
        near = [each for other in np.argsort(-row, kind="stable")[: NEIGHBOURS + 1] for each in pages[other][1:]]
        yield [each for each in near if own.isdisjoint(map(squeezed, each[:2]))]


def likest(passage: Passage, others: Page) -> Passage:
    words = set(passage.en.lower().split())

    def likeness(other: Passage) -> float:
        theirs = set(other.en.lower().split())
        return len(words & theirs) / len(words | theirs)

    return max(others, key=likeness, default=passage)._replace(kind=passage.kind, paragraph=passage.paragraph)


def with_joins(page: Page, rng: random.Random) -> Page:
    """The meaning stays, but the two sides no longer end all their sentences at the same places."""
    joined, rate = page[:2], rng.uniform(0, 2 * JOINED)
    for each in page[2:]:
        last = joined[-1]
        if (
            last.paragraph == each.paragraph
            and last.ja.endswith("。")
            and last.en.endswith(".")
            and rng.random() < rate
        ):
            ja, en = rng.choice([(f"{last.ja[:-1]}、", f"{last.en} "), (last.ja, f"{last.en[:-1]}; ")])
            joined[-1] = last._replace(ja=ja + each.ja, en=en + each.en)
        else:
            joined.append(each)
    return joined


def rewrite(pages: list[Page], condition: Condition, rng: random.Random) -> tuple[dict[str, Page], dict[str, Page]]:
    """Each side's pages by their file names."""
    pages = openings(pages) if condition.is_flat else pages
    chosen = list(zip(pages, near_duplicates(pages), strict=True))
    sides: tuple[dict[str, Page], dict[str, Page]] = {}, {}
    for page, near in rng.sample(chosen, min(condition.pages, len(chosen))):
        page = with_joins(page, rng)
        is_paired = rng.random() < condition.paired / (2 - condition.paired)
        dropped, swapped = rng.uniform(0, 2 * condition.dropped), rng.uniform(0, 2 * condition.swapped)
        name = f"{rng.getrandbits(48):x}"
        for side in sides if is_paired else [rng.choice(sides)]:
            kept = [page[0]]
            for _, paragraph in groupby(page[1:], lambda each: each.paragraph):
                if condition.is_flat or rng.random() >= dropped:
                    left = [each for each in paragraph if rng.random() >= dropped]
                    kept += [likest(each, near) if rng.random() < swapped / 2 else each for each in left]
            side[f"{name if condition.is_named else f'{rng.getrandbits(48):x}'}.html"] = kept
    return sides


def as_html(page: Page, side: int, condition: Condition) -> str:
    blocks = []
    for (kind, name), passages in groupby(page[1:], lambda each: ("p", "") if condition.is_flat else each[2:]):
        text = escape(("", " ")[side].join(each[side] for each in passages))
        blocks.append(TAGS.get(kind, "<p{}>{}</p>").format(f' id="{name}"' * condition.is_named, text))
    head = f'<html lang="{FOLDERS[side]}"><meta charset="utf-8"><title>{escape(page[0][side])}</title>'
    return f"<!DOCTYPE html>{head}<body>{''.join(blocks)}</body></html>"


def meanings(passages: Passages, pages: list[Page | None], side: int) -> list[Counter[str] | None]:
    """For each sentence, how many characters of which English passages it stands for."""
    found: list[Counter[str] | None] = [None] * len(passages)
    starts = passages.corpus.text_starts
    for row, page in enumerate(pages):
        parts = [(squeezed(each[side]), squeezed(each.en)) for each in page or ()]
        whole, at = "".join(own for own, _ in parts), 0
        letters = [(english, len(english) / len(own)) for own, english in parts for _ in own]
        for sentence in range(starts[row], starts[row + 1]):
            text = squeezed(passages.quote(sentence))
            if (start := whole.find(text, at)) >= 0:
                at = start + len(text)
                found[sentence] = meaning = Counter()
                for english, size in letters[start:at]:
                    meaning[english] += size
    return found


def labelled_beads(pages: list[Page], name: str, folder: Path) -> Sample:
    condition, database = CONDITIONS[name], folder / "aligned.db"
    written = rewrite(pages, condition, random.Random(name))
    for side, files in enumerate(written):
        (folder / "help" / FOLDERS[side]).mkdir(parents=True)
        for file, page in files.items():
            (folder / "help" / FOLDERS[side] / file).write_text(as_html(page, side, condition), encoding="utf-8")
    crawl(database, [str(folder / "help")], CrawlOptions())
    run_stage(database, "translate")
    run_stage(database, "align")
    with closing(sqlite3.connect(database)) as db, mock.patch.object(memory_rows, "find_units") as find_units:
        sides = Side(db, "ja"), Side(db, "en")
        sources = [[*side.tree.paths, *document_urls(db, side.lang)] for side in sides]
        find_units.return_value = []
        with mock.patch.dict(os.environ, TAIYAKU_WORKERS="1"):  # so that the call is made in this process
            extract.read_texts(db, sides, load_dictionary(Settings()))
    aligner, texts = find_units.call_args.args[:2]
    beads = aligner.align(*texts)
    asked = candidates(aligner, beads)

    ja, en = (
        meanings(passages, [written[side].get(Path(source).name) for source in sources[side]], side)
        for side, passages in enumerate((aligner.ja, aligner.en))
    )
    known = {(squeezed(each.ja), squeezed(each.en)) for page in pages for each in page}
    right = np.full(len(asked.pair), np.nan)
    for row, (_, i, j, a, b, _) in enumerate(asked.rows()):
        quotes, runs = (aligner.ja.quote(i, a), aligner.en.quote(j, b)), (ja[i : i + a], en[j : j + b])
        if is_translated(*quotes) and None not in runs[0] + runs[1]:
            one, other = (sum(run, Counter()) for run in runs)
            is_shared = (one & other).total() >= (1 - MOST_UNSHARED) * (one | other).total()
            right[row] = is_shared or tuple(map(squeezed, quotes)) in known
    found = features(aligner, texts, beads, asked) | {"right": right, "page": texts.ja[asked.pair]}
    return {key: column[~np.isnan(right)] for key, column in found.items()}


def fit(x: np.ndarray, right: np.ndarray, page: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression's weights, and their standard errors, allowing for a page's beads being alike."""
    scale = np.sqrt((x**2).mean(0))
    x = x / scale

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        score = x @ weights
        return np.logaddexp(0, score).sum() - right @ score, x.T @ (expit(score) - right)

    weights = minimize(loss, np.zeros(x.shape[1]), jac=True, method="BFGS").x
    sure = expit(x @ weights)
    slopes = np.column_stack([np.bincount(page, column * (sure - right)) for column in x.T])
    spread = slopes @ np.linalg.inv(x.T * (sure * (1 - sure)) @ x)
    return weights / scale, np.sqrt((spread**2).sum(0)) / scale


def report(samples: dict[str, Sample]) -> None:
    joined = {key: np.concatenate([each[key] for each in samples.values()]) for key in next(iter(samples.values()))}
    condition = np.repeat(list(samples), [len(each["right"]) for each in samples.values()])
    right, page = joined.pop("right"), joined.pop("page")
    page = page * len(samples) + np.unique(condition, return_inverse=True)[1]
    x = np.column_stack(list(joined.values()))
    weights, errors = fit(x, right, page)
    for name, weight, error in zip(joined, weights, errors, strict=True):
        print(f'"{name}": {weight:.2f},  # ± {error:.2f}')
    print(f"\nEach collection at a confidence of {CONFIDENT}, by weights that were fitted on the others:")
    print(f"{'':12}{'beads':>8}{'right':>8}{'precision':>11}{'of the right':>14}")
    for name in samples:
        held = condition == name
        score = np.minimum(x @ fit(x[~held], right[~held], page[~held])[0], joined["aligned"])
        own, kept = right[held], right[held & (expit(score) >= CONFIDENT)]
        print(f"{name:12}{len(own):8,}{own.mean():8.3f}{kept.mean():11.3f}{kept.sum() / own.sum():14.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("help", type=Path, help=f"the folder that holds {' and '.join(FOLDERS)}")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the collections and their beads in")
    args = parser.parse_args()
    if not all((args.help / name).is_dir() for name in FOLDERS):
        parser.error(f"{args.help} does not hold {' and '.join(FOLDERS)}")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists")
    with tempfile.TemporaryDirectory() as scratch:
        work = args.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        pages = read_help(args.help, work / "help.db")
        if not pages:
            parser.error(f"no page of {args.help} has paragraph ids in both languages")
        samples = {}
        for name in CONDITIONS:
            samples[name] = labelled_beads(pages, name, work / name)
            np.savez(work / f"{name}.npz", **samples[name])
        report(samples)


if __name__ == "__main__":
    main()
