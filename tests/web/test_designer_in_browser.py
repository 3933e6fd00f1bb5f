"""From scans with no preset to records, in Chromium against the real server and worker."""

import re
import tomllib

import pytest
from playwright.sync_api import expect
from rapidfuzz import fuzz

from . import burials
from .browsing import (
    READING,
    cell,
    create_account,
    download,
    drag_on_scan,
    drop,
    expect_checked,
    on_screen,
)

pytestmark = pytest.mark.server


def start_batch(tab, title, files):
    tab.get_by_role("link", name="New collection").click()
    tab.get_by_label("Title").fill(title)
    tab.get_by_role("button", name="Create collection").click()
    tab.get_by_label("Title").fill("Volume 2")
    tab.get_by_role("button", name="Continue to the scans").click()
    tab.wait_for_load_state()
    drop(tab, files)
    expect(tab.get_by_text("Waiting for a template", exact=True)).to_have_count(len(files))


def column(tab, number):
    return tab.get_by_role("listitem", name=f"Column {number}", exact=True)


def edge_at(tab, number):
    return int(tab.get_by_label(f"Edge {number}", exact=True).get_attribute("aria-valuenow"))


def adjust_the_edges(tab):
    columns = tab.locator("#columns li")
    expect(columns).to_have_count(4)
    assert [edge_at(tab, n) for n in range(1, 6)] == pytest.approx(burials.EDGES, abs=6)
    proposed = edge_at(tab, 4)

    drag_on_scan(tab, (proposed, 500), (900, 500))
    assert edge_at(tab, 4) == pytest.approx(900, abs=3)
    drag_on_scan(tab, (900, 500), (proposed + 4, 500))
    assert edge_at(tab, 4) == proposed
    tab.keyboard.press("ArrowRight")
    assert edge_at(tab, 4) > proposed
    tab.keyboard.press("Control+z")
    assert edge_at(tab, 4) == proposed

    tab.mouse.dblclick(*on_screen(tab, 1050, 500))
    expect(columns).to_have_count(5)
    tab.get_by_label("Edge 5", exact=True).press("Delete")
    expect(columns).to_have_count(4)


def name_the_fields(tab):
    labels = {"surname": "Surname", "given_names": "Given names", "age": "Age", "text": "Abode <b>"}
    for number, (kind, label) in enumerate(labels.items(), 1):
        name = column(tab, number).get_by_label("Name", exact=True)
        if number < 3:
            assert burials.reads_as(name.input_value(), label)
        name.fill(label)
        column(tab, number).get_by_label("Type").select_option(kind)
    tab.get_by_role("button", name="Draw a box").click()
    drag_on_scan(tab, burials.PARISH[:2], burials.PARISH[2:])
    expect(tab.locator("#boxed").get_by_label("Name", exact=True)).to_be_focused()
    tab.keyboard.type("Parish")
    tab.get_by_label("In a family tree, a record is").select_option("burial")
    column(tab, 4).get_by_role("button", name="More").click()
    column(tab, 4).get_by_label("In a family tree, what").select_option("residence")


def release_as_gedcom(tab):
    tab.locator("#more summary").click()
    tab.get_by_role("link", name="Close and release").click()
    tab.get_by_role("button", name="Freeze release 1").click()
    with tab.expect_download(timeout=READING) as started:
        tab.get_by_role("link", name=re.compile(r"\.ged$")).click(timeout=READING)
    tab.get_by_role("link", name="Volume 2", exact=True).click()
    return started.value.path().read_text("utf-8")


def test_a_template_is_designed_on_one_page_and_indexes_the_next(server, new_tab):
    server.start()
    tab = new_tab()
    create_account(tab, server.set_up_link, "archivist")
    scans = {
        "1.png": burials.register_page("Ashford"),
        "2.png": burials.register_page("Milton", shift=(24, 18)),
        "3.png": burials.register_page("Newton", shift=(-15, 5)),
        "cover.png": burials.cover(),
    }
    start_batch(tab, "Burials", scans)

    tab.get_by_role("link", name="Design a template").click()
    adjust_the_edges(tab)
    name_the_fields(tab)
    for pane, (parish, people) in zip(
        tab.locator(".pane").all(), burials.PAGES.items(), strict=True
    ):
        expect(pane.locator("thead th").last).to_have_text("Parish")
        parishes = pane.locator("tbody td:last-child")
        expect(parishes).to_have_text([re.compile(r"\w{3}")] * len(people))
        assert burials.reads_as(parishes.last.inner_text(), parish)
        expect(pane).to_contain_text("Abode <b>")
    tab.get_by_role("button", name="Save and read the pages").click()

    expect(tab.locator(".misfits")).to_contain_text("were not found")
    tab.get_by_role("button", name="It holds no records").click()
    expect(tab.locator(".figures")).to_contain_text("4 of 4", timeout=READING)
    expect(tab.get_by_text("Next, check what the machine wrote")).to_be_visible(timeout=READING)
    second = [row for row in download(tab) if row["page"] == "2"]
    written = zip(*burials.PAGES["Milton"], strict=True)
    for key, texts in zip(["surname", "given_names", "age", "abode_b"], written, strict=True):
        assert burials.reads_as(" ".join(row[key] for row in second), " ".join(texts))
    assert all(burials.reads_as(row["parish"], "Milton") for row in second)

    tab.get_by_role("link", name="2", exact=True).click()
    cell(tab, "Surname", 3).fill("Forster")
    tab.keyboard.press("Enter")
    expect_checked(cell(tab, "Surname", 3))
    tab.get_by_role("link", name="Volume 2").click()
    tab.get_by_role("link", name="Adjust it in the designer").click()
    column(tab, 1).get_by_label("Name", exact=True).fill("Family name")
    column(tab, 3).get_by_label("Index this column").uncheck()
    tab.get_by_role("button", name="Save…").click()
    for words in ["renamed “Family name”", "“Age” is removed", "3 pages will be read again"]:
        expect(tab.get_by_role("dialog")).to_contain_text(words)
    tab.get_by_role("button", name="Make the change").click()

    expect(tab.locator(".figures")).to_contain_text("4 of 4", timeout=READING)
    again = [row for row in download(tab) if row["page"] == "2"]
    assert [row["record_id"] for row in again] == [row["record_id"] for row in second]
    assert again[2]["surname"] == "Forster" and "age" not in again[2]

    gedcom = release_as_gedcom(tab)
    assert "/Forster/" in gedcom
    assert gedcom.count("1 BURI") == gedcom.count(" INDI") == len(download(tab))

    tab.locator("#live").get_by_role("link", name="Burials").click()
    with tab.expect_download() as started:
        tab.get_by_role("link", name="Download the file").click()
    saved = tomllib.loads(started.value.path().read_text("utf-8"))
    assert saved["fields"][0] == {"id": "surname", "label": "Family name", "type": "surname"}
    assert (saved["event"], saved["fields"][2]["fact"]) == ("burial", "residence")
    assert any(fuzz.partial_ratio("parish", anchor["text"]) > 65 for anchor in saved["anchors"])
    assert all(anchor["box"][3] < burials.TOP for anchor in saved["anchors"])
