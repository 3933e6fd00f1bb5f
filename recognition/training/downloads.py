"""Bring the public sets and the fonts into the recipe's folder. Needs git and npm."""

import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from recognition.training.census import labelled_sheets
from recognition.training.sources import IMAGE_SUFFIXES, Source

# Copies of official counts of births: the US Social Security Administration's, and INSEE's.
US_BIRTHS = Source("theweswing/babynamegenerator", "023540567ef755b911fe05ca296091cff3064d47")
FRENCH_BIRTHS = Source("malikbenkirane/go-france", "600978b0be6d63b004465e2c4295dbf2dab6b811")
BIRTH_YEARS = (1881, 1885, 1890, 1900, 1910, 1920, 1930)


def download_set(source: Source, clones: str, sets: Path) -> None:
    """The set's images and transcripts."""
    suffixes = {".xml", *IMAGE_SUFFIXES}
    _write_out(source, clones, sets / source.name, lambda path: path.suffix.lower() in suffixes)


def download_birth_names(clones: str, folder: Path) -> None:
    wanted = {f"yob{year}.txt" for year in BIRTH_YEARS}
    _write_out(US_BIRTHS, clones, folder, lambda path: path.name in wanted)
    _write_out(FRENCH_BIRTHS, clones, folder, lambda path: path.match("insee_*.zip"))


def download_sheets(clones: str, folder: Path) -> None:
    """The images of those labelled census sheets that name a public copy."""
    for sheet in labelled_sheets().values():
        if sheet.source:
            repository, commit, name = sheet.source.split(maxsplit=2)
            git = _git(Source(repository), clones)
            folder.mkdir(parents=True, exist_ok=True)
            image = subprocess.check_output([*git, "cat-file", "blob", f"{commit}:{name}"])
            (folder / sheet.image).write_bytes(image)


def _git(source: Source, clones: str) -> list[str]:
    """The command for the source's clone, which is made first if it is not there."""
    clone = Path(clones.format(owner=source.repository.split("/")[0], name=source.name))
    if not clone.exists():
        address = f"https://github.com/{source.repository}"
        subprocess.run(["git", "clone", "--quiet", "--bare", address, clone], check=True)
    return ["git", "-C", str(clone)]


def _write_out(source: Source, clones: str, folder: Path, wanted: Callable[[Path], bool]) -> None:
    git = _git(source, clones)
    listing = subprocess.check_output([*git, "ls-tree", "-rz", source.commit], encoding="utf-8")
    for entry in filter(None, listing.split("\0")):
        described, name = entry.split("\t")
        path = folder / name
        if wanted(path) and not path.exists():
            blob = subprocess.run(
                [*git, "cat-file", "blob", described.split()[2]],
                capture_output=True,
                env=os.environ | {"GIT_NO_LAZY_FETCH": "1"},
            )
            if blob.returncode == 0:  # a partial clone lacks its largest files
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(blob.stdout)


def download_fonts(fonts: Path, names: Sequence[str] = ()) -> None:
    names = names or shlex.split(Path(__file__).with_name("fonts.txt").read_text(), comments=True)
    fonts.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as packs:
        command = [shutil.which("npm") or "npm", "pack", "--silent"]
        subprocess.run(
            [*command, *(f"@fontsource/{n}" for n in names)],
            cwd=packs,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        for pack in Path(packs).iterdir():
            with tarfile.open(pack) as archive:
                for member in archive:
                    name = Path(member.name).name
                    if name.endswith("-latin-400-normal.woff2"):
                        archive.extract(member.replace(name=name), fonts, filter="data")
