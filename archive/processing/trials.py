"""Looking at a page for the designer."""

from typing import Any

import msgspec

from archive.models import Trial
from archive.processing.fitting import fits
from archive.processing.stages import fixed_turns, grey_scan, model_for
from recognition import pipeline, results
from recognition.layout.placing import placed_on
from recognition.model import load_model
from recognition.record_templates import RecordTemplate


def try_page(trial: Trial) -> None:
    trial.result = msgspec.to_builtins(_preview(trial) if trial.draft else _survey(trial))


def _survey(trial: Trial) -> Any:
    scan, turns = grey_scan(trial.page), fixed_turns(trial.page)
    page, proposal = pipeline.survey_page(scan, load_model(), turns)
    trial.layout, trial.reading = results.pack(page.layout), results.pack(page.reading)
    return proposal


def _preview(trial: Trial) -> Any:
    draft = msgspec.json.decode(trial.draft, type=RecordTemplate)
    page = pipeline.process_page(
        grey_scan(trial.page),
        model_for(trial.page.collection),
        trial.page.batch.in_its_years(draft),
        fixed_turns(trial.page),
    )
    return {
        "records": page.records,
        "fits": fits(page.records),
        "placed": placed_on(page.layout, draft),
    }
