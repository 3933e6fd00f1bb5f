from archive.intake import folders, iiif
from archive.jobs.errands import Doing

INTAKES: dict[str, Doing] = {folders.KIND: folders.take_folder, iiif.KIND: iiif.take_manifest}
