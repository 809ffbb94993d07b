"""Plots of a sweep: one for each setting that varies, with the others held where RB did best."""

from pathlib import Path
from typing import Any

from taiyaku.errors import TaiyakuError
from taiyaku.files.output import replacing
from taiyaku.pipeline.jobs.sweep import SETTINGS

try:
    import matplotlib
    from matplotlib.figure import Figure
except ImportError:
    raise TaiyakuError("plots need matplotlib: pip install '.[plots]' in taiyaku's folder") from None

FIGURES = {"sense_f1": "F1 over senses", "soft_f1": "Soft F1"}
AXES = {"keep": "share of pairs kept", "gamma": "γ", "labelled": "share of words labelled"}


def plot_sweep(rows: list[dict[str, Any]], folder: Path) -> list[Path]:
    best = max(rows, key=lambda row: (row["method"] == "rb", row["sense_f1"]))
    varied = [name for name in SETTINGS if len({row[name] for row in rows if row["method"] == best["method"]}) > 1]
    for name in varied:
        held = [other for other in SETTINGS if other != name]
        shown = [row for row in rows if all(row[other] in (None, best[other]) for other in held)]
        figure = Figure(figsize=(9, 3.6), layout="constrained")
        figure.suptitle(", ".join(f"{other} {best[other]}" for other in held if best[other] is not None))
        for axes, column in zip(figure.subplots(1, 2), FIGURES, strict=True):
            _draw(axes, shown, name, column)
        with replacing(folder / f"{name}.svg") as stream, matplotlib.rc_context({"svg.hashsalt": "taiyaku"}):
            figure.savefig(stream, format="svg", metadata={"Date": None})
    return [folder / f"{name}.svg" for name in varied]


def _draw(axes: Any, rows: list[dict[str, Any]], name: str, column: str) -> None:
    line = "none" if name == "similarity" else "-"
    for method, colour in (("rb", "C0"), ("em", "C1")):
        own = sorted((row for row in rows if row["method"] == method), key=lambda row: row[name])
        xs, ys, errors, chances = (
            [row[key] for row in own] for key in (name, column, f"{column}_error", f"chance_{column}")
        )
        if xs == [None]:
            axes.axhline(ys[0], color=colour, label=method.upper())
        elif xs:
            axes.errorbar(xs, ys, errors, color=colour, marker="o", linestyle=line, capsize=3, label=method.upper())
            axes.plot(
                xs, chances, color=colour, marker="x", linestyle=line, alpha=0.35, label=f"{method.upper()}, shuffled"
            )
    axes.set(xlabel=AXES.get(name, name), ylabel=FIGURES[column])
    axes.legend(frameon=False, fontsize="small")
