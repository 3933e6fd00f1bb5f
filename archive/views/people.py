from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.accounts import invitations, terms
from archive.catalogue import contributions, team
from archive.forms.accounts import JoiningForm, RoleForm
from archive.models import Collection, Invitation, Membership, Role
from archive.review.withdrawal import set_withdrawn
from archive.views.access import Request, requires
from archive.views.parsing import cleaned, named, refusal_shown

PEOPLE_A_SCREEN = 50


@requires(Role.ARCHIVIST, Collection)
def people(request: Request, collection: Collection) -> HttpResponse:
    form = JoiningForm(request.POST or None, instance=Collection.objects.get(pk=collection.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("people", collection.pk)
    everyone = Paginator(contributions.everyone(collection), PEOPLE_A_SCREEN)
    screen = everyone.get_page(request.GET.get("screen"))
    context = {
        "collection": collection,
        "screen": screen,
        "people": contributions.contributions(collection, screen),
        "invitations": invitations.usable().filter(collection=collection).order_by("-pk"),
        "roles": Role.choices,
        "form": form,
        "standard_terms": terms.STANDARD,
        "sign_up_url": settings.PUBLIC_URL + reverse("sign-up", args=[collection.pk]),
    }
    return render(request, "collections/people.html", context)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def invite(request: Request, collection: Collection) -> HttpResponse:
    invitations.invite(collection, cleaned(RoleForm(request.POST))["role"], request.user)
    return redirect("people", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Invitation)
def revoke(request: Request, invitation: Invitation) -> HttpResponse:
    invitation.delete()
    messages.success(request, _("That link no longer works."))
    return redirect("people", invitation.collection_id)


@require_POST
@requires(Role.ARCHIVIST, Membership)
def change_role(request: Request, member: Membership) -> HttpResponse:
    role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    with refusal_shown(request):
        team.change_role(member, role)
        messages.success(request, _("Saved."))
        if member.user == request.user:
            return redirect("home")
    return redirect("people", member.collection_id)


@requires(Role.ARCHIVIST, Collection)
def withdraw(request: Request, collection: Collection) -> HttpResponse:
    author = named(contributions.contributors(collection), request.GET.get("person"))
    if author and request.method != "POST":
        context = {
            "collection": collection,
            "person": contributions.contribution(collection, author),
            "finished": contributions.finished_fields(collection, author),
        }
        return render(request, "people/withdraw.html", context)
    if author:
        set_withdrawn(collection, author)
        messages.success(request, _("The answers of %s are withdrawn.") % author)
    return redirect("people", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def restore(request: Request, collection: Collection) -> HttpResponse:
    if author := named(contributions.contributors(collection), request.GET.get("person")):
        set_withdrawn(collection, author, withdrawn=False)
        messages.success(request, _("The answers of %s count again.") % author)
    return redirect("people", collection.pk)
