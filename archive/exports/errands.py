from archive.jobs.errands import Doing

EXPORTS: dict[str, Doing] = {}
