from archive.jobs.errands import Doing

INTAKES: dict[str, Doing] = {}
