import hashlib

import pytest
from django.urls import reverse

from archive.exports import numbering, snapshot
from archive.exports.changes import mark_of
from archive.exports.closing import checks
from archive.exports.errands import EXPORTS
from archive.jobs import errands
from archive.models import Batch, Job, Page, Record, Release, TemplateVersion
from archive.review import rows
from archive.review.answers import edit_field

from .building import ROWS, at_once, exported, field_at, parse_csv, read_page, unread_page
from .exporting import sheets_of


@pytest.fixture
def client(archivist, signed_in):
    return signed_in(archivist)


def close(client, batch):
    for _click in range(2):
        client.post(reverse("releases", args=[batch.pk]))
    errands.run_waiting(EXPORTS)
    assert batch.errands.latest("pk").reason == ""
    return batch.releases.last()


def files_of(client, release):
    return {
        each.name.removeprefix("table-1903-to-1912-"): client.get(
            reverse("release-file", args=[each.pk])
        ).getvalue()
        for each in release.files.all()
    }


def test_a_release_never_changes_and_corrections_go_into_the_next(page, archivist, client):
    batch, screen = page.batch, reverse("releases", args=[page.batch_id])
    first = close(client, batch)
    before = files_of(client, first)
    assert "Nothing has changed since release 1" in client.get(screen).text

    edit_field(field_at(page, 1, "surname"), "Aubel", archivist, None)
    assert "has changed since release 1" in client.get(screen).text
    after = files_of(client, close(client, batch))

    assert files_of(client, first) == before
    assert parse_csv(before["release-1.csv"].decode())[1]["surname"] == "Abel"
    assert parse_csv(after["release-2.csv"].decode())[1]["surname"] == "Aubel"
    assert Release.objects.count() == 2


def test_a_release_holds_its_formats_checksums_and_what_was_amiss(page, client):
    unread_page(page.batch, "p3")
    files = files_of(client, close(client, page.batch))

    assert {name.rpartition(".")[2] for name in files} == {"csv", "xlsx", "jsonl", "ged", "txt"}
    listed = [line.split()[0] for line in files.pop("SHA256SUMS.txt").decode().splitlines()]
    assert listed == [hashlib.sha256(content).hexdigest() for content in files.values()]
    summary = files["release-1-summary.txt"].decode()
    for said in ["2 E 14", "9 not checked", "Pages not read: p3.", "2 is missing"]:
        assert said in summary


def test_someone_keying_meanwhile_is_not_held_up_and_is_in_no_file(
    transactional_db, page, archivist, client, monkeypatch
):
    def keyed_after_the_summary(selection):
        at_once(lambda text: edit_field(field, text, archivist, None), ["Aubel"])
        return reading(selection)

    field, reading = field_at(page, 1, "surname"), snapshot.read_pages
    monkeypatch.setattr(snapshot, "read_pages", keyed_after_the_summary)

    release = close(client, page.batch)

    files = files_of(client, release)
    assert exported(page.batch)[0]["surname"] == "Aubel"
    assert "Aubel" not in str([files, sheets_of(files["release-1.xlsx"])])
    assert "of which 0 checked" in release.notes[0]
    assert release.mark != mark_of(page.batch)


CHANGES = {
    "citation": lambda page: Batch.objects.update(call_number="2 E 15"),
    "folio": lambda page: Page.objects.update(folio="3v"),
    "page": lambda page: unread_page(page.batch, "p2"),
    "withdrawal": lambda page: Record.objects.update(withdrawn=True),
    "row": lambda page: rows.drop(page.records.filter(pk=page.records.last().pk), None),
}


def test_changes_other_than_answers_are_noticed(page):
    for name, change in CHANGES.items():
        before = mark_of(page.batch)
        change(page)
        assert mark_of(page.batch) != before, name


def test_closing_lists_open_unread_and_failed_pages_and_broken_numbers(batch):
    for name, numbers in [("a", "1 2 2"), ("b", "6 7")]:
        read_page(batch, [("Abel", number, ROWS[0][2]) for number in numbers.split()], name)
    unread_page(batch, "c")
    Job.objects.filter(page=unread_page(batch, "d")).update(state=Job.State.FAILED)
    for name, folio in zip("abcd", ["1r", "1v", "2v", "2v"], strict=True):
        batch.pages.filter(name=name).update(folio=folio)
    version = TemplateVersion.objects.get()
    version.data["fields"][1] |= {"type": "number", "sorted": True, "label": "Act"}
    version.save()

    assert [check.sentence for check in checks(batch)] == [
        "Pages with open fields: a; b.",
        "Pages not read: c.",
        "Pages that failed: d.",
        "Gaps and repeats in the folios: 2v is repeated; 2r is missing.",
        "Gaps and repeats in “Act”: 2 is repeated; 3 to 5 are missing.",
    ]


def breaks(find, labels):
    found = find(enumerate(labels.split(",")))
    return [f"{each.first}!" if each.repeated else f"{each.first}-{each.last}" for each in found]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("5,6,6 bis,7", []),
        ("1r,2r,3r", []),
        ("f. 12v–13r,13 verso–14 r°", []),
        ("1r,1v,3r", ["2r-2v"]),
        ("8,9,10,1,2,4", ["3-3"]),
        ("11,12,1,14", ["2-10", "13-13"]),
        ("2,1,3", []),
        ("1,999999999", ["2-999999998"]),
        ("cover,iv", []),
    ],
)
def test_gaps_in_folios(labels, expected):
    assert breaks(numbering.in_folios, labels) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("2E14_0001,2E14_0002,2E14_0005,cover", ["3-4"]),
        ("1903/1,1903/2,1904/1,1904/2", []),
        ("p1,p01,p2", ["1!"]),
        ("IMG_101502,IMG_101531,IMG_101610", []),
    ],
)
def test_gaps_in_page_names(names, expected):
    assert breaks(numbering.in_names, names) == expected
