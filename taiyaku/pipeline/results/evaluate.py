"""Scoring the category links of a database. Nothing is written."""

import random
import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from taiyaku.conventions import LANGUAGES
from taiyaku.db import alignment, decisions, reading
from taiyaku.db.connection import connect
from taiyaku.directories.alignment.given_links import read_links
from taiyaku.directories.alignment.links import Link
from taiyaku.directories.alignment.scoring import Answer, answers
from taiyaku.directories.tree import Tree
from taiyaku.errors import TaiyakuError
from taiyaku.files.account import Account
from taiyaku.files.columns import Named
from taiyaku.files.tables import unfound
from taiyaku.pipeline.collection import Side
from taiyaku.pipeline.stages import plan
from taiyaku.pipeline.stages.aligner import Aligner, load_places
from taiyaku.progress import log

ERROR_COLUMNS = ("ja", "reference", "en", "relation", "confidence")


class Evaluation(NamedTuple):
    answers: list[Answer]
    ja: Tree
    en: Tree

    def errors(self) -> list[tuple[str, str, str, str, float]]:
        """The wrong best links, most confident first, as ERROR_COLUMNS."""
        rows = []
        for answer in sorted(self.answers, key=lambda answer: -answer.confidence):
            if not answer.matches():
                wanted = " | ".join(self.en.paths[anchor.en] for anchor in answer.reference)
                found = (self.en.paths[answer.links[0].en], answer.links[0].relation) if answer.links else ("", "")
                rows.append((self.ja.paths[answer.reference[0].ja], wanted, *found, answer.confidence))
        return rows


def against_reference(path: Path, reference: Path, named: Named = ()) -> Evaluation:
    """The stored links, but for categories whose link was given or reviewed: those would flatter the result."""
    with connect(path) as db, reading.snapshot(db):
        plan.require_earlier(db, "extract", "evaluate")
        ja, en = (Side(db, lang).tree for lang in LANGUAGES)
        places = load_places(db, ja.paths, en.paths)
        wanted = read_links(reference, places[0], places[1], named, account := Account()).anchors
        links = _stored_links(db, ja, en)
        told = {places[0].rows.get(decision.ja) for decision in decisions.read(db, "category")}
    notes = account.lines()
    if wrong := unfound(named, account) or ([] if wanted else [f"every link in {reference} is rejected"]):
        raise TaiyakuError(wrong[0])
    told |= {row for row, found in links.items() if any("anchor" in link.evidence for link in found)}
    unaided = [anchor for anchor in wanted if anchor.ja not in told]
    if not unaided:
        raise TaiyakuError(f"every category in {reference} has an anchor or a decision, so nothing is left to score")
    if len(unaided) < len(wanted):
        notes.append(f"left out {len(wanted) - len(unaided):,} links whose category has an anchor or a decision")
    for note in notes:
        log.info("%s", note)
    return Evaluation(answers(unaided, links), ja, en)


def against_editors(path: Path, folds: int, seed: int) -> Evaluation:
    """Link again `folds` times, each time without a share of the editors' links, and score on that share."""
    with connect(path) as db, reading.snapshot(db):
        plan.require_earlier(db, "align", "evaluate")
        if not alignment.altlang_links(db):
            raise TaiyakuError(f"{path} has no altlang links to hold back: give a table of reference links")
        # The judge's stored answers would give the held-back links away: its tests were built on them.
        aligner = Aligner(db, plan.last_settings(db, judge_model=None))
        editors = aligner.editor_anchors()
    told = {anchor.ja for anchor in aligner.given} | {ja for ja, _ in aligner.ruled_out.pairs} | {*aligner.ruled_out.ja}
    rows = sorted({anchor.ja for anchor in editors} - told)
    if not rows:
        raise TaiyakuError(f"no altlang link joins two categories of {path} that have no other anchor or decision")
    random.Random(seed).shuffle(rows)
    found = []
    for fold in range(min(folds, len(rows))):
        held = set(rows[fold::folds])
        links = aligner.link([*(anchor for anchor in editors if anchor.ja not in held), *aligner.given]).links
        found += answers((anchor for anchor in editors if anchor.ja in held), links)
    return Evaluation(found, aligner.ja, aligner.en)


def _stored_links(db: sqlite3.Connection, ja: Tree, en: Tree) -> dict[int, list[Link]]:
    row_of = {number: row for tree in (ja, en) for row, number in enumerate(tree.ids.tolist())}
    links = defaultdict(list)
    for ja_id, en_id, relation, confidence, evidence in alignment.read_links(db):
        links[row_of[ja_id]].append(Link(row_of[ja_id], row_of[en_id], relation, confidence, evidence))
    return links
