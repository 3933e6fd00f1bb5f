"""The simulations. Import this only once Django is set up on a data folder of its own."""

from dataclasses import asdict
from pathlib import Path

from archive.models import Membership, Mode
from archive.review.audit import audit
from benchmarks.bench import LYON_TEMPLATE, Bench, Figures, paths
from benchmarks.review.coverage import coverage
from benchmarks.review.project import Project
from benchmarks.review.register import write_register
from recognition.formats.index_csv import read_index
from recognition.template_files import load_template

PAGES, PAGES_A_BATCH = 300, 60
SHORT_LESSONS = 0.2  # of the usual effort, to fit several into the time


def lyon(bench: Bench) -> Figures:
    """learn/ is keyed first. The other modes take over the model that the blind one taught."""
    template = load_template(LYON_TEMPLATE)
    truth = {
        page: rows
        for split in ("learn", "test")
        for page, rows in read_index(bench.truth("lyon", f"{split}.csv"), template).items()
    }
    figures, blind = {}, None
    for mode in Mode:
        project = Project(mode, template, truth, shared=blind)
        blind = blind or project
        project.finish(paths(bench.scans("lyon", "learn")))
        figures[mode.value] = _finished(project, paths(bench.scans("lyon")))
    return figures


def register(bench: Bench) -> Figures:
    template, folder = load_template(LYON_TEMPLATE), bench.scratch("register")
    truth = write_register(template, bench.most_pages or PAGES, bench.output / "fonts", folder)
    project, scans = Project(Mode.BLIND, template, truth, SHORT_LESSONS), sorted(folder.iterdir())
    instalments = [scans[n : n + PAGES_A_BATCH] for n in range(0, len(scans), PAGES_A_BATCH)]
    return _finished(project, *instalments)


def interval(_bench: Bench) -> Figures:
    return coverage()


def _finished(project: Project, *instalments: list[Path]) -> Figures:
    before = project.keyings
    batches = [project.finish(scans) for scans in instalments]
    figures, found = project.truth.figures(batches), audit(project.collection).overall.finished
    lessons = project.collection.learnt_models
    return figures | {
        "keyings": 100 * (project.keyings - before) / figures["count"],
        "curve": sorted(project.curve.items()),
        "audit": found and asdict(found),
        "lessons": list(
            lessons.values("state", "held_back", "wrong_before", "wrong_after", "reason")
        ),
        "unreliable": [p.careless for p in project.team if _is_unreliable(p.member)],
    }


def _is_unreliable(member: Membership) -> bool:
    member.refresh_from_db()
    return member.unreliable
