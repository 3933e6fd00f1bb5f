"""The headline results as one picture."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.bench import SETS, Figures
from benchmarks.tables import LYON_WWER, STAGES, figure

PEERS = ("RapidOCR", "TrOCR")
OUR_COLOUR, PEER_COLOUR = "#1f5f8b", "#a9a9a9"
PANELS = {
    "Lyon, whole pages: WWER, %": {stage: f"{part}.{LYON_WWER}" for stage, part in STAGES.items()},
    "Washington, whole pages: CER, %": {"RapidOCR": "speed.rapidocr.cer"}
    | {stage: f"{part}.washington.cer" for stage, part in STAGES.items()},
    "Sampled lines, nothing taught: CER, %": {
        f"{label}, {name.title()}": f"trocr.{name}.{label.lower()}.cer"
        for name in SETS
        for label in ("TrOCR", "Kinscribe")
    },
    "Both sets on the CPU, with start-up: seconds": {
        "RapidOCR": "speed.rapidocr.seconds",
        "Kinscribe": "speed.kinscribe.seconds",
    },
}


def save_plot(results: Figures, path: Path) -> None:
    picture = Figure(figsize=(10, 5), layout="constrained")
    picture.suptitle("Lower is better")
    for place, (title, paths) in enumerate(PANELS.items(), 1):
        axes = picture.add_subplot(2, 2, place)
        axes.set_title(title, loc="left", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        bars = {label: v for label, key in paths.items() if (v := figure(results, key)) is not None}
        if not bars:
            axes.set_axis_off()
            axes.text(0.5, 0.5, "not measured", ha="center")
            continue
        colours = [PEER_COLOUR if label.startswith(PEERS) else OUR_COLOUR for label in bars]
        axes.bar_label(axes.barh(list(bars), list(bars.values()), color=colours), fmt=" %.1f")
        axes.margins(x=0.12)
        axes.invert_yaxis()
    picture.savefig(path, dpi=120)
