"""Where the installation keeps its data, and where people reach it."""

import os
from pathlib import Path

from archive import DEFAULT_DATA

DATA = Path(os.environ.get("KINSCRIBE_DATA", DEFAULT_DATA)).resolve()
PUBLIC_URL = os.environ.get("KINSCRIBE_PUBLIC_URL", "http://127.0.0.1:8000").rstrip("/")
