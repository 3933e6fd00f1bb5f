"""Automatic copies of the embedded database."""

import os

NIGHTLY_COPIES = int(os.environ.get("KINSCRIBE_COPIES") or 7)  # with 0, no copy of any kind
