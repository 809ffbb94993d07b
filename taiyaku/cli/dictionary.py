"""The `dictionary` command."""

import click

from taiyaku.progress import log


@click.command()
@click.option("--update", is_flag=True, help="Download today's JMdict and JMnedict from the EDRDG, and use them.")
@click.option("--mirror", metavar="URL", help="With --update: a folder that has JMdict_e.gz and JMnedict.xml.gz.")
@click.option("--built-in", is_flag=True, help="Go back to the edition that comes with taiyaku.")
def dictionary(update: bool, mirror: str | None, built_in: bool) -> None:
    """Show or update the edition of JMdict that "new" is measured against.

    It serves every database that has no --dictionary of its own. After a change, `taiyaku run` brings a database up
    to date.

    \b
    Example:
        taiyaku dictionary --update
    """
    if update and built_in:
        raise click.UsageError("Give either --update or --built-in.")
    if mirror and not update:
        raise click.UsageError("--mirror needs --update.")
    from taiyaku.lexicon.dictionary.editions import describe, updated_files

    if update or built_in:
        from taiyaku.pipeline.dictionary_update import restore_built_in, update_dictionary

        update_dictionary(mirror) if update else restore_built_in()
    click.echo(describe(()))
    if not updated_files():
        log.info("This is the built-in edition; `taiyaku dictionary --update` downloads today's.")
