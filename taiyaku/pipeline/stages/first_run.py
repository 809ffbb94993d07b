"""A first run compiles the dictionary and the numeric code, which take about as long as each other."""

import logging
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from taiyaku.parallel import meanwhile
from taiyaku.parallel.schedule import launched_ranks
from taiyaku.pipeline.settings import Settings

Run = Callable[[Path, list[str], Settings], object]
SAMPLE = Path(__file__).parents[2] / "sample"
# Enough of a dictionary to take a run through every stage.
_FEW_ENTRIES = "火山 [かざん] /(n) volcano/\n地震 [じしん] /(n) earthquake/\nチェス /(n) chess/\n"


def prepare(settings: Settings, run: Run) -> None:
    """While the built-in dictionary is compiled, a spare core has numba compile the code, by running the sample."""
    from taiyaku.pipeline.dictionaries import is_compiled, load_dictionary

    if not settings.dictionaries and launched_ranks() is None and not is_compiled(settings):
        from taiyaku.lexicon.sound.knowledge import load_loans

        # Nothing asks for the result, so where there is no spare core this is never run.
        with meanwhile(run_sample, run, [None], here=True):
            load_loans(load_dictionary(Settings()))


def run_sample(run: Run, _: None) -> None:
    """Only for a process of its own."""
    logging.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # for the progress bars
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TAIYAKU_CACHE"] = folder
        (dictionary := Path(folder, "edict")).write_text(_FEW_ENTRIES, encoding="utf-8")
        run(Path(folder, "sample.db"), [str(SAMPLE)], Settings(dictionaries=(dictionary,)))
