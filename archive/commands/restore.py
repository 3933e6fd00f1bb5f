"""`kinscribe restore`."""

import os
from pathlib import Path

import click

from archive.commands.installation import counting_files, data_option, explained, load_django, lock


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--go-back",
    is_flag=True,
    help="FILE is an automatic copy of the database: put it in place of the present one.",
)
@data_option
def restore(file: Path, go_back: bool, data: Path) -> None:
    """Fill an empty installation from the backup FILE. Stop the server first."""
    with lock(data), explained("The restore did not finish"):
        load_django(data)

        from archive.keeping import copies

        if go_back:
            click.echo(f"The database that was replaced is in {copies.go_back_to(file)}")
        elif copies.is_copy(file):
            raise click.ClickException(
                f"{file} is a copy of the database alone. To go back to it, and set aside all "
                "that was done since, add --go-back."
            )
        else:
            _restore(file, data)


def _restore(file: Path, data: Path) -> None:
    from archive.keeping import restoring

    with counting_files() as bar:
        key = restoring.restore(file, bar.update)
    click.echo(f"Restored {file}.")
    if (os.environ.get("KINSCRIBE_SECRET_KEY") or key) != key:
        click.echo(
            f"KINSCRIBE_SECRET_KEY is not this backup's key. Set it to the text of "
            f"{data / 'secret-key'}: otherwise everyone is signed out, and the audit draws anew.",
            err=True,
        )
