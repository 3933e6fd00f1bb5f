from django.http import HttpResponse
from django.shortcuts import render

from archive.forms.head_start import HeadStartForm
from archive.models import Batch, Role
from archive.review.head_start import take_index
from archive.views.access import Request, requires


@requires(Role.ARCHIVIST, Batch)
def head_start(request: Request, batch: Batch) -> HttpResponse:
    form = HeadStartForm(request.POST or None, request.FILES or None, batch)
    context = {"collection": batch.collection, "batch": batch, "form": form}
    if form.is_valid():
        sent = form.cleaned_data
        context["outcome"] = take_index(batch, sent["template"], sent["index"], request.user)
    return render(request, "batches/head_start.html", context)
