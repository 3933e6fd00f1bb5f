from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.accounts.embargo import hidden_from
from archive.catalogue import progress
from archive.catalogue.collections import create_collection
from archive.catalogue.review_settings import change_review
from archive.catalogue.sample import load_sample
from archive.forms.catalogue import CollectionForm, TemplateChoiceForm
from archive.forms.review_settings import ReviewSettingsForm
from archive.forms.search import SearchForm
from archive.models import Collection, Membership, Role, User
from archive.views.access import Request, requires

BATCHES_A_SCREEN = 50


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    published = Collection.objects.filter(published=True).order_by("title")
    if not isinstance(request.user, User):
        if published:
            front = {"published_collections": published, "form": SearchForm()}
            return render(request, "publishing/front.html", front)
        return render(request, "welcome.html", {"is_set_up": User.objects.exists()})
    memberships = request.user.memberships.select_related("collection").order_by("-pk")
    context = {
        "memberships": [(m, _progress(m)) for m in memberships],
        "published_collections": published,
        "has_sample": any(m.collection.is_sample for m in memberships),
    }
    return render(request, "collections/list.html", context)


def create(request: Request) -> HttpResponse:
    _require_founder(request)
    form = CollectionForm(request.POST or None)
    choice = TemplateChoiceForm(request.POST or None, request.FILES or None)
    if form.is_valid() and choice.is_valid():
        create_collection(form.instance, choice.definition(), request.user)
        return redirect("new-batch", form.instance.pk)
    return render(request, "collections/new.html", {"form": form, "choice": choice})


@require_POST
def sample(request: Request) -> HttpResponse:
    _require_founder(request)
    return redirect(load_sample(request.user))


@requires(Role.VOLUNTEER, Collection)
def detail(request: Request, collection: Collection) -> HttpResponse:
    batches = collection.batches.order_by("-pk")
    listed = batches if request.membership.may_edit else batches.none()
    screen = Paginator(listed, BATCHES_A_SCREEN).get_page(request.GET.get("screen"))
    each = progress.of_each(batches.filter(pk__in=[batch.pk for batch in screen]))
    context = {
        "collection": collection,
        "progress": _progress(request.membership),
        "batches": [(batch, each[batch.pk]) for batch in screen],
        "screen": screen,
    }
    return render(request, "collections/detail.html", context)


@requires(Role.ARCHIVIST, Collection)
def edit(request: Request, collection: Collection) -> HttpResponse:
    form = CollectionForm(request.POST or None, instance=Collection.objects.get(pk=collection.pk))
    if form.is_valid():
        form.instance.save(update_fields=form.changed_data)
        return redirect(collection)
    return _settings(request, collection, form, ReviewSettingsForm(None, collection))


@requires(Role.ARCHIVIST, Collection)
def edit_review(request: Request, collection: Collection) -> HttpResponse:
    review = ReviewSettingsForm(request.POST or None, collection)
    if review.is_valid():
        change_review(collection, **review.cleaned_data)
        messages.success(request, _("Saved. Every answer is kept."))
        return redirect("settings", collection.pk)
    return _settings(request, collection, CollectionForm(instance=collection), review)


def _settings(
    request: Request, collection: Collection, form: CollectionForm, review: ReviewSettingsForm
) -> HttpResponse:
    context = {"collection": collection, "form": form, "review": review}
    return render(request, "collections/settings.html", context)


def _progress(member: Membership) -> progress.Progress:
    return progress.of_batches(member.collection.batches.exclude(pk__in=hidden_from(member)))


def _require_founder(request: Request) -> None:
    if not request.user.may_create_collections:
        raise PermissionDenied
