"""`kinscribe backup`."""

from pathlib import Path

import click

from archive.commands.installation import counting_files, data_option, explained, open_installation


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, resolve_path=True, path_type=Path))
@data_option
def backup(file: Path, data: Path) -> None:
    """Copy the database, every stored file and the secret key into FILE, while the server runs."""
    open_installation(data)

    from archive.keeping.backing_up import back_up

    with explained("No backup was made"), counting_files() as bar:
        lost = back_up(file, bar.update)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). Keep it on another disk.")
    for name in sorted(lost):
        click.echo(f"{name} is missing from the storage, and so from the backup", err=True)
    if lost:
        raise SystemExit(1)
