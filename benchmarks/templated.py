"""Census sheets, forms and tick columns through `kinscribe index`, with nothing taught."""

import csv
from itertools import groupby, zip_longest
from pathlib import Path

from benchmarks.accuracy import scored_index
from benchmarks.bench import KINSCRIBE, RECORD_SETS, Bench, Figures, paths, timed
from benchmarks.peers import rapidocr_command
from recognition.formats.index_csv import read_index
from recognition.scoring.rates import Rate
from recognition.template_files import load_template

TEMPLATES = Path(__file__).with_name("templates")


def records(bench: Bench) -> Figures:
    figures = {}
    for name, preset in RECORD_SETS.items():
        scans, output = bench.scans(name), bench.scratch(name) / "records.csv"
        ours = timed(*KINSCRIBE, "index", *paths(scans), "--template", preset, "-o", output)
        theirs = timed(*rapidocr_command(bench), output.parent, *paths(scans))
        times = {"seconds_a_page": ours / len(scans), "rapidocr_seconds": theirs / len(scans)}
        figures[name] = times | scored_index(bench, name, preset, output)
    return figures


def ticks(bench: Bench) -> Figures:
    """Every cell of every tick column counts. Those of a row missed or invented are wrong."""
    with (TEMPLATES / "valais-ticks.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    right, output = Rate(), bench.scratch("ticks") / "records.csv"
    for (name, page), truth in groupby(labels, lambda row: (row["template"], row["page"])):
        path, scan = TEMPLATES / f"{name}.toml", bench.data / "unlabelled/other" / f"{page}.webp"
        timed(*KINSCRIBE, "index", scan, "--template", path, "-o", output)
        template = load_template(path)
        columns = [(column.fields[0], column.tick) for column in template.columns if column.tick]
        for row, true in zip_longest(read_index(output, template)[page], truth):
            for field, tick in columns:
                same = row and true and (row.values[field] == tick) == (true[field] == tick)
                right += Rate(int(bool(same)), 1)
    return {"cells": right.total, "right": right.percent}
