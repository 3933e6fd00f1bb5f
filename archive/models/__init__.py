"""Tables and their constraints, one file a subject."""

from archive.models.accounts import Invitation, Membership, Role, User
from archive.models.catalogue import Batch, Collection, Template, TemplateVersion
from archive.models.jobs import Job, Stage
from archive.models.name_lists import NameList
from archive.models.pages import Line, Page, StageResult, Upload
from archive.models.records import Field, Reading, Record
from archive.models.review import Answer, Basis, Content, LineAnswer, RowChange, Task, Value
from archive.models.trials import Trial

__all__ = [
    "Answer",
    "Basis",
    "Batch",
    "Collection",
    "Content",
    "Field",
    "Invitation",
    "Job",
    "Line",
    "LineAnswer",
    "Membership",
    "NameList",
    "Page",
    "Reading",
    "Record",
    "Role",
    "RowChange",
    "Stage",
    "StageResult",
    "Task",
    "Template",
    "TemplateVersion",
    "Trial",
    "Upload",
    "User",
    "Value",
]
