"""The `taiyaku` command. Each command parses, calls and prints, and imports its work only when it runs."""

import atexit
import gc
import importlib
import logging
import sys
import warnings
from typing import Any

import click

from taiyaku import __version__
from taiyaku.errors import TaiyakuError
from taiyaku.progress import log

# Command name -> the module of this package that defines it, in the order of `--help`.
COMMANDS = {
    "run": "stages",
    "crawl": "stages",
    "translate": "stages",
    "align": "stages",
    "extract": "stages",
    "status": "stages",
    "dictionary": "dictionary",
    "lookup": "lookup",
    "concordance": "concordance",
    "classify": "classify",
    "explain": "explain",
    "export": "export",
    "review": "review",
    "evaluate": "evaluate",
    "frames": "frames",
    "cluster": "cluster",
    "cocluster": "cocluster",
    "score": "score",
    "sweep": "score",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f"taiyaku.cli.{COMMANDS[cmd_name]}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TaiyakuError as error:
            raise click.ClickException(str(error)) from error
        except RuntimeError as error:
            if not str(error).startswith("cannot cache function"):  # numba's
                raise
            raise click.ClickException("there is no folder for compiled code: set TAIYAKU_CACHE to one") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def cli() -> None:
    """Align a Japanese and an English directory, and mine the translations that no dictionary has."""


def main() -> None:
    from taiyaku import parallel

    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # The stages hold millions of small tuples and make few cycles; by default Python would scan them again and again.
    gc.set_threshold(200_000, 20, 100)
    # A library's warnings are for developers, who ask for them with PYTHONWARNINGS.
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        logging.getLogger().addHandler(logging.NullHandler())
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    atexit.register(gc.freeze)  # or Python would spend most of a second collecting what the system frees anyway
    parallel.lead(cli)
