"""Time one document export of a data folder's first collection, and give its peak memory."""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import click


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("format")
@click.option("--batches", type=int, help="Only the first so many.")
def main(data: Path, format: str, batches: int | None) -> None:
    os.environ.update(KINSCRIBE_DATA=str(data), DJANGO_SETTINGS_MODULE="archive.settings")
    import django

    django.setup()
    from archive.exports.export import Export, unreported
    from archive.exports.formats import FORMATS
    from archive.exports.selection import Selection
    from archive.models import Collection

    collection = Collection.objects.earliest("pk")
    chosen = tuple(collection.batches.order_by("pk").values_list("pk", flat=True)[:batches])
    export, start = Export(Selection(collection, chosen)), time.process_time()
    with tempfile.TemporaryFile() as file:
        FORMATS[format].write(export, file, unreported)
        size = file.tell()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    click.echo(
        f"{format}: {export.summary.pages:,} pages, {export.summary.records:,} records,"
        f" {size / 2**20:,.0f} MB written, {time.process_time() - start:.1f} s of CPU,"
        f" {megabytes:.0f} MB at the peak"
    )


if __name__ == "__main__":
    main()
