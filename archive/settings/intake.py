"""What may be taken in, and from where."""

import os

MAX_UPLOAD_BYTES = 1024**3
SCAN_FOLDERS = list(filter(None, os.environ.get("KINSCRIBE_SCAN_FOLDERS", "").split(os.pathsep)))
IIIF_HOSTS = os.environ.get("KINSCRIBE_IIIF_HOSTS", "").lower().replace(",", " ").split()
