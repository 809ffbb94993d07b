"""From content, anchors and two trees to the category links that a user sees."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from taiyaku.directories.alignment.agreement import USUAL_LINKS, measure_agreement
from taiyaku.directories.alignment.anchors import Anchor
from taiyaku.directories.alignment.content import SHARPNESS, Content
from taiyaku.directories.alignment.evidence import MEASURES, Evidence
from taiyaku.directories.alignment.judge.questions import Shortlist
from taiyaku.directories.alignment.judge.shortlists import make_shortlists
from taiyaku.directories.alignment.judge.weighing import Opinion
from taiyaku.directories.alignment.learning import learn, sure_links
from taiyaku.directories.alignment.matching import NO_HINTS, Hints, Matching, TreeMatcher
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.directories.alignment.shape import FAR, Outline
from taiyaku.directories.alignment.splits import find_parts
from taiyaku.numeric.vectors import look_up, ranks

CANDIDATES, RIVALS_KEPT = 8, 5
LEAST_CONFIDENCE = 0.001
LEAST_PART = 0.3
# The log odds that an anchor adds. Editors sometimes link what is only related.
ANCHOR_ODDS = {"decision": 70, "user": 70, "editor": 12}
REJECTED_ODDS = -70


class Link(NamedTuple):
    ja: int  # rows of the trees
    en: int
    relation: str
    confidence: float
    evidence: dict[str, float]  # kind -> log odds


class Linking(NamedTuple):
    links: dict[int, list[Link]]  # by Japanese row, best first
    agreement: float | None  # the share of links that lie near their parent's; None if too few are sure to tell


class RuledOut(NamedTuple):
    pairs: Collection[tuple[int, int]]  # rows of the trees
    ja: Collection[int] = ()  # those that have no counterpart
    en: Collection[int] = ()  # likewise, though these may cover Japanese categories

    def bars(self, ja: int, en: int, relation: str | None) -> bool:
        return (ja, en) in self.pairs or ja in self.ja or (en in self.en and relation != "broader")


def link_categories(
    evidence: Evidence,
    outlines: Sequence[Outline],
    anchors: Sequence[Anchor],
    ruled_out: RuledOut,
    judge: Callable[[list[Shortlist]], list[Opinion]] | None = None,
) -> Linking:
    """Of anchors for one pair, the last counts."""
    given = {(anchor.ja, anchor.en): anchor for anchor in anchors if not ruled_out.bars(*anchor[:3])}
    grid, (ja_nodes, en_nodes) = Grid(*evidence.shapes), (outline.node_of_row for outline in outlines)
    odds = dict.fromkeys(ruled_out.pairs, REJECTED_ODDS)
    odds |= {pair: ANCHOR_ODDS[anchor.origin] for pair, anchor in given.items() if anchor.relation != "narrower"}
    by_key = dict(sorted({int(grid.keys(ja_nodes[ja], en_nodes[en])): odds[ja, en] for ja, en in odds}.items()))
    hints = Hints(np.array(list(by_key), np.int64), np.array(list(by_key.values()), float))
    equivalents = [pair for pair, anchor in given.items() if anchor.relation in ("exact", None)]
    ends = np.array(equivalents, np.int64).reshape(-1, 2).T

    evidence.titles.matcher.forget()
    content = Content(evidence, grid, evidence.weights)
    if "learning" not in evidence.without:
        content = learn(content, hints, grid.keys(ja_nodes[ends[0]], en_nodes[ends[1]]))
    candidates, sure = sure_links(content, hints, CANDIDATES)
    agreement = measure_agreement(grid, candidates, sure)
    matcher = partial(TreeMatcher, content, agreement, hints, evidence.without, alone=ja_nodes[list(ruled_out.ja)])
    matching = matcher().match(candidates)
    by_judge = NO_HINTS
    if judge and (opinions := judge(make_shortlists(matching, content, hints))):
        ja_judged, en_judged, likelihoods, judged_odds = map(np.array, zip(*sorted(opinions), strict=True))
        keys = grid.keys(ja_judged, en_judged)
        matching = matcher(Hints(keys, likelihoods)).match(candidates)
        by_judge = Hints(keys, judged_odds)

    by_node: dict[int, list[Link]] = defaultdict(list)
    for link in _links(matching, content, hints, by_judge):
        by_node[link.ja].append(link)
    links: dict[int, dict[int, Link]] = defaultdict(dict)  # by Japanese row and English node
    for row, node in enumerate(ja_nodes.tolist()):
        for link in by_node.get(node, ()):
            if not ruled_out.bars(row, target := int(outlines[1].row_of_node[link.en]), link.relation):
                links[row][link.en] = link._replace(ja=row, en=target)
    for (ja, en), anchor in given.items():
        found = links[ja].get(node := int(en_nodes[en]))
        reasons = (found.evidence if found else {}) | {"anchor": 1.0}
        if anchor.origin != "editor":
            links[ja][node] = Link(ja, en, anchor.relation or (found.relation if found else "exact"), 1.0, reasons)
        elif found:
            links[ja][node] = found._replace(en=en, evidence=reasons)
    ranked = {ja: sorted(found.values(), key=lambda link: -link.confidence) for ja, found in sorted(links.items())}
    near = float(1 - agreement.routes[0, FAR]) if len(sure.ja) >= USUAL_LINKS else None
    return Linking({ja: found for ja, found in ranked.items() if found}, near)


def _links(matching: Matching, content: Content, hints: Hints, judged: Hints) -> list[Link]:
    """Links that name nodes, where the caller's name the trees' rows."""
    matching = Matching(*(column[matching.en > 0] for column in matching))
    ja, en = matching.ja, matching.en
    probability, part = find_parts(matching, content.evidence)
    rank, is_part = ranks(ja, probability), part > np.maximum(probability, LEAST_PART)
    relation = np.select(
        [is_part, matching.exact > np.maximum(probability, matching.probability) / 2], ["narrower", "exact"], "broader"
    )
    confidence = np.minimum(np.where(is_part, part, probability), 1)
    kept = np.flatnonzero((confidence >= LEAST_CONFIDENCE) & (is_part | (rank < RIVALS_KEPT)))
    kinds, strengths = _explain(content, content.grid.keys(ja[kept], en[kept]), confidence[kept], hints, judged)
    columns = (column[kept].tolist() for column in (ja, en, relation, confidence))
    return [
        Link(*row, {kind: value for kind, value in zip(kinds, values, strict=True) if value})  # type: ignore[call-arg]
        for *row, values in zip(*columns, strengths.round(1).tolist(), strict=True)
    ]


def _explain(
    content: Content, keys: np.ndarray, confidence: np.ndarray, hints: Hints, judged: Hints
) -> tuple[list[str], np.ndarray]:
    """The kinds of evidence, and the log odds that each adds. The trees add what the others do not reach."""
    kinds = list(dict.fromkeys(measure.kind for measure in MEASURES.values()))
    grouped = np.array([[measure.kind == kind for kind in kinds] for measure in MEASURES.values()], float)
    excess = content.measures(keys) - content.bar(keys)[:, None]
    by_measure = SHARPNESS * content.shares[content.grid.pairs(keys)[0]] * excess
    both = np.clip([confidence, content.probability(keys)], LEAST_CONFIDENCE, 1 - LEAST_CONFIDENCE)
    by_judge = look_up(*judged, keys)
    by_tree = (
        (np.subtract(*np.log(both / (1 - both))) - by_judge)
        * (look_up(*hints, keys) == 0)
        * ("tree" not in content.evidence.without)
    )
    by_votes = content.by_votes(keys)
    by_urls = content.by_urls(keys, by_measure.sum(axis=1) + by_votes)
    return [*kinds, "classification", "urls", "judge", "tree"], np.column_stack(
        [by_measure @ grouped, by_votes, by_urls, by_judge, by_tree]
    )
