"""What each released version left on its users' disks. Every later version must open all of it.

`python -m tests.web.old_data` adds this version's archive. Never make a released one again.
"""

import tarfile
from pathlib import Path

FOLDER = Path(__file__).parent
ARCHIVES = sorted(FOLDER.glob("*.tar.xz"))


def unpack(archive, folder):
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return folder
