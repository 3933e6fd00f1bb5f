from archive.jobs.errands import Doing

IMPORTS: dict[str, Doing] = {}
