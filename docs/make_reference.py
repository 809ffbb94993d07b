"""Print the command reference. `make docs` saves it as docs/cli.md."""

import click

from taiyaku.cli import COMMANDS, cli


def section(context: click.Context) -> str:
    return f"## {context.command_path}\n\n```\n{context.get_help()}\n```"


root = click.Context(cli, info_name="taiyaku", terminal_width=100, **cli.context_settings)
commands = [click.Context(cli.get_command(root, name), root, name) for name in COMMANDS]
print("# Commands\n\nMade from `--help` by `make docs`.", *map(section, [root, *commands]), sep="\n\n")
