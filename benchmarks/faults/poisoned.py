"""`kinscribe`, but a worker is killed whenever it looks at a page of one odd width.

A spawned process imports its parent's main module, which is how the poison reaches each worker.
"""

import os
import signal
from typing import Any

from archive.commands import main

MARGIN = 7
WIDTH = 1150 + MARGIN


def _poison() -> None:
    from recognition import pipeline

    find_layout = pipeline.find_layout

    def fatal(page: Any, *more: Any, **named: Any) -> Any:
        if page.shape[1] == WIDTH:
            os.kill(os.getpid(), signal.SIGKILL)
        return find_layout(page, *more, **named)

    pipeline.find_layout = fatal  # type: ignore[assignment]


if __name__ == "__mp_main__":
    _poison()
elif __name__ == "__main__":
    main()
