"""Bring the public sets and the fonts into the recipe's folder. Needs git and npm."""

import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from recognition.training.sources import IMAGE_SUFFIXES, Source


def download_set(source: Source, clone: Path, sets: Path) -> None:
    """Write out the set's images and transcripts. `clone` is made first if it is not there."""
    if not clone.exists():
        address = f"https://github.com/{source.repository}"
        subprocess.run(["git", "clone", "--quiet", "--bare", address, clone], check=True)
    git = ["git", "-C", str(clone)]
    listing = subprocess.check_output([*git, "ls-tree", "-rz", source.commit], text=True)
    for entry in filter(None, listing.split("\0")):
        described, name = entry.split("\t")
        path = sets / source.name / name
        if path.suffix.lower() in {".xml", *IMAGE_SUFFIXES} and not path.exists():
            blob = subprocess.run(
                [*git, "cat-file", "blob", described.split()[2]],
                capture_output=True,
                env=os.environ | {"GIT_NO_LAZY_FETCH": "1"},
            )
            if blob.returncode == 0:  # a partial clone lacks its largest files
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(blob.stdout)


def download_fonts(fonts: Path) -> None:
    names = shlex.split(Path(__file__).with_name("fonts.txt").read_text(), comments=True)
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
