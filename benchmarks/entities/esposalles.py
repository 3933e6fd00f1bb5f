"""Esposalles from true text: the shipped tagger, taught as a collection's would be."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import click

from benchmarks.bench import Bench
from benchmarks.checks import Check
from recognition.model import load_model
from recognition.scoring.tags import tag_scores
from recognition.tagging.encoder import cached_features
from recognition.tagging.tagger import TAGGER, Tagger, load_tagger
from recognition.tagging.tags import Example, Tag
from recognition.training.tagging.teaching import teach_tagger

ENCODER = "google-bert/bert-base-multilingual-cased"
MUST, TARGETS = 95, {"category": 98.8, "person": 99.3}
RECORDS_A_PAGE = 8
CATEGORIES = {"other": "", "location": "place"} | {
    same: same for same in ("name", "surname", "occupation", "state")
}
PERSONS = {
    "none": "",
    "husband": "groom",
    "wife": "bride",
    "husbands_father": "groom_father",
    "husbands_mother": "groom_mother",
    "wifes_father": "bride_father",
    "wifes_mother": "bride_mother",
    "other_person": "other",
}
SPLIT = (
    "Esposalles: 872 + 96 of the paper's 968 training records; its 253 test records are not used."
)


def measure(bench: Bench) -> list[Check]:
    learn, test = (_encoded(bench, split) for split in ("learn", "test"))
    folder = bench.model("esposalles")
    if not (bench.reuse_models and (folder / f"{TAGGER}.safetensors").exists()):
        click.echo(teach_tagger(load_model().tagger, learn, folder, encoder=ENCODER))
    tagger = load_tagger(folder)
    click.echo(f"{SPLIT} Teaching chose {tagger.shape.encoder or 'the compact encoder'}.")
    return [
        Check(f"Esposalles text: macro-F1, {side}", score, MUST, TARGETS[side], at_least=True)
        for side, score in scores(tagger, test).items()
    ]


def scores(tagger: Tagger, records: Sequence[Example]) -> dict[str, float]:
    found = [[_in_the_set(tag) for tag in tagger.tag_example(record)] for record in records]
    return tag_scores([record.tags for record in records], found)


def read_records(path: Path) -> list[Example]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    records = [list(own) for _, own in groupby(rows, lambda row: row["record"])]
    return [
        Example(
            [row["word"] for row in own],
            [Tag(CATEGORIES[row["category"]], PERSONS[row["person"]]) for row in own],
        )
        for own in records
    ]


def _encoded(bench: Bench, split: str) -> list[Example]:
    records = read_records(bench.data / "esposalles" / f"{split}.tsv")
    records = records[: bench.most_pages and RECORDS_A_PAGE * bench.most_pages]
    features = cached_features(ENCODER, [r.words for r in records], bench.output / "features")
    return [replace(record, vectors=own) for record, own in zip(records, features, strict=True)]


def _in_the_set(tag: Tag) -> Tag:
    """The set leaves dates and the like untagged, so ours count as no tag."""
    return tag if tag.category in CATEGORIES.values() and tag.person in PERSONS.values() else Tag()
