"""RapidOCR with its default settings: `python rapidocr_pages.py OUTPUT IMAGE...`

This runs in the peer's own environment, where nothing of Kinscribe is installed.
"""

import sys
from pathlib import Path

from rapidocr import RapidOCR

if __name__ == "__main__":
    output, *images = map(Path, sys.argv[1:])
    engine = RapidOCR()
    for image in images:
        text = "\n".join(engine(str(image)).txts or ())
        (output / f"{image.stem}.txt").write_text(text, "utf-8")
