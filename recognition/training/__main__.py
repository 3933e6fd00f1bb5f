"""`python -m recognition.training`: the recipe behind the shipped weights."""

import json
from pathlib import Path

import click
import msgspec

from recognition.confidence.calibration import PRIOR
from recognition.model import SHIPPED, load_model
from recognition.template_files import load_template
from recognition.training import downloads, prior, recipe
from recognition.training.corpus import Corpus
from recognition.training.sources import listed_sources
from recognition.training.synthetic.register import write_sample_register
from recognition.training.tagging import recipe as tagging
from recognition.training.trials import TRIALS, run_trial

FOLDER = click.Path(file_okay=False, path_type=Path)
SAMPLE_PRESET = "fr-tables-decennales"


@click.group()
@click.option("--work", type=FOLDER, default="build/recipe", show_default=True)
@click.pass_context
def main(context: click.Context, work: Path) -> None:
    """Train the shipped models. Every step reads and writes the --work folder."""
    work.mkdir(parents=True, exist_ok=True)
    context.obj = work


@main.command()
@click.option("--clones", help="Where git clones are kept, such as 'clones/{owner}/{name}'.")
@click.pass_obj
def download(work: Path, clones: str | None) -> None:
    """Download the public sets and the fonts."""
    clones = clones or str(work / "clones" / "{name}")
    for source in listed_sources():
        downloads.download_set(source, clones, work / "sets")
    downloads.download_birth_names(clones, work / "births")
    downloads.download_sheets(clones, work / "sheets")
    downloads.download_fonts(work / "fonts")


@main.command()
@click.option("--dictionaries", type=FOLDER, default="/usr/share/dict", show_default=True)
@click.pass_obj
def pack(work: Path, dictionaries: Path) -> None:
    """Cut the sets into lines, draw the synthetic ones, and pack both in shards."""
    recipe.pack(work, dictionaries)


@main.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.pass_obj
def census(work: Path, folders: tuple[Path, ...]) -> None:
    """Cut the census sheets in FOLDERS into cells. The model labels those that have no labels."""
    for name, count in recipe.pack_census(work, [work / "sheets", *folders]).items():
        click.echo(f"{name}: {count} cells")


@main.command()
@click.argument("network", type=click.Choice(["reader", "page"]))
@click.option("--minutes", type=float, default=60, show_default=True)
@click.option("--scratch", is_flag=True, help="Start from nothing, not from the shipped weights.")
@click.pass_obj
def train(work: Path, network: str, minutes: float, scratch: bool) -> None:
    """Train one network. The same command resumes a run that was stopped."""
    click.echo(json.dumps(recipe.train(work, network, minutes, scratch)))


@main.command()
@click.pass_obj
def channel(work: Path) -> None:
    """Count the reader's mistakes on the packed lines, for the tagger's generated acts."""
    tagging.count_channel(work / "packed")


@main.command()
@click.option("--steps", type=click.IntRange(1), default=tagging.STEPS, show_default=True)
@click.option("--scratch", is_flag=True, help="Start from nothing, not from the shipped weights.")
@click.pass_obj
def tagger(work: Path, steps: int, scratch: bool) -> None:
    """Train the tagger on generated acts. The same command resumes a run that was stopped."""
    base = None if scratch else load_model().tagger
    click.echo(json.dumps(tagging.train(work / "tagger", steps, base)))


@main.command()
@click.option("--minutes", type=float, default=3, show_default=True)
@click.pass_obj
def trials(work: Path, minutes: float) -> None:
    """Compare sizes of reader, the rectifier, and pre-training against pooling."""
    for name in TRIALS:
        result = run_trial(name, work / "packed", work / "trials", minutes)
        click.echo(f"{name}: CER {result['cer']:.1f} on unseen writers")


@main.command()
@click.option("--to", "folder", type=FOLDER, default=SHIPPED, help="Default: the package.")
@click.option("--halfway", is_flag=True, help="Average the reader with the one that it began from.")
@click.pass_obj
def ship(work: Path, folder: Path, halfway: bool) -> None:
    """Export the trained networks and count the vocabulary."""
    recipe.ship(work, folder, halfway)


@main.command()
@click.argument("folders", nargs=-1, type=FOLDER)
@click.pass_obj
def calibrate(work: Path, folders: tuple[Path, ...]) -> None:
    """Fit the calibration's prior to the held-out census sheets in FOLDERS. Run it after `ship`."""
    evidence = prior.held_out_evidence([work / "sheets", *folders], load_model())
    if not evidence:
        raise click.ClickException("none of the held-out sheets is in these folders")
    PRIOR.write_bytes(msgspec.json.encode(prior.fitted_prior(evidence)) + b"\n")
    click.echo(f"Fitted to {len(evidence)} cells of {len({e.page for e in evidence})} sheets.")


@main.command()
@click.pass_obj
def samples(work: Path) -> None:
    """Draw the package's sample register and its lines for replay again."""
    corpus, template = Corpus.load(work / "packed" / "corpus.json"), load_template(SAMPLE_PRESET)
    write_sample_register(corpus, template, work / "fonts", SHIPPED.with_name("samples"))
    recipe.write_replay(work, SHIPPED)


if __name__ == "__main__":
    main()
