"""`kinscribe worker`."""

from pathlib import Path

import click

from archive.celery import QUEUES
from archive.commands.installation import data_option, open_installation


def _queues(_context: click.Context, _option: click.Parameter, given: str) -> list[str]:
    names = [name.strip() for name in given.split(",")]
    if not set(names) <= set(QUEUES):
        raise click.BadParameter(f"choose among {', '.join(QUEUES)}, with commas between")
    return list(dict.fromkeys(names))


@click.command()
@data_option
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
    open_installation(data)

    from archive.serving import server

    server.work_on(queues, processes, click.echo)
