"""Tables and their constraints, one file a subject."""

from archive.models import lookups  # noqa: F401 (it registers them)
from archive.models.accounts import Invitation, Membership, Role, User
from archive.models.audits import FieldSample, PageSample, RowCount
from archive.models.backups import Backup
from archive.models.catalogue import Batch, Collection, Mode, Template, TemplateVersion
from archive.models.credentials import Allowance, ApiToken, ResetLink
from archive.models.deletions import Deletion, FormerMember
from archive.models.errands import Errand
from archive.models.jobs import Job, Stage, Turn, Work, Worker
from archive.models.learning import Calibrator, LearntModel
from archive.models.name_lists import NameList
from archive.models.notes import Note
from archive.models.pages import Fingerprint, Line, Page, StageResult, Upload
from archive.models.passages import Passage, Retag
from archive.models.records import Field, Reading, Record
from archive.models.releases import Release, ReleaseFile
from archive.models.review import (
    BY_PEOPLE,
    CHECKED,
    UNCHECKED,
    UNSETTLED,
    Answer,
    Basis,
    Content,
    LineAnswer,
    RowChange,
    Task,
    Value,
    Way,
)
from archive.models.search import Posting, Term, UnindexedPage, WordVectors
from archive.models.suggestions import Suggestion
from archive.models.tallies import PageTally, Tally
from archive.models.trials import Trial

__all__ = [
    "Allowance",
    "Answer",
    "ApiToken",
    "BY_PEOPLE",
    "Backup",
    "Basis",
    "Batch",
    "CHECKED",
    "Calibrator",
    "Collection",
    "Content",
    "Deletion",
    "Errand",
    "Field",
    "FieldSample",
    "FormerMember",
    "Fingerprint",
    "Invitation",
    "Job",
    "LearntModel",
    "Line",
    "LineAnswer",
    "Membership",
    "Mode",
    "NameList",
    "Note",
    "Page",
    "PageSample",
    "PageTally",
    "Passage",
    "Posting",
    "Reading",
    "Record",
    "Release",
    "ReleaseFile",
    "ResetLink",
    "Retag",
    "Role",
    "RowChange",
    "RowCount",
    "Stage",
    "StageResult",
    "Suggestion",
    "Tally",
    "Task",
    "Template",
    "TemplateVersion",
    "Term",
    "Trial",
    "UNCHECKED",
    "UNSETTLED",
    "UnindexedPage",
    "Turn",
    "Upload",
    "User",
    "Value",
    "Way",
    "WordVectors",
    "Work",
    "Worker",
]
