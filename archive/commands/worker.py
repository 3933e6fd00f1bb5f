"""`kinscribe worker`."""

import os
from pathlib import Path

import click

from archive import DEFAULT_DATA
from archive.celery import QUEUES


def _queues(_context: click.Context, _option: click.Parameter, given: str) -> list[str]:
    names = [name.strip() for name in given.split(",")]
    if not set(names) <= set(QUEUES):
        raise click.BadParameter(f"choose among {', '.join(QUEUES)}, with commas between")
    return list(dict.fromkeys(names))


@click.command()
@click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=DEFAULT_DATA,
    envvar="KINSCRIBE_DATA",
)
@click.option(
    "--queues",
    default=",".join(QUEUES),
    show_default=True,
    callback=_queues,
    envvar="KINSCRIBE_QUEUES",
    help="The kinds of work to take.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="How many workers to run: one a core, or one a GPU.",
)
def worker(data: Path, queues: list[str], processes: int) -> None:
    """Do background work for a `kinscribe serve` that has the same settings."""
    os.environ["KINSCRIBE_DATA"] = str(data)
    import django

    django.setup()

    from archive.serving import server

    server.work_on(queues, processes, click.echo)
