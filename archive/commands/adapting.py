"""Whether `index` adapts to its batch, and telling the user."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recognition.record_templates import RecordTemplate

if TYPE_CHECKING:
    from recognition.model import Model
    from recognition.scans import Scan
    from recognition.vocabulary import Lists

FEWEST_PAGES = 60  # over which adaptation's fixed cost comes to under two seconds a page


def model_for_batch(
    name: str | None,
    lists: "Lists",
    scans: Sequence["Scan"],
    template: RecordTemplate,
    wanted: bool | None,
) -> "Model":
    from recognition.model import load_model, teachable_model

    if wanted is None and name is None and template.columns:
        wanted = len(scans) >= FEWEST_PAGES
        if not wanted:
            click.echo(f"Not adapting to under {FEWEST_PAGES} pages; --adapt would.", err=True)
    if not wanted:
        return load_model(name).with_lists(lists)
    return _adapted(
        teachable_model(Path(name) if name else None).with_lists(lists), scans, template
    )


def _adapted(base: "Model", scans: Sequence["Scan"], template: RecordTemplate) -> "Model":
    from archive.commands.progress import progress_bars
    from recognition.model import load_model
    from recognition.training.teaching.adapting import adapt

    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        with progress_bars() as progress:
            labels = adapt(base, scans, template, Path(folder), progress)
        if not labels:
            click.echo("Not adapted: too little was read surely to learn from.", err=True)
            return base
        seconds = time.monotonic() - started
        click.echo(f"Adapted to this hand from {labels} sure phrases in {seconds:.0f} s.", err=True)
        return replace(base, engine=load_model(folder).engine)
