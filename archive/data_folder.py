"""The folder that holds an installation's databases, scans and secret key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def secret_key(folder: Path) -> str:
    """KINSCRIBE_SECRET_KEY, or else the folder's own key. The folder is made on first use."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if shared := os.environ.get("KINSCRIBE_SECRET_KEY"):
        return shared
    file = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()
