"""From Enter to the next crop on the screen, in Chromium against `kinscribe serve`."""

import re
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

import recognition
from benchmarks.bench import KINSCRIBE, LYON_TEMPLATE, Figures
from recognition.errors import InputError

FEWEST_FIELDS, ENOUGH_FIELDS = 100, 120
PAUSE_MS = 400  # from seeing a crop to the next Enter; people take several times as long
READING_MS = 600_000
SAMPLE = sorted(Path(recognition.__file__).with_name("samples").glob("*.jpg"))
ANSWERS = {"date": "12 mai 1903", "rows": "0"}
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

# Two clocks start at the keydown, and the later one counts. One stops after the first frame that
# has the next task with its picture loaded. The other is the browser's own, which runs on through
# rasterising to the frame's presentation, in steps of 8 ms, and is silent under 16 ms.
# A field that comes back for a second look is not counted again.
STOPWATCH = """() => {
    const [root, stage] = ["#keying", "#stage"].map((id) => document.querySelector(id));
    Object.assign(window, { enters: 0, laps: [], presented: new Map() });
    const seen = new Set([root.dataset.id]);
    new PerformanceObserver((events) => {
        for (const { name, startTime, duration } of events.getEntries()) {
            if (name === "keydown") presented.set(Math.round(startTime), duration);
        }
    }).observe({ type: "event", durationThreshold: 16 });
    addEventListener("keydown", ({ key, timeStamp: start }) => {
        const before = root.dataset.id;
        const stop = () => {
            if (!seen.has(root.dataset.id)) laps.push({ start, ms: performance.now() - start });
            seen.add(root.dataset.id);
            enters++;
        };
        const watch = () => {
            const shown = root.dataset.id !== before && stage.ariaBusy === "false";
            if (shown) setTimeout(stop);
            else requestAnimationFrame(watch);
        };
        if (key === "Enter") requestAnimationFrame(watch);
    }, true);
}"""
LAPS = "laps.map(({ start, ms }) => Math.max(ms, presented.get(Math.round(start)) ?? 0))"


def enter_to_crop(scans: Sequence[Path] = SAMPLE, template: str = LYON_TEMPLATE) -> Figures:
    with _served() as set_up_link, _tab() as tab:
        _create_account(tab, set_up_link)
        _upload(tab, scans, template)
        pages = _key(tab)
        laps = tab.evaluate(LAPS)
    if len(laps) < FEWEST_FIELDS:
        raise InputError(f"the scans gave {len(laps)} fields to key, of {FEWEST_FIELDS} needed")
    p50, p95, worst = np.percentile(laps, [50, 95, 100]).round(1).tolist()
    return {"fields": len(laps), "pages": pages, "p50_ms": p50, "p95_ms": p95, "max_ms": worst}


@contextmanager
def _served() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*KINSCRIBE, "serve", "--data", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                links = (re.search(r"http\S+/join/\S+/", line) for line in server.stdout or ())
                if not (link := next(filter(None, links), None)):
                    raise InputError("the server did not start")
                yield link[0]
            finally:
                server.terminate()


@contextmanager
def _tab() -> Iterator[Page]:
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        raise InputError("there is no chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.set_default_timeout(60_000)
        yield tab


def _create_account(tab: Page, link: str) -> None:
    password = secrets.token_urlsafe()
    tab.goto(link)
    tab.get_by_label("Username", exact=True).fill("benchmark")
    tab.get_by_label("Password", exact=True).fill(password)
    tab.get_by_label("Password confirmation").fill(password)
    tab.get_by_role("button", name="Create account").click()


def _upload(tab: Page, scans: Sequence[Path], template: str) -> None:
    tab.get_by_role("link", name="New collection").click()
    tab.get_by_label("Title").fill("Benchmark")
    tab.get_by_label("Record template").select_option(template)
    tab.get_by_role("button", name="Create collection").click()
    tab.get_by_label("Call number").fill("1")
    tab.get_by_label("Title").fill("Benchmark")
    tab.get_by_role("button", name="Continue to the scans").click()
    tab.wait_for_load_state()
    tab.get_by_label("Choose files").set_input_files(list(scans))
    expect(tab.locator(".pages li > a")).to_have_count(len(scans), timeout=READING_MS)
    tab.get_by_role("link", name="Check fields").first.click()
    tab.get_by_role("button", name="Skip the practice").click()
    tab.wait_for_url("**/queue/")


def _key(tab: Page) -> int:
    """Gives the number of pages that the fields were on."""
    tab.wait_for_selector("#stage[aria-busy=false]")
    tab.evaluate(STOPWATCH)
    pages: set[str] = set()
    while tab.locator("#over").is_hidden():
        if tab.evaluate("laps.length") >= ENOUGH_FIELDS and len(pages) > 1:
            break
        done = tab.evaluate("enters")
        pages.add(tab.locator("#where").inner_text())
        kind = tab.locator("#keying").get_attribute("data-type") or ""
        tab.keyboard.insert_text(ANSWERS.get(kind, "Martin"))
        tab.wait_for_timeout(PAUSE_MS)
        tab.keyboard.press("Enter")
        tab.wait_for_function(f"() => enters > {done} || document.querySelector('.over')")
    tab.wait_for_timeout(PAUSE_MS)
    return len(pages)
