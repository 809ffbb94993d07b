"""The align stage: category links, and then document pairs."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from taiyaku.db import alignment, decisions
from taiyaku.directories.alignment import space
from taiyaku.directories.alignment.anchors import Anchor, Places, read_anchors, same_sites
from taiyaku.directories.alignment.documents import Cells, Known, Pairs, pair_documents
from taiyaku.directories.alignment.evidence import Evidence
from taiyaku.directories.alignment.links import CONFIDENT, Link, link_categories
from taiyaku.directories.alignment.meanings import encode_categories
from taiyaku.directories.alignment.space import Language, View
from taiyaku.errors import TaiyakuError
from taiyaku.files.cache import cache_folder
from taiyaku.lexicon.sound.titles import loanword_sounds, title_sounds
from taiyaku.lexicon.text.encoder import encode
from taiyaku.numeric.vectors import grouping, row_range
from taiyaku.pipeline.collection import LANGUAGES, Side, load_side, load_urls
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.outcome import Outcome

LARGE = 100_000  # texts in one language, past which vectors and searches are pruned
MOST_ENCODED = 30_000


class Aligner:
    """The collection, loaded once, so that `evaluate` can link it with different anchors."""

    def __init__(self, db: sqlite3.Connection, settings: Settings) -> None:
        self.db, self.settings, self.notes = db, settings, list[str]()
        sides = [load_side(db, lang) for lang in LANGUAGES]
        self.ja, self.en = map(_describe, sides)
        self.places = load_places(db, self.ja.tree.paths, self.en.tree.paths)
        large = max(len(side.tree) + len(side.tree.document_ids) for side in sides) > LARGE
        self.effort = space.PRUNED if settings.prune or large else space.THOROUGH
        self.given, self.rejected = self._given_links()
        self.known = self._known_documents()
        texts = _embed_texts(sides[0], sides[1], self.effort)
        self.evidence = Evidence(self.ja, self.en, texts, self.known.same, self.effort, settings.without)
        if settings.encoder and "encoder" not in settings.without:
            self._encode(settings.encoder)

    def editor_anchors(self) -> list[Anchor]:
        ja, en = self.places
        links = alignment.altlang_links(self.db)
        return [Anchor(ja.rows[a], en.rows[b], None, "editor") for a, b in links if a in ja.rows and b in en.rows]

    def link(self, anchors: Sequence[Anchor]) -> dict[int, list[Link]]:
        return link_categories(self.evidence, anchors, self.rejected, self.settings.without)

    def pair(self, links: dict[int, list[Link]]) -> Pairs:
        trees, without = (self.ja.tree, self.en.tree), self.settings.without
        rows = [] if "category-links" in without else [link for found in links.values() for link in found]
        ends = np.array([link[:2] for link in rows], np.int32).reshape(-1, 2).T
        weights = np.array([link.confidence for link in rows], np.float32)
        linked = sparse.csr_array((weights, tuple(ends)), shape=tuple(map(len, trees)))
        places = View(linked[trees[0].document_category], grouping(trees[1].document_category, len(trees[1])).T.tocsr())
        # Made again, since keeping them while categories are linked would cost more memory than this costs time.
        texts = _embed_texts(load_side(self.db, "ja"), load_side(self.db, "en"), self.effort)
        sounds = space.embed(View(*(title_sounds(load_side(self.db, lang).corpus) for lang in LANGUAGES)))
        if "title-sounds" in without:
            sounds = View(sounds.ja * 0, sounds.en * 0)
        documents = [View(*map(row_range, view, map(len, trees))) for view in (texts, sounds)]
        return pair_documents(documents[0], documents[1], places, self.known, self.effort)

    def _encode(self, model: str) -> None:
        """Of a large English tree, only the candidates that are found without the encoder are worth its time."""
        trees = self.ja.tree, self.en.tree
        wanted = [np.ones(len(tree), bool) for tree in trees]
        if len(trees[1]) > MOST_ENCODED:
            candidates = [link.en for found in self.link([]).values() for link in found]
            wanted[1] = np.isin(np.arange(len(trees[1])), candidates) | np.isin(trees[1].parent, candidates)
        title = partial(alignment.document_title, self.db)
        self.evidence.encoded = encode_categories(trees, wanted, title, partial(encode, model, cache=cache_folder()))

    def _given_links(self) -> tuple[list[Anchor], set[tuple[int, int]]]:
        given, rejected = [], set()
        for path in self.settings.anchors:
            anchors, notes = read_anchors(path, *self.places)
            given += anchors
            self.notes += notes
        ja, en = self.places
        for decision in decisions.read(self.db, "category"):
            if decision.ja in ja.rows and decision.en in en.rows:
                pair = ja.rows[decision.ja], en.rows[decision.en]
                if decision.verdict == "accepted":
                    given.append(Anchor(*pair, decision.relation or "exact", "decision"))
                else:
                    rejected.add(pair)
        return given, rejected

    def _known_documents(self) -> Known:
        urls = load_urls(self.db, "ja"), load_urls(self.db, "en")
        shared = same_sites(urls[0], [] if "urls" in self.settings.without else urls[1])
        decided = decisions.read(self.db, "document")
        rows = [_rows_of(urls[0], {each.ja for each in decided}), _rows_of(urls[1], {each.en for each in decided})]
        pairs = {"accepted": list(zip(*(side.tolist() for side in shared), strict=True)), "rejected": []}
        for each in decided:
            pairs[each.verdict] += [(ja, en) for ja in rows[0][each.ja] for en in rows[1][each.en]]
        same, rejected = _cells(sorted(set(pairs["accepted"]) - set(pairs["rejected"]))), _cells(pairs["rejected"])
        return Known(same, rejected)


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome:
    aligner = Aligner(db, settings)
    editors = aligner.editor_anchors()
    links = aligner.link([*editors, *aligner.given])
    del aligner.evidence
    pairs = aligner.pair(links)
    ja, en = aligner.ja.tree, aligner.en.tree

    def save(db: sqlite3.Connection) -> None:
        alignment.replace_links(
            db,
            (
                (
                    int(ja.ids[link.ja]),
                    int(en.ids[link.en]),
                    link.relation,
                    link.confidence,
                    rank,
                    json.dumps(link.evidence),
                )
                for found in links.values()
                for rank, link in enumerate(found, 1)
            ),
        )
        columns = (ja.document_ids[pairs.ja], en.document_ids[pairs.en], *pairs[2:])
        alignment.replace_pairs(db, zip(*(column.tolist() for column in columns), strict=True))

    summary: dict[str, object] = {
        "categories": len(ja),
        "confident_links": sum(found[0].confidence >= CONFIDENT for found in links.values()),
        "confident_document_pairs": int(((pairs.rank == 1) & (pairs.confidence >= CONFIDENT)).sum()),
    }
    if editors or aligner.given:
        summary["anchors"] = len(editors) + len(aligner.given)
    return Outcome(save, summary, aligner.notes)


def load_places(db: sqlite3.Connection, ja_paths: Sequence[str], en_paths: Sequence[str]) -> tuple[Places, Places]:
    return Places(ja_paths, alignment.external_ids(db, "ja")), Places(en_paths, alignment.external_ids(db, "en"))


def _describe(side: Side) -> Language:
    count = len(side.tree)
    if not count:
        raise TaiyakuError(f"the database has no {LANGUAGES[side.lang]} categories: crawl a source that has some")
    sounds = loanword_sounds(side.corpus, count)
    del side.corpus
    words = side.translation
    names = sparse.csr_array(words.title_counts[:count])
    described = np.diff(words.counts.indptr[: count + 1]) > np.diff(names.indptr)
    return Language(side.tree, names, sounds, described, sparse.csr_array(words.glosses))


def _embed_texts(ja: Side, en: Side, effort: space.Effort) -> View:
    """Every text, compared in English and in Japanese."""
    in_english = View(*map(sparse.csr_array, (ja.translation.chosen, en.translation.counts)))
    in_japanese = View(*map(sparse.csr_array, (ja.translation.counts, en.translation.chosen)))
    del ja.translation, en.translation
    return space.embed(in_english, in_japanese, features=effort.text_features)


def _rows_of(urls: Sequence[str], wanted: set[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, url in enumerate(urls if wanted else ()):
        if url in wanted:
            rows[url].append(row)
    return rows


def _cells(pairs: Sequence[tuple[int, int]]) -> Cells:
    found = np.array(pairs, np.int64).reshape(-1, 2)
    return found[:, 0], found[:, 1]
