from archive.imports import indexes, name_lists, transcripts
from archive.jobs.errands import Doing

PREVIEW, INDEX, TRANSCRIPTS, NAME_LIST = "index-preview", "index", "transcripts", "name-list"
IMPORTS: dict[str, Doing] = {
    PREVIEW: indexes.look_at_index,
    INDEX: indexes.import_index,
    TRANSCRIPTS: transcripts.import_transcripts,
    NAME_LIST: name_lists.import_list,
}
