"""The `kinscribe` command. Each subcommand is the function of that name in its own module."""

import importlib
from typing import Any

import click

from recognition.errors import InputError

SUMMARIES = {
    "serve": "Run the web application and its worker.",
    "index": "Read scans of a register into a CSV index.",
    "transcribe": "Read scans into text, word JSON, PAGE or ALTO.",
    "train": "Teach a model the hand of a register.",
    "score": "Measure an index against one known to be right.",
    "backup": "Copy everything into one file, while the server runs.",
    "restore": "Fill an empty installation from a backup.",
    "verify": "Check every original scan against its checksum.",
    "account": "Make someone an operator, or let them set a new password.",
    "worker": "Run one worker of an installation on many machines.",
}


class LazyGroup(click.Group):
    """Imports only the subcommand that runs: Django and torch take seconds to load."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name
        )
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kinscribe")
def main() -> None:
    """Kinscribe turns scans of handwritten genealogical records into a checked index."""
