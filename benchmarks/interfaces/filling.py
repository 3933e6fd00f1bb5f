"""Fill an empty data folder with one collection of synthetic records."""

import os
from pathlib import Path

import click


@click.command(help=__doc__)
@click.argument("data", type=click.Path(file_okay=False, path_type=Path))
@click.option("--records", default=100_000, show_default=True)
def main(data: Path, records: int) -> None:
    os.environ.update(KINSCRIBE_DATA=str(data), DJANGO_SETTINGS_MODULE="archive.settings")
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks.interfaces import seed
    from benchmarks.interfaces.copying import Copier

    seed.add_pages(seed.make_collection().batches.get(), seed.PAGES)
    Copier().grow_to(records // (seed.PAGES * seed.ROWS))
    click.echo(f"Sign in as one of {', '.join(seed.TEAM)}, with the password “{seed.PASSWORD}”.")


if __name__ == "__main__":
    main()
