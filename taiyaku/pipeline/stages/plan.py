"""Which stages are current. Light, so that `status` and a `run` with nothing to do answer at once."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from taiyaku import __version__
from taiyaku.db import decisions, runs
from taiyaku.db.decisions import Decision
from taiyaku.errors import TaiyakuError
from taiyaku.files.encodings import decoding
from taiyaku.lexicon.dictionary.editions import updated_files
from taiyaku.pipeline.settings import SENSES_IN_CONTEXT, Settings, option_name
from taiyaku.pipeline.stages import crawl_plan

STAGES = ("crawl", "translate", "align", "extract")
# What each stage depends on, besides the stages before it. These are stored, and so the judge's URL is not among
# them: a database, whoever made it, never makes a run send anything.
SETTINGS_OF = {
    "translate": ("dictionaries", "glossaries", "senses", "seed", "encoding", "columns"),
    "align": ("anchors", "encoder", "without", "prune", "seed", "judge_model", "encoding", "columns"),
    "extract": ("encoder", "without", "prune", "seed", "rounds"),
}
STORED_SETTINGS = tuple(dict.fromkeys(name for names in SETTINGS_OF.values() for name in names))
_DECISIONS_OF = {"translate": ("term",), "align": ("category", "document"), "extract": ("term", "sentence")}
# Up to this share of the Japanese words may be decided before the texts are translated again. Extract applies them.
FEW = 0.01
LEAST_WORDS_TO_AMEND = 2000  # a smaller collection is redone in seconds
FILE_SETTINGS = ("dictionaries", "glossaries", "anchors")


class Step(NamedTuple):
    stage: str
    round: int
    fingerprint: str
    basis: str
    decided: int  # how many decisions it is made with


class Sitting(NamedTuple):
    """All the requests that one run sends to the judge, over its rounds. Sittings are numbered."""

    number: int
    requests: int  # sent so far


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_describe_file).encode()).hexdigest()[:16]


def _describe_file(path: Path) -> tuple[str, int, int] | None:
    return (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


def collection_fingerprint(db: sqlite3.Connection) -> str:
    # The live state shows a crawl that was cut off; the record tells apart a return to an earlier state.
    crawled = runs.read(db).get("crawl")
    return digest(crawled and crawled.fingerprint, runs.collection_state(db))


def make_step(
    db: sqlite3.Connection,
    stage: str,
    settings: Settings,
    basis: str,
    number: int = 1,
    fed: str = "",
    decided: list[list[Decision]] | None = None,
) -> Step:
    """`fed` is the fingerprint of the earlier round's pairs. `decided` stands for the present decisions, by kind."""
    own = {name: getattr(settings, name) for name in SETTINGS_OF[stage] if name not in ("rounds", "judge_model")}
    if stage == "translate":
        own["dictionaries"] = settings.dictionaries or updated_files()
    if stage == "align" and settings.judge_model:
        own["judge"] = settings.judge_model, judge_sitting(db, settings).number
    decided = decided or [decisions.read(db, kind) for kind in _DECISIONS_OF[stage]]
    return Step(stage, number, digest(__version__, stage, own, decided, basis, fed), basis, sum(map(len, decided)))


def may_amend(db: sqlite3.Connection, settings: Settings) -> bool:
    """Whether a run may apply a few decisions to the stored results, in place of making them anew."""
    done = runs.read(db)
    return (
        {"translate", "extract"} <= set(done)
        and done["translate"].summary.get("Japanese words", 0) >= LEAST_WORDS_TO_AMEND
        and settings.rounds == 1
        and settings.senses in SENSES_IN_CONTEXT
    )


def _translate_step(db: sqlite3.Connection, settings: Settings, collection: str, number: int, fed: str) -> Step:
    """The stored one, if all that has happened since is a few more decisions on terms."""
    step = make_step(db, "translate", settings, collection, number, fed)
    if may_amend(db, settings):
        last = runs.read(db)["translate"]
        before = [decisions.earliest(db, "term", last.settings.get("decisions", 0))]
        stored = make_step(db, "translate", settings, collection, decided=before)
        is_few = step.decided - stored.decided <= FEW * last.summary["Japanese words"]
        if is_few and stored.fingerprint == last.fingerprint:
            return stored
    return step


def judge_sitting(db: sqlite3.Connection, settings: Settings) -> Sitting:
    """Naming a server while questions are unanswered begins a new sitting, which makes the stored links stale."""
    done = runs.read(db)
    if "align" not in done or not (last := done["align"].summary.get("judge")):
        return Sitting(0, 0)
    if done["translate"].settings["round"] > done["align"].settings["round"]:
        return Sitting(last["sitting"], last["requests"])
    return Sitting(last["sitting"] + bool(settings.judge and last["unanswered"]), 0)


def plan_rounds(db: sqlite3.Connection, settings: Settings) -> list[list[Step]]:
    rounds: list[list[Step]] = []
    collection = collection_fingerprint(db)
    for number in range(1, settings.rounds + 1):
        steps = [_translate_step(db, settings, collection, number, rounds[-1][-1].fingerprint if rounds else "")]
        for stage in STAGES[2:]:
            steps.append(make_step(db, stage, settings, steps[-1].fingerprint, number))
        rounds.append(steps)
    return rounds


def steps_left(db: sqlite3.Connection, settings: Settings) -> list[Step]:
    """What a run has to do, going on from the latest step whose result is stored."""
    stored = {run.fingerprint for run in runs.read(db).values()}
    left: list[Step] = []
    for steps in reversed(plan_rounds(db, settings)):
        done = next((place for place, step in enumerate(steps) if step.fingerprint not in stored), len(steps))
        left = steps[done:] + left
        if done:
            break
    return left


def require_earlier(db: sqlite3.Connection, stage: str, asker: str = "") -> None:
    if missing := first_missing(db, stage):
        command = "crawl SOURCE" if missing == "crawl" else missing
        raise TaiyakuError(f"{asker or stage} needs a current result of {missing}: run `taiyaku {command}` first")


def first_missing(db: sqlite3.Connection, stage: str) -> str | None:
    """The earliest stage before this one that has no result for the present collection."""
    if not runs.collection_state(db):
        return "crawl"
    done, basis = runs.read(db), collection_fingerprint(db)
    for earlier in STAGES[1 : STAGES.index(stage)]:
        if earlier not in done or done[earlier].basis != basis:
            return earlier
        basis = done[earlier].fingerprint
    return None


def stored_form(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    values = asdict(settings) | {
        name: [str(path.resolve()) for path in getattr(settings, name)] for name in FILE_SETTINGS
    }
    return {name: values[name] for name in names}


def _restored(values: Mapping[str, Any], settings: Settings) -> Settings:
    known = {name: values[name] for name in STORED_SETTINGS if name in values}
    for name, value in known.items():
        if isinstance(value, list):
            known[name] = tuple(map(Path, value) if name in FILE_SETTINGS else value)
    return replace(settings, **known)


def last_settings(db: sqlite3.Connection, **changes: Any) -> Settings:
    """The settings of the stored results, with `changes`."""
    settings = Settings()
    for run in sorted(runs.read(db).values(), key=lambda run: (run.finished_at, STAGES.index(run.stage))):
        settings = _restored(run.settings, settings)
    return replace(settings, **changes)


def asked_settings(db: sqlite3.Connection, **changes: Any) -> Settings:
    """The settings that were last asked for, with `changes`. After a run that was cut off, the results lag behind."""
    return _restored(runs.asked(db), last_settings(db)).changed(**changes)


def check_settings(settings: Settings) -> None:
    if settings.judge and not settings.judge_model:
        raise TaiyakuError("--judge needs --judge-model NAME")
    with decoding(settings.encoding):  # refuses one that is unknown
        pass
    for name in FILE_SETTINGS:
        for path in getattr(settings, name):
            if not path.exists():
                option = option_name(name)
                raise TaiyakuError(f"{path} is missing: name it anew with --{option}, or give --clear {option}")


def is_stale(db: sqlite3.Connection, stage: str) -> bool:
    """Against the stored collection, whatever has become of its sources."""
    return stage in runs.read(db) and any(step.stage == stage for step in steps_left(db, asked_settings(db)))


def crawl_is_recorded(db: sqlite3.Connection) -> bool:
    last = runs.read(db).get("crawl")
    return bool(last and last.basis == digest(runs.collection_state(db)))


def stage_states(db: sqlite3.Connection) -> list[tuple[str, str, runs.Run | None]]:
    """Each stage, whether it is current, stale or not run, and its record."""
    done = runs.read(db)
    stale = {step.stage for step in steps_left(db, asked_settings(db))}
    if runs.asked(db).get("crawl") or not crawl_is_recorded(db) or "changed" in crawl_plan.source_states(db).values():
        stale = set(STAGES)
    return [
        (stage, "not run" if stage not in done else "stale" if stage in stale else "current", done.get(stage))
        for stage in STAGES
    ]
