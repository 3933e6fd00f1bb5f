import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import zip_longest
from pathlib import Path

import click

from benchmarks.faults import trial
from benchmarks.faults.havoc import small_disk
from benchmarks.rig.installation import SET_UPS, installed

LEASE_SECONDS = "5"  # so that a dead worker's page is not waited for long


@click.command(context_settings={"show_default": True})
@click.option("--set-up", "set_ups", type=click.Choice(SET_UPS), multiple=True, default=SET_UPS)
@click.option("--pages", type=click.IntRange(1), default=200)
@click.option("--volunteers", type=click.IntRange(2), default=20)
@click.option("--kills", type=click.IntRange(1), default=50)
@click.option("--full-disk/--no-full-disk", default=True, help="Mounting a small one needs root.")
@click.option("--seed", default=1, help="For the order of the faults.")
def main(
    set_ups: Sequence[str], pages: int, volunteers: int, kills: int, full_disk: bool, seed: int
) -> None:
    """Index one register calmly, then among faults on each set-up. Exits 1 on any loss."""
    logs = Path(tempfile.mkdtemp(prefix="kinscribe-faults-logs-"))
    click.echo(f"The servers' logs go to {logs}")

    def tried(name: str, set_up: str, kills: int) -> trial.Outcome:
        began, filling = time.monotonic(), full_disk and kills > 0
        with tempfile.TemporaryDirectory(prefix="kinscribe-faults-") as scratch:
            Path(scratch).chmod(0o711)
            log, roomy = logs / f"{name}.log", nullcontext(Path(scratch))
            with (
                small_disk(Path(scratch, "disk")) if filling else roomy as disk,
                installed(set_up, disk, log, KINSCRIBE_JOB_LEASE=LEASE_SECONDS) as installation,
            ):
                outcome = trial.run(installation, pages, volunteers, kills, filling, seed)
        counts = ", ".join(f"{count} {what}" for what, count in sorted(outcome.counts.items()))
        click.echo(f"{name}: {time.monotonic() - began:.0f} s; {counts}")
        return outcome

    calm = tried("calm", "embedded", 0)
    losses = [f"calm: {loss}" for loss in calm.losses]
    if len({row["page"] for row in calm.export}) != pages:
        losses.append("calm: some pages gave no records")
    for set_up in set_ups:
        outcome = tried(set_up, set_up, kills)
        losses += [f"{set_up}: {loss}" for loss in outcome.losses]
        if outcome.export != calm.export:
            pairs = zip_longest(calm.export, outcome.export)
            first = next(pair for pair in pairs if pair[0] != pair[1])
            losses.append(f"{set_up}: the export differs from the calm one, first at {first}")
    click.echo("\n".join(losses) or "Nothing was lost, and each export equals the calm one.")
    sys.exit(bool(losses))


main()
