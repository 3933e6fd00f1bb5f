"""`kinscribe train`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from archive.commands import options
from recognition.record_templates import RecordTemplate

if TYPE_CHECKING:
    from recognition.confidence.calibration import Calibration
    from recognition.model import Model
    from recognition.scans import Scan
    from recognition.training.teaching.sources import IndexSource, TranscriptSource


@click.command()
@options.scans_argument
@options.template_option(required=False, purpose="Needed with --index.")
@click.option(
    "--index", type=options.EXISTING_FILE, help="A CSV or XLSX index, laid out as `index` writes."
)
@click.option(
    "--truth",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of transcripts named after the pages: PAGE, ALTO, word JSON or plain text.",
)
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder made by `kinscribe train` to go on from.  [default: the shipped model]",
)
@click.option(
    "--effort",
    type=click.FloatRange(0.01, 100),
    default=1.0,
    show_default=True,
    help="How long to train, against the usual half a minute or so a page.",
)
@options.output_option("The folder to write the model into.", folder=True)
def train(
    scans: tuple[Path, ...],
    template: RecordTemplate | None,
    index: Path | None,
    truth: Path | None,
    model: Path | None,
    effort: float,
    output: Path,
) -> None:
    """Teach a model the hand of SCANS, from their --index or from their transcripts in --truth."""
    if (index is None) == (truth is None):
        raise click.UsageError("give either --index with --template, or --truth")
    if index and not template:
        raise click.UsageError("--index needs --template")
    from archive.commands.scan_run import ScanRun
    from recognition.model import new_model_folder, teachable_model
    from recognition.training.teaching.sources import IndexSource, TranscriptSource, gather

    run = ScanRun(scans)
    base = teachable_model(model)
    source: IndexSource | TranscriptSource
    if index and template:
        source = IndexSource(index, template, base, run.scans)
        _warn_of_unchecked(source.unchecked, index)
    else:
        assert truth
        source = TranscriptSource(truth)
    run.scans = _with_truth(run.scans, source.knows, index or truth)
    with new_model_folder(output) as folder:
        for scan, (used, written) in list(run.good(gather(run.scans, base, template, source))):
            click.echo(f"{scan.name}: {used} of {written} lines matched", err=True)
        if isinstance(source, IndexSource):
            lines = _teach_index(base, source, folder, effort)
        else:
            lines = _teach_transcripts(base, source, folder, effort)
    run.finish(f"Learnt from {lines} lines into {output}")


def _warn_of_unchecked(cells: int, index: Path) -> None:
    if cells:
        click.echo(
            f"{cells} cell(s) of {index} are in `needs_review`, and will be learnt as they stand,"
            " but are no evidence for accepting fields: correct them and clear that column, or"
            " name them in `unsure`.",
            err=True,
        )


def _with_truth(
    scans: list["Scan"], knows: Callable[["Scan"], bool], truth: object
) -> list["Scan"]:
    unknown = [scan.name for scan in scans if not knows(scan)]
    if len(unknown) == len(scans):
        raise click.ClickException(f"{truth} has nothing for these pages, such as `{unknown[0]}`")
    if unknown:
        click.echo(f"Left out, having no truth: {', '.join(unknown)}", err=True)
    return list(filter(knows, scans))


def _teach_index(base: "Model", source: "IndexSource", folder: Path, effort: float) -> int:
    from archive.commands.progress import progress_bars
    from recognition.model import load_model
    from recognition.training.teaching.keyed import teach_studied

    pages, words = source.studied, base.vocabulary.taught_words()
    if pages and all(each.page.learnt for each in pages):
        raise click.ClickException(
            f"{base.folder} has learnt from all of these pages: add others, or leave out --model"
        )
    with progress_bars() as progress:
        outcome = teach_studied(base, pages, words, base.calibration, folder, progress, effort)
    _report(
        f"Wrong of {outcome.fields} held-back fields:"
        f" {outcome.wrong_before} before, {outcome.wrong_after} after",
        outcome.new_reader,
    )
    _report_evidence(load_model(folder).calibration, source.template)
    return outcome.lines


def _teach_transcripts(
    base: "Model", source: "TranscriptSource", folder: Path, effort: float
) -> int:
    from archive.commands.progress import progress_bars
    from recognition.training.teaching.lessons import teach

    with progress_bars() as progress:
        outcome = teach(base, source.lesson, folder, progress, effort)
    _report(
        f"Character error on {outcome.held_back} held-back lines:"
        f" {outcome.error_before:.1f}% before, {outcome.error_after:.1f}% after",
        outcome.improved,
    )
    return outcome.lines


def _report(gain: str, improved: bool) -> None:
    click.echo(gain)
    if not improved:
        click.echo(
            "Training did not help the reader, so the model keeps it and learns only the words."
        )


def _report_evidence(calibration: "Calibration", template: RecordTemplate) -> None:
    known = {f.id: calibration.knows(f.id, f.type) for f in template.enabled_fields}
    if enough := [name for name in known if known[name]]:
        click.echo(f"Enough evidence to accept sure readings of: {', '.join(enough)}")
    if lacking := [name for name in known if not known[name]]:
        click.echo(f"Too little evidence, so always in `needs_review`: {', '.join(lacking)}")
