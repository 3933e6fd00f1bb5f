"""Many volunteers keying one collection at once."""

import math
import time

import numpy as np

from benchmarks.load.reading import FULL_PAGE
from benchmarks.rig.installation import PAGES_DONE, Installation, spawned_by, wait_for
from benchmarks.rig.pages import sheet
from benchmarks.rig.people import Browser, keying

FIELDS_A_PAGE = 3 * FULL_PAGE
IN_HAND = 6  # tasks that a volunteer may be holding when time is up


def key_at_once(
    installation: Installation, volunteers: int, pace: float, seconds: float, web_processes: int
) -> dict[str, float]:
    """People arrive during one pace, and the clock starts after another. A worker runs too."""
    scene, page = installation.inside("seed", volunteers, {}), sheet(0, FULL_PAGE)
    installation.start_web(f"--web-processes={web_processes}")
    installation.start("worker", "worker", "--queues=pages,gpu")
    wait_for(installation.is_serving)
    Browser(installation.url, scene["archivist"]).upload(scene["batch"], page)
    wait_for(lambda: installation.count(PAGES_DONE))
    fields = 2 * volunteers * (seconds / pace + 2 + IN_HAND)  # some come to be accepted unseen
    installation.inside("copy_first_page", math.ceil(fields / FIELDS_A_PAGE))
    with keying(installation.url, scene, [page], pace) as people:
        time.sleep(2 * pace)
        for person in people:
            person.times.clear()
        cpu = _web_cpu_seconds(installation)
        time.sleep(seconds)
        cpu = _web_cpu_seconds(installation) - cpu
        times = [each for person in people for each in person.times]
    answers = [1000 * taken for kind, taken in times if kind == "answer"]
    every = [1000 * taken for _kind, taken in times]
    return {
        "answers_a_second": len(answers) / seconds,
        "requests": len(times),
        "errors": sum(person.errors.total() for person in people),
        "empty_hands": sum(person.idle for person in people),
        "p50_ms": float(np.percentile(every, 50)),
        "p95_ms": float(np.percentile(every, 95)),
        "answer_p95_ms": float(np.percentile(answers, 95)),
        "web_cpu_ms_an_answer": 1000 * cpu / len(answers),
    }


def _web_cpu_seconds(installation: Installation) -> float:
    web = installation.running["web"]
    return sum(sum(process.cpu_times()[:2]) for process in [web, *spawned_by(web)])
