"""`kinscribe transcribe`"""

from pathlib import Path

import click

from archive.commands import options
from archive.commands.output import replacing
from recognition.formats.transcripts import FORMATS
from recognition.record_templates import RecordTemplate


@click.command()
@options.scans_argument
@options.model_option
@click.option(
    "--format", "kind", type=click.Choice(list(FORMATS)), default="txt", show_default=True
)
@options.template_option(required=False, purpose="With one, lines follow the table's cells.")
@options.output_option("The folder to write into.", folder=True)
def transcribe(
    scans: tuple[Path, ...],
    model: str | None,
    kind: str,
    template: RecordTemplate | None,
    output: Path,
) -> None:
    """Read all the writing on SCANS, which are files or folders, into one file for each page."""
    from archive.commands.scan_run import ScanRun
    from recognition.model import load_model
    from recognition.pipeline import process_scans
    from recognition.scans import Scan

    def file_for(scan: Scan) -> Path:
        return output / f"{scan.name}.{FORMATS[kind].extension}"

    run = ScanRun(scans, file_for)
    for scan, page in run.good(process_scans(run.scans, load_model(model), template)):
        with replacing(file_for(scan)) as file:
            file.write(FORMATS[kind].write(page, scan.path.name))
    run.finish(f"Transcribed {run.done} page(s) into {output}")
