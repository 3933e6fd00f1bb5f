"""`kinscribe train`"""

from pathlib import Path

import click

from archive.commands import options
from recognition.record_templates import RecordTemplate


@click.command()
@options.scans_argument
@options.template_option(required=False, purpose="Needed with --index.")
@click.option(
    "--index", type=options.EXISTING_FILE, help="A CSV index of the scans, as `index` writes."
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
    help="How long to train, against the usual 35 seconds a page at most.",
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
    from archive.commands.progress import progress_bars
    from archive.commands.scan_run import ScanRun
    from recognition.model import new_model_folder, teachable_model
    from recognition.training.teaching.examples import Lesson
    from recognition.training.teaching.sources import IndexSource, TranscriptSource, gather

    run = ScanRun(scans)
    base = teachable_model(model)
    source = (
        IndexSource(index, template) if index and template else TranscriptSource(truth or Path())
    )
    if isinstance(source, IndexSource) and source.unchecked:
        click.echo(
            f"{source.unchecked} cell(s) of {index} are in `needs_review`, and will be learnt as"
            " they stand: correct them first, or name them in `unsure`.",
            err=True,
        )
    if unknown := [scan for scan in run.scans if not source.knows(scan)]:
        run.scans = [scan for scan in run.scans if source.knows(scan)]
        if not run.scans:
            raise click.ClickException(
                f"{index or truth} has nothing for these pages, such as `{unknown[0].name}`"
            )
        click.echo(
            f"Left out, having no truth: {', '.join(scan.name for scan in unknown)}", err=True
        )
    with new_model_folder(output) as folder:
        from recognition.training.teaching.lessons import teach

        lesson = Lesson()
        matched = list(run.good(gather(run.scans, base, template, source, lesson)))
        for scan, (used, written) in matched:
            click.echo(f"{scan.name}: {used} of {written} lines matched", err=True)
        with progress_bars() as progress:
            outcome = teach(base, lesson, folder, progress, effort)
    click.echo(
        f"Character error on {outcome.held_back} held-back lines:"
        f" {outcome.error_before:.1f}% before, {outcome.error_after:.1f}% after"
    )
    if not outcome.improved:
        click.echo(
            "Training did not help, so the model keeps its reader and learns only the words."
        )
    run.finish(f"Learnt from {outcome.lines} lines into {output}")
