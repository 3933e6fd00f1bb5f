"""The simulations' figures as text, beside their limits and goals."""

from collections.abc import Iterator

from benchmarks.bench import Figures
from benchmarks.checks import Check, as_table, numbers

CURVE_POINTS = 10
FIELD_FIGURES = ("accepted", "wrong_among_accepted", "final_error")


def shortfalls(results: Figures) -> list[str]:
    return [check.name for check in _checks(results) if not check.met]


def as_text(results: Figures) -> str:
    runs = {f"Lyon's test pages, {mode}": run for mode, run in results.get("lyon", {}).items()}
    if "register" in results:
        runs["The synthetic register, blind"] = results["register"]
    lines = ["A simulation: no real volunteer took part. Rates are per cent."]
    for title, run in runs.items():
        lines += ["", title, *_run_lines(run)]
    return "\n".join([*lines, "", *as_table(_checks(results))])


def _run_lines(run: Figures) -> Iterator[str]:
    yield f"  {run['keyings']:.1f} keyings per 100 fields; final WWER {run['wwer']:.2f}"
    yield f"  {'':14}" + "".join(name.replace("_", " ").rjust(22) for name in FIELD_FIGURES)
    for name, own in sorted(run["fields"].items()):
        yield f"  {name:14}{numbers(22, *(own[figure] for figure in FIELD_FIGURES))}"
    curve, last = run["curve"], run["curve"][-1][0]
    marks = {round(last * n / CURVE_POINTS) for n in range(1, CURVE_POINTS + 1)}
    points = sorted({next(tuple(p) for p in curve if p[0] >= mark) for mark in marks})
    yield "  pages done    " + "".join(f"{pages:7}" for pages, _ in points)
    yield "  keyings so far" + "".join(f"{keyings:7}" for _, keyings in points)
    if found := run["audit"]:
        rate, low, high = (100 * found[name] for name in ("rate", "low", "high"))
        yield f"  audit: {rate:.1f} ({low:.1f} to {high:.1f}) from {found['samples']} samples"
    for lesson in (lesson for lesson in run["lessons"] if lesson["held_back"] or lesson["reason"]):
        gain = "{wrong_before} to {wrong_after} wrong of {held_back} held back".format(**lesson)
        yield f"  lesson {lesson['state']}: {lesson['reason'] or gain}"
    careless, others = (run["unreliable"].count(each) for each in (True, False))
    yield f"  marked unreliable: {careless} careless, {others} other"


def _checks(results: Figures) -> Iterator[Check]:
    if lyon := results.get("lyon"):
        blind = lyon["blind"]
        for name, key, least, goal, most in (
            ("fields", "all", 35, 85, 4),
            ("surnames", "surname", 15, 70, 6),
        ):
            own = blind["fields"][key]
            yield Check(f"Lyon: {name} accepted unseen", own["accepted"], least, goal, True)
            yield Check(f"Lyon: wrong among those {name}", own["wrong_among_accepted"], most, 2)
        yield Check("Lyon: keyings per 100 fields", blind["keyings"], 110, 25)
        yield Check("Lyon: final WWER over classic's", blind["wwer"] - lyon["classic"]["wwer"], 2)
    if register := results.get("register"):
        for name, own in sorted(register["fields"].items()):
            yield Check(f"Synthetic register: final error, {name}", own["final_error"], 2)
    if interval := results.get("interval"):
        yield Check("Audit: runs whose interval holds the rate", interval["held"], 90, None, True)
        yield Check("Audit: mean width at 600 samples", interval["mean_width"], 4)
    if keying := results.get("keying"):
        yield Check("Enter to next crop, p95 in ms", keying["p95_ms"], 150, 50)
