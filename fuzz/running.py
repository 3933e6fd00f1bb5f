"""One target under atheris."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=[
        "recognition.entities",
        "recognition.formats",
        "recognition.template_files",
        "recognition.template_mistakes",
        "recognition.record_templates",
    ]
):
    from fuzz.targets import TARGETS

HANG_SECONDS = 10


def run(name: str, seconds: str, folder: Path) -> None:
    target, corpus = TARGETS[name], folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
    options = {
        "max_total_time": seconds,
        "timeout": HANG_SECONDS,
        "dict": folder / "words",
        "artifact_prefix": f"{folder}/",
        "verbosity": 0,
        "print_final_stats": 1,
    }
    flags = [f"-{option}={value}" for option, value in options.items()]
    atheris.Setup([name, str(corpus), *flags], atheris.instrument_func(target.check))
    atheris.Fuzz()


run(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
