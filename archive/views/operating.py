"""Health, metrics, the operator's page, and what people see when the machinery fails."""

import sys

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django.views.defaults import server_error
from prometheus_client import CONTENT_TYPE_LATEST

from archive.forms.operating import RetryForm
from archive.jobs import workers
from archive.jobs.outages import Outage, outage_behind
from archive.keeping.backing_up import last_backup
from archive.models import Worker
from archive.operating import health, metrics, queues
from archive.views.parsing import cleaned

FAILURES_SHOWN = 50


def _require_operator(request: HttpRequest) -> None:
    if not (request.user.is_authenticated and request.user.is_operator):
        raise PermissionDenied


@login_not_required
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """People can go on keying with no worker and no broker, so only the database decides."""
    well = health.database_answers()
    return JsonResponse({"status": "ok" if well else "down"}, status=200 if well else 503)


@login_not_required
@never_cache
def figures(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        _require_operator(request)
    return HttpResponse(metrics.exposition(), content_type=CONTENT_TYPE_LATEST)


@never_cache
def overview(request: HttpRequest) -> HttpResponse:
    _require_operator(request)
    context = {
        "services": [(health.NAMES[name], up) for name, up in health.services().items()],
        "free_bytes": health.free_bytes(),
        "last_backup": last_backup(),
        "queues": queues.queues(),
        "workers": Worker.objects.all(),
        "alive": list(workers.alive()),
        "jobs": queues.failed_jobs()[:FAILURES_SHOWN],
        "errands": queues.failed_errands()[:FAILURES_SHOWN],
        "shown": FAILURES_SHOWN,
    }
    return render(request, "operating/overview.html", context)


@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    _require_operator(request)
    queues.retry(**cleaned(RetryForm(request.POST)))
    messages.success(request, _("Put back in the queue."))
    return redirect("operator")


def trouble(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error. It must not touch the database."""
    outage = outage_behind(sys.exception())
    if outage is Outage.FULL:
        status = 507
        why = _("The server’s disk is full, so that was not saved. Tell whoever runs the server.")
    elif outage is Outage.DOWN:
        status, why = 503, _("The server cannot reach its data just now. Try again in a moment.")
    else:
        return server_error(request)
    if any(name in request.headers for name in ("X-Requested-With", "HX-Request", "Authorization")):
        return JsonResponse({"error": why}, status=status)
    return HttpResponse(render_to_string("operating/outage.html", {"why": why}), status=status)
