"""`kinscribe verify`."""

import sys
from pathlib import Path

import click

from archive.commands.installation import counting_files, data_option, explained, open_installation


@click.command()
@data_option
def verify(data: Path) -> None:
    """Check every original scan against the checksum that it had when it was uploaded."""
    open_installation(data)

    from archive.keeping import originals

    checked = faults = 0
    with explained("The check did not finish"), counting_files() as bar:
        bar.total = originals.originals().count()
        for upload, fault in originals.check_all():
            checked += 1
            bar.update()
            if fault:
                faults += 1
                place = f"{upload.batch.collection} / {upload.batch} / {upload}"
                bar.write(f"{place}: {upload.file.name} {fault}", sys.stderr)
    click.echo(f"{checked} original(s) checked, {faults} damaged or missing.")
    if faults:
        raise SystemExit(1)
