"""Chromium on pages with known contents, so no model is needed."""

import pytest
from playwright.sync_api import expect

from archive.catalogue.record_templates import add_template
from archive.models import Job, Page, Task
from recognition.template_files import load_template

from .browsing import (
    cell,
    drag,
    expect_checked,
    next_task,
    on_screen,
    open_designer,
    sign_in,
    view_of,
)
from .building import exported, field_at, unread_page
from .census import batch_for, read
from .searching import read_census

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def visit(live_server, archivist, new_tab):
    tab = sign_in(new_tab(), live_server.url, archivist)

    def go_to(path, **options):
        archivist.memberships.update(practised=True)
        tab.goto(live_server.url + path, **options)
        return tab

    return go_to


def test_a_census_page_is_corrected_and_keyed(visit, archivist):
    batch = batch_for("us-census-1930", archivist)
    page = read(unread_page(batch, "p1"), {"surname": "Roux"}, {"surname": '"'})
    tab = visit(page.get_absolute_url())

    tab.get_by_label("State", exact=True).fill("Penn")
    tab.keyboard.press("ArrowDown")
    expect(cell(tab, "Surname", 1)).to_be_focused()
    cell(tab, "Surname", 1).fill("Roy")
    tab.keyboard.press("Enter")
    expect(cell(tab, "Surname", 2).locator("..")).to_contain_text("Roy")
    cell(tab, "Sex", 1).focus()
    tab.get_by_role("button", name="F", exact=True).click()
    expect_checked(cell(tab, "Sex", 1))

    Task.objects.filter(field__key="marital_status").update(priority=0)
    visit(f"/collections/{batch.collection_id}/queue/")
    next_task(tab, tab.get_by_role("button", name="Wd").click)
    first, second = exported(batch)
    assert (first["sex"], first["marital_status"], second["state"]) == ("F", "Wd", "Pennsylvania")


def test_a_form_is_edited_down_the_page(visit, archivist):
    page = read(unread_page(batch_for("us-draft-card-1917", archivist), "p1"), {"name": "Roux"})
    first, second, *_ = (field.label for field in page.definition.fields)
    tab = visit(page.get_absolute_url())

    cell(tab, first, 1).press("ArrowDown")
    expect(cell(tab, second, 1)).to_be_focused()
    tab.get_by_role("button", name="Remove row").click()
    expect(tab.locator("#grid")).to_contain_text("No records")


@pytest.fixture
def sheet(archivist):
    """Its household began on a page that is not there."""
    page = unread_page(batch_for("us-census-1930", archivist), "p1")
    return read(page, {"family": '"'}, {"family": "12"})


def test_a_tick_has_a_button_for_each_column(visit, archivist):
    batch = batch_for("mx-census-1930", archivist)
    read(unread_page(batch, "p1"), {})
    Task.objects.filter(field__key="marital_status").update(priority=0)
    tab = visit(f"/collections/{batch.collection_id}/queue/")
    expect(tab.get_by_role("button", name="Casado")).to_have_count(2)
    next_task(tab, tab.get_by_role("button", name="Viudo").click)
    assert exported(batch)[0]["marital_status"] == "Viudo"


def test_the_editor_offers_no_cell_until_it_can_save_it(visit, sheet):
    tab, held = visit("/"), []
    tab.route("**/editor/main.js", lambda route: held.append(route))
    with tab.expect_request("**/editor/main.js"):
        visit(sheet.get_absolute_url(), wait_until="commit")
    expect(tab.locator(".panel footer")).to_be_attached()
    expect(cell(tab, "Surname", 1)).to_be_hidden()
    held[0].continue_()
    expect(cell(tab, "Surname", 1)).to_be_visible()


def test_a_warning_in_a_narrow_column_goes_to_the_status_line(visit, sheet):
    tab = visit(sheet.get_absolute_url())
    warned, plain = (row.bounding_box()["height"] for row in tab.locator(".rows tbody tr").all())
    assert warned < 2 * plain
    cell(tab, "Family number", 1).focus()
    expect(tab.locator("#status")).to_contain_text("nothing above to repeat")


def test_a_box_can_be_drawn_from_under_the_instructions(visit, sheet):
    tab = visit(sheet.get_absolute_url())
    state = tab.get_by_label("State", exact=True)
    before = state.get_attribute("data-box")
    state.focus()
    tab.get_by_role("button", name="Redraw field").click()
    words = tab.locator("#drawing span").bounding_box()
    drag(tab, (words["x"] + 9, words["y"] + 9), (words["x"] + 200, words["y"] + 150))
    expect(state).not_to_have_attribute("data-box", before)


def test_a_slow_click_outlives_the_batchs_progress(visit, sheet):
    Job.objects.update(state=Job.State.WAITING)
    tab = visit(sheet.batch.get_absolute_url())
    tab.get_by_role("link", name="US census of 1930").hover()
    tab.mouse.down()
    tab.evaluate("new Promise((done) => document.addEventListener('htmx:afterRequest', done))")
    tab.mouse.up()
    expect(tab.get_by_role("heading", level=1)).to_have_text("US census of 1930")


def test_a_mixed_batch_offers_a_csv_for_each_template_and_none_for_part(visit, sheet, archivist):
    other = add_template(sheet.collection, load_template("us-census-1920"), archivist)
    Page.objects.filter(pk=unread_page(sheet.batch, "p2").pk).update(version=other.current)
    tab, names = visit(sheet.batch.get_absolute_url()), []
    for link in tab.get_by_role("link", name="CSV").all():
        with tab.expect_download() as started:
            link.click()
        names.append(started.value.suggested_filename)
    assert [name[-8:] for name in names] == ["1930.csv", "1920.csv"]


def test_the_designers_drafts_reach_the_server_in_order(visit, sheet, archivist):
    proposal = {"body": [0, 100, 1600, 400], "lines": 0, "rules": []}
    sheet.trials.create(author=archivist, result=proposal)
    sheet.batch.template.versions.update(sample=sheet)
    tab, held = visit("/"), []
    tab.route("**/preview/", lambda route: held.append(route))
    tab.clock.install()
    with tab.expect_request("**/preview/"):
        visit(f"/pages/{sheet.pk}/design/?template={sheet.batch.template_id}")

    tab.get_by_label("Written in").select_option("fr")
    tab.clock.run_for(1000)
    tab.evaluate("fetch('/').then(() => {})")
    assert len(held) == 1
    with tab.expect_request("**/preview/") as second:
        held[0].fulfill(json={"trials": []})
    assert '"language":"fr"' in second.value.post_data_json["draft"]


def test_nothing_needs_a_drag(visit, page, live_server):
    tab = visit(page.get_absolute_url())
    cell(tab, "Surname", 1).focus()
    before = view_of(tab)
    tab.get_by_role("button", name="Look further down").click()
    assert view_of(tab)[1] > before[1]
    tab.get_by_role("button", name="Whole page").click()
    tab.get_by_role("button", name="Redraw field").click()
    tab.mouse.click(*on_screen(tab, 120, 60))
    with tab.expect_response(lambda response: response.request.method == "POST"):
        tab.mouse.click(*on_screen(tab, 280, 100))
    field = field_at(page, 1, "surname")
    assert (field.x, field.y, field.w, field.h) == pytest.approx((120, 60, 160, 40), abs=2)

    open_designer(tab, live_server.url, read_census(page.batch, [("Berger", "Son", "Ohio")] * 4))
    tab.get_by_role("button", name="Whole page").click()
    edge, move = (
        tab.get_by_label("Edge 2", exact=True),
        tab.get_by_role("button", name="Move", exact=True),
    )
    start = int(edge.get_attribute("aria-valuenow"))
    tab.mouse.click(*on_screen(tab, start, 150))
    move.click()
    tab.mouse.click(*on_screen(tab, start - 60, 150))
    assert int(edge.get_attribute("aria-valuenow")) == pytest.approx(start - 60, abs=2)

    spot = tab.get_by_role("button", name="Box of State")
    spot.focus()
    move.press("Enter")
    for each in ("ArrowRight", "Enter"):
        tab.keyboard.press(each)
    assert int(spot.get_attribute("x")) > 100


def test_the_keyboard_reaches_the_tools_from_any_cell(visit, page):
    tab = visit(page.get_absolute_url())
    chosen = cell(tab, "Surname", 3)
    chosen.fill("Slip")
    for each in ("Escape", "Escape", "Tab", "Escape"):
        tab.keyboard.press(each)
    expect(chosen).to_be_focused()
    expect(chosen).to_have_value("Berger")

    with tab.expect_response(lambda response: response.request.method == "POST"):
        for each in ("Escape", "Tab", "Tab", "Tab", "Enter", "ArrowRight", "Enter"):
            tab.keyboard.press(each)
    assert field_at(page, 3, "surname").x > field_at(page, 1, "surname").x
