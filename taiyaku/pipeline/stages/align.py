"""The align stage: category links, then document pairs, then every listing's place in the other tree."""

import json
import sqlite3

from taiyaku.conventions import CONFIDENT
from taiyaku.db import alignment
from taiyaku.pipeline.settings import Settings
from taiyaku.pipeline.stages.align_places import Placements
from taiyaku.pipeline.stages.aligner import Aligner
from taiyaku.pipeline.stages.outcome import Outcome


def compute(db: sqlite3.Connection, settings: Settings) -> Outcome:
    aligner = Aligner(db, settings)
    editors = aligner.editor_anchors()
    links, agreement = aligner.link([*editors, *aligner.given])
    classifiers = aligner.evidence.classifiers
    del aligner.evidence
    pairs = aligner.pair(links)
    ja, en = aligner.ja, aligner.en
    rows = [
        (int(ja.ids[link.ja]), int(en.ids[link.en]), link.relation, link.confidence, rank, json.dumps(link.evidence))
        for found in links.values()
        for rank, link in enumerate(found, 1)
    ]
    placements = Placements(aligner, classifiers, [row[:4] for row in rows], pairs)

    def save(db: sqlite3.Connection) -> None:
        alignment.replace_links(db, rows)
        placements.save(db)
        columns = (ja.document_ids[pairs.ja], en.document_ids[pairs.en], *pairs[2:])
        alignment.replace_pairs(db, zip(*(column.tolist() for column in columns), strict=True))

    listed = placements.is_listing[0][pairs.ja] & placements.is_listing[1][pairs.en]
    summary: dict[str, object] = {
        "categories": len(ja),
        "confident_links": sum(found[0].confidence >= CONFIDENT for found in links.values()),
        "confident_document_pairs": int((listed & (pairs.rank == 1) & (pairs.confidence >= CONFIDENT)).sum()),
        "confident_placements": placements.confident(),
    }
    if agreement is not None:
        summary["tree_agreement"] = round(agreement, 2)
    if editors or aligner.given:
        summary["anchors"] = len(editors) + len(aligner.given)
    return Outcome(save, summary | aligner.summary, aligner.notes)
