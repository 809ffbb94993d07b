"""Linking the categories of a database, and pairing its documents."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, nullcontext

import numpy as np
from scipy import sparse

from taiyaku.conventions import LANGUAGES
from taiyaku.db import alignment, decisions
from taiyaku.db.texts import document_urls
from taiyaku.directories.alignment import space
from taiyaku.directories.alignment.anchors import Anchor, CategoryFinder, same_sites
from taiyaku.directories.alignment.clues import Clues, DocumentFacts
from taiyaku.directories.alignment.documents import Cells, DocumentPairs, Known, pair_documents, without_copies
from taiyaku.directories.alignment.given_links import read_links
from taiyaku.directories.alignment.judge.server import Server
from taiyaku.directories.alignment.links import Link, Linking, RuledOut, link_categories
from taiyaku.directories.alignment.shape import Outline
from taiyaku.directories.alignment.space import BothSides
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.encodings import decoding
from taiyaku.lexicon.memory.untranslated import translated_share
from taiyaku.lexicon.sound.titles import title_sounds
from taiyaku.numeric.vectors import grouping, row_range
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.align_content import read_content, wording
from taiyaku.pipeline.stages.judge_answers import Answers
from taiyaku.pipeline.stages.judging import Judge
from taiyaku.pipeline.stages.plan import judge_sitting

LARGE = 250_000  # texts in one language, past which vectors and searches are pruned


class Aligner:
    """The collection, loaded once, so that `evaluate` can link it with different anchors."""

    def __init__(self, db: sqlite3.Connection, settings: Settings) -> None:
        self.db, self.settings = db, settings
        self.notes, self.summary = list[str](), dict[str, object]()  # for the stage to report
        sides = [Side(db, lang) for lang in LANGUAGES]
        self.ja, self.en = (side.tree for side in sides)
        for lang, tree in zip(LANGUAGES.values(), (self.ja, self.en), strict=True):
            if not len(tree):
                raise TaiyakuError(f"the database has no {lang} categories: crawl a source that has some")
        self.places = load_places(db, self.ja.paths, self.en.paths)
        self._is_large = max(len(side.tree) + len(side.tree.document_ids) for side in sides) > LARGE
        self.effort = space.PRUNED if settings.prune or self._is_large else space.THOROUGH
        if self._is_large:
            self.notes.append(f"A side has over {LARGE:,} texts, so vectors and searches are cut as with --prune.")
        self.given, self.ruled_out = self._given_links()
        self.known = self._known_documents()
        self.outlines = Outline.of(self.ja), Outline.of(self.en)
        self.evidence, self.spaces = read_content(sides, self.outlines, self.known.same, settings, self.effort)

    def editor_anchors(self) -> list[Anchor]:
        ja, en = self.places
        links = alignment.altlang_links(self.db)
        return [Anchor(ja.rows[a], en.rows[b], None, "editor") for a, b in links if a in ja.rows and b in en.rows]

    def link(self, anchors: Sequence[Anchor]) -> Linking:
        url, model = self.settings.judge, self.settings.judge_model
        if not model:
            return link_categories(self.evidence, self.outlines, anchors, self.ruled_out)
        answers = Answers(self.db, model, (self.ja, self.en), self.outlines)
        sitting = judge_sitting(self.db, self.settings)
        with closing(Server(url, model)) if url else nullcontext() as server:
            judge = Judge(answers, server, self.outlines[1].shape, self.settings.judge_requests, sitting)
            linking = link_categories(self.evidence, self.outlines, anchors, self.ruled_out, judge.consult)
        self.summary |= judge.summary
        self.notes += judge.notes
        return linking

    def pair(self, links: dict[int, list[Link]]) -> DocumentPairs:
        trees, without = (self.ja, self.en), self.settings.without
        rows = [] if "category-links" in without else [link for found in links.values() for link in found]
        ends = np.array([link[:2] for link in rows], np.int32).reshape(-1, 2).T
        weights = np.array([link.confidence for link in rows], np.float32)
        linked = sparse.csr_array((weights, tuple(ends)), shape=tuple(map(len, trees)))
        places = BothSides(
            linked[trees[0].document_category], grouping(trees[1].document_category, len(trees[1])).T.tocsr()
        )
        titles, lengths = [], []
        for lang in LANGUAGES:
            corpus = Side(self.db, lang).corpus
            titles.append(title_sounds(corpus))
            lengths.append(np.diff(corpus.text_token_starts))
            if lang == "ja":
                translated = translated_share(corpus)[len(self.ja) :]
            del corpus
        spelled = BothSides(*titles)
        rarity = space.rarity(spelled) * ("title-sounds" not in without)
        sounds = BothSides(*(space.project([side], [rarity], self.effort.text_features) for side in spelled))
        # Made again, since keeping them while categories are linked would cost more memory than this costs time.
        words, sizes = [], []
        for lang, tree, each in zip(LANGUAGES, trees, self.spaces, strict=True):
            texts = wording(Side(self.db, lang))
            words.append(each.words(texts))
            sizes.append((texts.counts.sign() @ np.sign(each.own_rarity))[len(tree) :])
            del texts
        documents = [BothSides(*map(row_range, view, map(len, trees))) for view in (words, sounds)]
        pairs = pair_documents(documents[0], documents[1], places, sizes, self.known, self._clues(lengths), self.effort)
        return without_copies(pairs, translated, self.known)

    def _clues(self, lengths: list[np.ndarray]) -> Clues:
        papers = []
        for lang, tree, length in zip(LANGUAGES, (self.ja, self.en), lengths, strict=True):
            found = dict(alignment.structures(self.db, lang))
            rows = np.flatnonzero(np.isin(tree.document_ids, list(found)))
            structures = {
                row: found[each] for row, each in zip(rows.tolist(), tree.document_ids[rows].tolist(), strict=True)
            }
            named = "urls" not in self.settings.without and not self._is_large
            papers.append(DocumentFacts(document_urls(self.db, lang) if named else [], structures, length[len(tree) :]))
        return Clues(*papers)

    def _given_links(self) -> tuple[list[Anchor], RuledOut]:
        given, rejected, account = [], set(), Account()
        ja, en = self.places
        for path in self.settings.anchors:
            with decoding(self.settings.encoding):
                links = read_links(path, ja, en, self.settings.columns, account)
            given += links.anchors
            rejected |= links.rejected
        self.notes += account.lines()
        decided = decisions.read(self.db, "category")
        for decision in decided:
            if decision.ja in ja.rows and decision.en in en.rows:
                pair = ja.rows[decision.ja], en.rows[decision.en]
                if decision.verdict == "accepted":
                    given.append(Anchor(*pair, decision.relation or "exact", "decision"))
                    rejected.discard(pair)
                else:
                    rejected.add(pair)
        alone = [each for each in decided if each.verdict == "no counterpart"]
        return given, RuledOut(
            rejected,
            {ja.rows[each.ja] for each in alone if each.ja in ja.rows},
            {en.rows[each.en] for each in alone if each.en in en.rows},
        )

    def _known_documents(self) -> Known:
        urls = document_urls(self.db, "ja"), document_urls(self.db, "en")
        shared = same_sites(urls[0], [] if "urls" in self.settings.without else urls[1])
        decided = decisions.read(self.db, "document")
        rows = [_rows_of(urls[0], {each.ja for each in decided}), _rows_of(urls[1], {each.en for each in decided})]
        pairs = {"accepted": list(zip(*(side.tolist() for side in shared), strict=True)), "rejected": []}
        for each in decided:
            if each.en:
                pairs[each.verdict] += [(ja, en) for ja in rows[0][each.ja] for en in rows[1][each.en]]
        alone = {row for url in decisions.dismissed(decided) for row in rows[0][url]}
        same = sorted(pair for pair in set(pairs["accepted"]) - set(pairs["rejected"]) if pair[0] not in alone)
        return Known(_cells(same), _cells(pairs["rejected"]), sorted(alone))


def load_places(
    db: sqlite3.Connection, ja_paths: Sequence[str], en_paths: Sequence[str]
) -> tuple[CategoryFinder, CategoryFinder]:
    return CategoryFinder(ja_paths, alignment.external_ids(db, "ja")), CategoryFinder(
        en_paths, alignment.external_ids(db, "en")
    )


def _rows_of(urls: Sequence[str], wanted: set[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, url in enumerate(urls if wanted else ()):
        if url in wanted:
            rows[url].append(row)
    return rows


def _cells(pairs: Sequence[tuple[int, int]]) -> Cells:
    found = np.array(pairs, np.int64).reshape(-1, 2)
    return found[:, 0], found[:, 1]
