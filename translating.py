"""Bring the catalogues up to date with the marked strings, and compile them. Needs xgettext."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polib
from django.utils.translation.template import templatize

from recognition.language import PRESET
from recognition.template_files import load_template, preset_names

ROOT = Path(__file__).parent
CATALOGUES = sorted(ROOT.glob("archive/locale/*/LC_MESSAGES/django.po"))
KEYWORDS = [
    "gettext_noop",
    "gettext_lazy",
    "ngettext_lazy:1,2",
    "pgettext:1c,2",
    "pgettext_lazy:1c,2",
    "npgettext:1c,2,3",
]


def marked() -> polib.POFile:
    sources = [path for name in ("archive", "recognition") for path in ROOT.glob(f"{name}/**/*.py")]
    with tempfile.TemporaryDirectory() as scratch:
        for number, template in enumerate(ROOT.glob("templates/**/*.*")):
            sources.append(Path(scratch, f"{number}.py"))
            sources[-1].write_text(templatize(template.read_text("utf-8")), "utf-8")
        options = ["--language=Python", "--from-code=UTF-8", "--no-location", "--output=-"]
        command = ["xgettext", *options, *(f"--keyword={each}" for each in KEYWORDS)]
        found = polib.pofile(subprocess.check_output([*command, *sources], encoding="utf-8"))
    found.extend(polib.POEntry(msgctxt=PRESET, msgid=words) for words in set(_preset_words()))
    return found


def _preset_words() -> Iterator[str]:
    for preset in map(load_template, preset_names()):
        yield preset.title
        for field in preset.fields:
            yield from filter(None, (field.label, field.instructions))


def main() -> None:
    wanted = marked()
    for path in CATALOGUES:
        catalogue = polib.pofile(path, wrapwidth=0)
        catalogue.merge(wanted)
        kept = [entry for entry in catalogue if not entry.obsolete]
        catalogue[:] = sorted(kept, key=lambda entry: (entry.msgctxt or "", entry.msgid))
        catalogue.save()
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        print(f"{path.relative_to(ROOT)}: {len(catalogue.untranslated_entries())} to translate")


if __name__ == "__main__":
    main()
