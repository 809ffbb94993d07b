"""The options that `run` and `crawl` share."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import click

from taiyaku.cli.lasting import given
from taiyaku.cli.options import GLOSSARY_ROLES, LINK_ROLES, SOURCE_ROLES, column_option, encoding_option
from taiyaku.pipeline.settings import CrawlOptions

_OPTIONS = [
    click.option("--only-ja", metavar="PATH", multiple=True, help="Take only this Japanese subtree. Repeatable."),
    click.option("--only-en", metavar="PATH", multiple=True, help="Take only this English subtree. Repeatable."),
    click.option("--adult", is_flag=True, help="Take the directory's Adult branch too."),
    click.option(
        "--lang",
        type=click.Choice(["ja", "en"]),
        help="The language of files and of tables with no lang column, and the side to take of a bilingual tree.",
    ),
    column_option(*SOURCE_ROLES, *GLOSSARY_ROLES, *LINK_ROLES, more_help="Repeat category or code for each level."),
    encoding_option,
    click.option("--replace", is_flag=True, help="Remove what other sources brought in the languages of these."),
    click.option("--forget", metavar="SOURCE", multiple=True, help="Remove an earlier source. Repeatable."),
    click.option("--add", is_flag=True, help="Keep even a source of which a new one looks like a later edition."),
    click.option("--fetch", is_flag=True, help="Fetch the listed sites and add their main text. Resumes."),
    click.option("--refetch", is_flag=True, help="As --fetch, but also those that were fetched before."),
    click.option(
        "--delay",
        type=click.FloatRange(0, 3600),
        metavar="SECONDS",
        default=CrawlOptions.delay,
        show_default=True,
        help="The least pause between requests to one host.",
    ),
    click.option("--allow-private", is_flag=True, help="Also fetch listed sites at private and loopback addresses."),
]


def crawl_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which receives them as `crawl_settings`."""

    @functools.wraps(command)
    def gathered(*args: Any, **values: Any) -> Any:
        own = {field.name: values.pop(field.name) for field in dataclasses.fields(CrawlOptions)}
        settings = CrawlOptions(**given(own, CrawlOptions))
        return command(*args, crawl_settings=settings, **values)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered
