"""Options that last: a database keeps each one until it is given anew, or `--clear` names it."""

from collections.abc import Callable, Iterable
from typing import Any

import click
from click.core import ParameterSource

from taiyaku.pipeline.settings import option_name

_CLEARED = "taiyaku.cleared"


def clear_option(names: Iterable[str]) -> Callable:
    """`names` are fields of the settings."""
    fields = {option_name(name): name for name in names}

    def note(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> None:
        context.meta[_CLEARED] = [fields[value] for value in values]

    return click.option(
        "--clear",
        type=click.Choice(list(fields)),
        metavar="OPTION",
        multiple=True,
        expose_value=False,
        callback=note,
        help=f"Put back to its default one of: {', '.join(fields)}. May be repeated.",
    )


def given(values: dict[str, Any], defaults: type) -> dict[str, Any]:
    """Those of a command's `values` that the user gave, and the `defaults` of those that the user cleared."""
    context = click.get_current_context()
    typed = {
        name: each for name, each in values.items() if context.get_parameter_source(name) != ParameterSource.DEFAULT
    }
    cleared = {name: getattr(defaults, name) for name in context.meta.get(_CLEARED, ()) if hasattr(defaults, name)}
    if both := typed.keys() & cleared.keys():
        raise click.UsageError(f"--{option_name(min(both))} is both given and cleared")
    return typed | cleared
