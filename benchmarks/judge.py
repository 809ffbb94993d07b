"""What a judge adds to the alignment.

    python benchmarks/judge.py DATABASE GOLD_FOLDER [--requests N] [--judge URL --judge-model NAME]

The arguments are those of ablation.py. Without --judge, the judges are SIMULATIONS behind a loopback server, and say
nothing about any real model. They read the right answer from the gold; for a category that the gold lacks, it is drawn
from the aligner's own probabilities.
"""

import argparse
import json
import math
import random
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ablation import copy_database, figures, read_links, score_links

from taiyaku.conventions import CONFIDENT
from taiyaku.db.connection import connect
from taiyaku.directories.alignment.anchors import Anchor
from taiyaku.directories.alignment.content import Content
from taiyaku.directories.alignment.judge.prompt import NO_CANDIDATE, PATH_CHARS
from taiyaku.directories.alignment.links import Link
from taiyaku.directories.alignment.proposals import Grid
from taiyaku.pipeline.stages.aligner import Aligner
from taiyaku.pipeline.stages.plan import last_settings

NO_CAP = 10**6
WORDING_NOISE = 0.05  # another dictionary would give somewhat other similarities


class Case(NamedTuple):
    """What a simulated judge knows of a question."""

    right: str
    similarities: dict[str, float]  # by label
    is_sure: bool
    chance: random.Random

    def guess(self, but: str = "") -> str:
        return self.chance.choice([label for label in (*self.similarities, NO_CANDIDATE) if label != but])


def right_in(share: float, case: Case) -> str:
    return case.right if case.chance.random() < share else case.guess(but=case.right)


def most_alike(least: float, case: Case) -> str:
    seen = {label: value + case.chance.gauss(0, WORDING_NOISE) for label, value in case.similarities.items()}
    return max(seen, key=seen.get) if max(seen.values()) >= least else NO_CANDIDATE


def simulated_judges(usual_similarity: float) -> dict[str, Callable[[Case], str]]:
    return {
        "right 90% of the time": partial(right_in, 0.9),
        "right 70% of the time": partial(right_in, 0.7),
        "right 20% of the time": partial(right_in, 0.2),
        "always the first": lambda case: "A",
        "always none": lambda case: NO_CANDIDATE,
        "word overlap": partial(most_alike, -math.inf),
        "word overlap, or none if low": partial(most_alike, usual_similarity),
        "right on sure links, else at random": lambda case: case.right if case.is_sure else case.guess(),
        "right on sure links, else word overlap": lambda case: (
            case.right if case.is_sure else most_alike(-math.inf, case)
        ),
    }


class Simulation(HTTPServer):
    """Answers as the judge that the request names as its model."""

    def __init__(self, aligner: Aligner, reference: list[Anchor], unaided: dict[int, list[Link]]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.nodes = [outline.node_of_row for outline in aligner.outlines]
        self.rows = [
            {path[-PATH_CHARS:]: row for row, path in enumerate(tree.paths)} for tree in (aligner.ja, aligner.en)
        ]
        self.content = Content(aligner.evidence, Grid(*aligner.evidence.shapes), aligner.evidence.weights)
        self.sure = {ja for ja, links in unaided.items() if links[0].confidence >= CONFIDENT}
        self.right = defaultdict(set)
        for anchor in reference:
            self.right[self.nodes[0][anchor.ja]].add(self.nodes[1][anchor.en])
        for ja, links in unaided.items():
            rivals = {self.nodes[1][link.en]: link.confidence for link in links if link.relation != "narrower"}
            drawn = random.Random(ja).choices([*rivals, 0], [*rivals.values(), max(1 - sum(rivals.values()), 0)])
            self.right.setdefault(self.nodes[0][ja], set(drawn))
        doubts = [ja for ja in unaided if ja not in self.sure]
        self.judges = simulated_judges(median(self.similarities(doubts, [unaided[ja][0].en for ja in doubts])))

    def similarities(self, ja: list[int], en: list[int]) -> list[float]:
        return self.content.similarity(self.content.grid.keys(self.nodes[0][ja], self.nodes[1][en])).tolist()

    def answer(self, model: str, text: str) -> str:
        question = json.loads(text)
        ja = self.rows[0][question["category"]["path"]]
        shown = {each["label"]: self.rows[1][each["path"]] for each in question["candidates"]}
        right = (label for label, en in shown.items() if self.nodes[1][en] in self.right[self.nodes[0][ja]])
        similarities = dict(zip(shown, self.similarities([ja], list(shown.values())), strict=True))
        return self.judges[model](Case(next(right, NO_CANDIDATE), similarities, ja in self.sure, random.Random(text)))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(request["model"], request["messages"][-1]["content"])
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

    def log_message(self, *args: object) -> None:
        pass


def report(name: str, aligner: Aligner, reference: list[Anchor], **changes: object) -> dict[int, list[Link]]:
    aligner.settings = replace(aligner.settings, **changes)
    links = aligner.link([]).links
    cells = [f"{value:.3f}" for value in figures(score_links(reference, links))]
    if judge := aligner.summary.get("judge"):
        tests = "{found}/{offered}, {declined}/{withheld}".format(**judge)
        cells += [tests, aligner.summary["judge_weight"], judge["requests"]]
    print(f"| {name} |", *(f"{cell} |" for cell in cells), flush=True)
    return links


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--requests", type=int, default=NO_CAP, help="the cap for each judge")
    parser.add_argument("--judge", metavar="URL", help="a real server, in place of the simulations")
    parser.add_argument("--judge-model", metavar="NAME")
    args = parser.parse_args()

    print("| Judge | Top 1 | Confident precision | Confident recall | Log loss | Tests passed | Weight | Requests |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch, connect(copy_database(args.database, scratch)) as db:
        aligner = Aligner(db, last_settings(db, anchors=(), judge_model=None, judge_requests=args.requests))
        reference = read_links(aligner, args.gold / "categories.tsv")
        unaided = report("No judge", aligner, reference)
        if args.judge:
            report(args.judge_model, aligner, reference, judge=args.judge, judge_model=args.judge_model)
            return
        with Simulation(aligner, reference, unaided) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            for name in server.judges:
                url = f"http://127.0.0.1:{server.server_port}/v1"
                report(f"Simulated: {name}", aligner, reference, judge=url, judge_model=name)
            server.shutdown()


if __name__ == "__main__":
    main()
