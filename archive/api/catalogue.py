"""Collections, batches, uploads and how far they have got."""

from typing import Any

from django.core.exceptions import PermissionDenied
from ninja import File, Form, Router, Status, UploadedFile

from archive.api import schemas
from archive.api.access import PROBLEMS
from archive.catalogue import progress
from archive.catalogue.collections import create_collection
from archive.exports.summary import if_enough
from archive.forms.catalogue import BatchForm, CollectionForm, TemplateChoiceForm
from archive.intake.receiving import receive
from archive.models import Batch, Collection, Membership, Role
from archive.review.audit import audit
from archive.views.access import Request, reach
from archive.views.parsing import cleaned

MOST_SKIPPED = 1000
router = Router(tags=["Collections and scans"])


@router.get("/collections", response={200: list[schemas.Collection], **PROBLEMS})
def list_collections(request: Request) -> Any:
    """Those that you are a member of."""
    members = request.user.memberships.filter(collection__in=Collection.objects.all())
    return [_collection(each) for each in members.select_related("collection").order_by("pk")]


@router.post("/collections", response={201: schemas.Collection, **PROBLEMS})
def create(request: Request, sent: schemas.NewCollection) -> Any:
    """For accounts that may start collections. It is private, and you are its archivist."""
    if not request.user.may_create_collections:
        raise PermissionDenied
    form, choice = CollectionForm(sent.dict()), TemplateChoiceForm(sent.dict())
    cleaned(form), cleaned(choice)
    create_collection(form.instance, choice.definition(), request.user)
    return Status(201, _collection(form.instance.memberships.get()))


def _collection(member: Membership) -> dict[str, object]:
    definitions = {each.pk: each.current.definition for each in member.collection.templates.all()}
    return {
        "id": member.collection.pk,
        "title": member.collection.title,
        "role": Role(member.role).name.lower(),
        "published": member.collection.published,
        "templates": [
            {"id": pk, "title": each.title, "fields": [field.id for field in each.enabled_fields]}
            for pk, each in definitions.items()
        ],
    }


@router.get("/collections/{int:pk}", response={200: schemas.CollectionStatus, **PROBLEMS})
def collection_status(request: Request, pk: int) -> Any:
    """For arbitrators and archivists."""
    collection = reach(request, Role.ARBITRATOR, Collection, pk=pk)
    return {
        "progress": progress.of_batches(collection.batches.all()),
        "audited_error": if_enough(audit(collection).overall.finished),
    }


@router.get("/collections/{int:pk}/batches", response={200: list[schemas.Batch], **PROBLEMS})
def list_batches(request: Request, pk: int) -> Any:
    """For arbitrators and archivists."""
    return reach(request, Role.ARBITRATOR, Collection, pk=pk).batches.order_by("pk")


@router.post("/collections/{int:pk}/batches", response={201: schemas.Batch, **PROBLEMS})
def create_batch(request: Request, pk: int, sent: schemas.NewBatch) -> Any:
    """For archivists. Give both years or neither: the embargo goes by the last."""
    collection = reach(request, Role.ARCHIVIST, Collection, pk=pk)
    first = collection.templates.order_by("pk").first()
    asked = sent.dict() | ({"template": first} if sent.template is None else {})
    cleaned(form := BatchForm(asked, Batch(collection=collection)))
    return Status(201, form.save())


@router.get("/batches/{int:pk}", response={200: schemas.BatchStatus, **PROBLEMS})
def batch_status(request: Request, pk: int) -> Any:
    """For arbitrators and archivists."""
    batch = reach(request, Role.ARBITRATOR, Batch, pk=pk)
    failed = progress.failures(batch)[:MOST_SKIPPED]
    return {
        "batch": batch,
        "progress": progress.of_batch(batch),
        "skipped": [{"name": str(job.page or job.upload), "reason": job.reason} for job in failed],
    }


@router.post("/batches/{int:pk}/files", response={202: schemas.Received, **PROBLEMS})
def upload(request: Request, pk: int, file: File[UploadedFile], path: Form[str] = "") -> Any:
    """For archivists. One scan, PDF or ZIP; `path` names it in place of the file's own name.

    A worker opens it, so a bad file shows in the batch's status. Sending it twice does no harm.
    """
    batch = reach(request, Role.ARCHIVIST, Batch, pk=pk)
    return Status(202, {"new": bool(receive(batch, path or file.name or "", file))})
