from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.catalogue.review_settings import change_review
from archive.dashboard.gains import why_not_teach
from archive.dashboard.overview import overview
from archive.forms.review_settings import TargetForm
from archive.learning import lessons
from archive.models import Collection, Role
from archive.review.numbers import percent
from archive.views.access import Request, requires
from archive.views.parsing import cleaned, named


@requires(Role.ARCHIVIST, Collection)
def dashboard(request: Request, collection: Collection) -> HttpResponse:
    return render(request, "dashboard/page.html", {"collection": collection} | overview(collection))


@require_POST
@requires(Role.ARCHIVIST, Collection)
def set_target(request: Request, collection: Collection) -> HttpResponse:
    change_review(collection, **cleaned(TargetForm(request.POST)))
    messages.success(request, _("The target is now %s.") % percent(collection.target_error))
    return redirect("dashboard", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def teach(request: Request, collection: Collection) -> HttpResponse:
    if reason := why_not_teach(collection):
        messages.error(request, reason)
    else:
        lessons.start_lesson(collection)
        messages.success(request, _("The machine learns in the background. Keying can go on."))
    return redirect("dashboard", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def roll_back(request: Request, collection: Collection) -> HttpResponse:
    model = named(collection.learnt_models.all(), request.POST.get("model"))
    if model and model.pk == collection.model_id:
        lessons.roll_back(model)
        messages.success(request, _("Rolled back. What that model read is being read again."))
    else:
        messages.error(request, _("That model is not in use, so nothing was changed."))
    return redirect("dashboard", collection.pk)
