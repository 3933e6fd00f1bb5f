"""Chromium against the real server and worker. Nothing here depends on what the model reads."""

import pytest
from playwright.sync_api import expect

from archive.catalogue.sample import SCANS

from .browsing import (
    cell,
    create_account,
    download,
    drag,
    drop,
    expect_checked,
    expect_field,
    next_task,
    wait_for_pages,
)

pytestmark = pytest.mark.server


def test_from_set_up_to_a_corrected_csv(server, new_tab):
    server.start()
    tab = new_tab()
    create_account(tab, server.set_up_link, "archivist")

    tab.get_by_role("link", name="New collection").click()
    tab.get_by_label("Title").fill("Births")
    tab.get_by_label("Record template").select_option("fr-tables-decennales")
    tab.get_by_role("button", name="Create collection").click()
    tab.get_by_label("Call number").fill("2 E 14")
    tab.get_by_label("Title").fill("Ten-year table")
    tab.get_by_role("button", name="Continue to the scans").click()

    first, second, third = (scan.read_bytes() for scan in sorted(SCANS.glob("*.jpg")))
    tab.wait_for_load_state()
    drop(tab, {"10.jpg": third, "notes.txt": b"not a scan", "2.jpg": second})
    tab.get_by_label("Choose files").set_input_files(
        {"name": "1.jpg", "mimeType": "image/jpeg", "buffer": first}
    )
    wait_for_pages(tab, ["1", "2", "10"])
    expect(tab.locator(".failures")).to_contain_text("notes.txt")
    expect(tab.locator(".failures")).to_contain_text("not a JPEG")

    tab.get_by_role("link", name="Births").click()
    tab.get_by_role("link", name="People").click()
    tab.get_by_role("button", name="Make a link").click()
    phone = new_tab(390, 700)
    create_account(phone, tab.locator("input[readonly]").input_value(), "volunteer")
    phone.get_by_role("link", name="Check fields").click()
    phone.get_by_role("button", name="Skip the practice").click()
    phone.wait_for_url("**/queue/")
    expect_field(phone)
    expect(phone.get_by_role("combobox")).to_be_focused()
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.keyboard.type("Œillet-Zoë")
    next_task(phone, lambda: phone.keyboard.press("Enter"))
    expect(phone.get_by_role("combobox")).to_have_value("")

    tab.get_by_role("link", name="Batches").click()
    tab.get_by_role("link", name="Ten-year table").click()
    tab.get_by_role("link", name="2", exact=True).click()
    cell(tab, "Date of the act", 2).fill("12 7bre 1903")
    tab.keyboard.press("Enter")
    expect_checked(cell(tab, "Date of the act", 2))

    tab.get_by_role("link", name="Ten-year table").click()
    rows = download(tab)
    [corrected] = [row for row in rows if (row["page"], row["row"]) == ("2", "2")]
    assert (corrected["date"], corrected["date_as_written"]) == ("1903-09-12", "12 7bre 1903")
    assert corrected["batch_call_number"] == "2 E 14"
    assert "date" not in corrected["needs_review"]
    assert any("Œillet-Zoë" in (row["surname"], row["given_names"]) for row in rows)


@pytest.fixture
def sample(server, new_tab):
    server.start()
    tab = new_tab()
    create_account(tab, server.set_up_link, "archivist")
    tab.get_by_role("button", name="Try a sample").click()
    wait_for_pages(tab, [scan.stem for scan in sorted(SCANS.glob("*.jpg"))])
    return tab


def test_the_editor_links_scan_and_grid_and_changes_rows(sample):
    tab = sample
    tab.locator(".pages li > a").first.click()
    rows = tab.locator("#grid tbody tr")
    date = cell(tab, "Date of the act", 3)
    expect(date).to_be_visible()
    box = tab.locator(f"#box-{date.get_attribute('id')}")
    count = rows.count()

    tab.get_by_role("button", name="Whole page").click()
    box.click()
    expect(date).to_be_focused()
    expect(box).to_contain_class("current")
    view = tab.locator("#scan").get_attribute("viewBox")
    tab.get_by_label("Zoom in").click()
    expect(tab.locator("#scan")).not_to_have_attribute("viewBox", view)

    before = date.get_attribute("data-box")
    tab.get_by_role("button", name="Redraw field").click()
    drag(tab, (300, 300), (450, 350))
    expect(date).not_to_have_attribute("data-box", before)

    tab.get_by_role("button", name="Add row").click()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(rows).to_have_count(count + 1)
    tab.keyboard.type("Nouveau")
    tab.keyboard.press("Tab")
    expect(tab.locator("#grid td.checked input")).to_have_value("Nouveau")
    tab.get_by_role("button", name="Remove row").click()
    expect(rows).to_have_count(count)
    tab.get_by_role("button", name="Undo removal").click()
    expect(tab.locator("#grid td.checked input")).to_have_value("Nouveau")

    tab.get_by_role("tab", name="Transcription").click()
    tab.get_by_label("Line 1", exact=True).fill("Table décennale, corrigée")
    tab.keyboard.press("Enter")
    expect_checked(tab.get_by_label("Line 1", exact=True))
    tab.get_by_role("tab", name="History").click()
    expect(tab.locator(".history li")).to_have_count(6)
    expect(tab.locator(".history li").first).to_contain_text("corrigée")

    stale = tab.context.new_page()
    stale.goto(tab.url)
    tab.get_by_role("tab", name="Records").click()
    cell(tab, "Surname", 1).fill("Premier")
    tab.keyboard.press("Enter")
    expect_checked(cell(tab, "Surname", 1))
    cell(stale, "Surname", 1).fill("Second")
    stale.keyboard.press("Enter")
    expect(stale.locator("#trouble")).to_contain_text("“Premier”")
    expect(cell(stale, "Surname", 1)).to_have_value("Second")
    cell(stale, "Surname", 1).press("Enter")
    expect(cell(stale, "Surname", 1)).not_to_have_attribute("aria-invalid", "true")
    tab.reload()
    expect(cell(tab, "Surname", 1)).to_have_value("Second")
